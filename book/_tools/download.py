"""A Sphinx extension that makes the download button save a notebook.

A link to a file on disk would only show its JSON, so the page carries the notebook
itself, in the edition that JupyterLab can show.
"""

from base64 import b64encode
from pathlib import Path
from typing import Any

import nbformat
from lab.edition import as_notebook
from sphinx.application import Sphinx

SAVE = (
    "Object.assign(document.createElement('a'), "
    "{download: '%s', href: 'data:application/x-ipynb+json;base64,%s'}).click()"
)


def carry_notebook(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    if not (path := Path(app.srcdir, f"{page}.ipynb")).is_file():
        return
    notebook = as_notebook(path, path.read_text(encoding="utf-8"))
    data = b64encode(nbformat.writes(notebook).encode()).decode()
    for group in context["header_buttons"]:
        for button in group.get("buttons", []):
            if button.get("label") == "download-source-button":
                del button["url"]
                button |= {"type": "javascript", "javascript": SAVE % (path.name, data)}


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", carry_notebook, priority=900)  # After the theme.
    return {"parallel_read_safe": True}
