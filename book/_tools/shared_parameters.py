"""A Sphinx extension that lists parameters together if they share a description.

A docstring may describe "solver, tol, max_iter" in one paragraph. Napoleon would print
that paragraph three times, and its setting against that drops the links on types.
"""

from itertools import groupby
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx


def description(item: Any) -> str:
    """An item is a paragraph that opens with the parameter's name."""
    return str(item.astext().removeprefix(item[0][0].astext()))


def join_parameters(app: Sphinx, tree: Any) -> None:
    for field in tree.findall(nodes.field):
        label, body = field.children
        if label.astext() == "Parameters" and isinstance(body[0], nodes.bullet_list):
            for _, (first, *others) in groupby(body[0][:], key=description):
                for item in reversed(others):
                    first[0].insert(1, [nodes.Text(", "), item[0][0]])
                    body[0].remove(item)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", join_parameters)
    return {"parallel_read_safe": True}
