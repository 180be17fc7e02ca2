"""A Sphinx extension that keeps punctuation on the same line as its formula.

To a browser, a typeset formula is a box, and a line may break on either side of it.
"""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

OPENING, CLOSING = "([‘“", ".,;:?!)]’”"


def text_at(parent: Any, place: int) -> str:
    plain = 0 <= place < len(parent) and isinstance(parent[place], nodes.Text)
    return str(parent[place]) if plain else ""


def bind(formula: Any) -> None:
    parent = formula.parent
    place = parent.index(formula)
    before, after = text_at(parent, place - 1), text_at(parent, place + 1)
    head, tail = before.rstrip(OPENING), after.lstrip(CLOSING)
    opening, closing = before.removeprefix(head), after.removesuffix(tail)
    if opening:
        parent[place - 1] = nodes.Text(head)
    if closing:
        parent[place + 1] = nodes.Text(tail)
    if opening or closing:
        parts = nodes.Text(opening), formula, nodes.Text(closing)
        parent[place] = nodes.inline("", "", *parts, classes=["text-nowrap"])


def bind_all(app: Sphinx, tree: Any, name: str) -> None:
    if app.builder.format == "html":
        for formula in list(tree.findall(nodes.math)):
            bind(formula)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", bind_all)
    return {"parallel_read_safe": True}
