"""A Sphinx extension that fits the book to paper."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx


def add_parts(app: Sphinx, tree: Any) -> None:
    """Sphinx prints no captions of the table of contents. Make them LaTeX's parts."""
    for contents in list(tree.findall(addnodes.toctree)):
        number, _, title = contents["caption"].rpartition(": ")
        unnumbered = r"\appendix\part*{%s}\addcontentsline{toc}{part}{%s}"
        latex = rf"\part{{{title}}}" if number else unnumbered % (title, title)
        contents.parent.insert(0, nodes.raw(text=latex, format="latex"))


def tidy(app: Sphinx, tree: Any, name: str) -> None:
    if app.builder.format != "latex":
        return
    # As chapters, the introduction's sections would push chapter 1 to number 5.
    introduction = tree.next_node(nodes.section)
    for section in [n for n in introduction if isinstance(n, nodes.section)]:
        title, *body = section.children
        section.replace_self([nodes.rubric(text=title.astext()), *body])
    for image in tree.findall(nodes.image):
        image["height"] = "7.5cm"
    for part in list(filter(is_for_screens, tree.findall(nodes.container))):
        part.parent.remove(part)


def is_for_screens(part: Any) -> bool:
    """The drawing code, which a screen folds away, and the mark for no answer."""
    if "cell_input" in part["classes"]:
        return "tag_hide-input" in part.parent["classes"]
    return "cell_output" in part["classes"] and "Not attempted yet." in part.astext()


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", add_parts)
    app.connect("doctree-resolved", tidy)
    return {"parallel_read_safe": True}
