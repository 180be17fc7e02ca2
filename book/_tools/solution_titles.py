"""A Sphinx extension that takes the link out of each solution's title.

On a page, the title is what opens the solution, and its exercise is just above.
"""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node


def unlink(app: Sphinx, tree: Any, name: str) -> None:
    if app.builder.format != "html":
        return
    for solution in tree.findall(solution_node):
        title = solution[0]
        for link in list(title.findall(nodes.reference)):
            link.parent.replace(link, link.children)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", unlink)
    return {"parallel_read_safe": True}
