"""Citations as plain Markdown. JupyterLab knows nothing of our bibliography."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pybtex.backends.markdown import Backend
from pybtex.database import parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

BIBLIOGRAPHY = Path(__file__).parents[2] / "reference/references.bib"
CITATION = re.compile(r"\{cite:([tp])\}`([^`]+)`")


@cache
def entries() -> Any:
    return parse_file(BIBLIOGRAPHY).entries


@cache
def style() -> Any:
    return Style()


def authors(key: str) -> str:
    people = entries()[key].persons["author"]
    surnames = (" ".join(one.prelast_names + one.last_names) for one in people)
    names = [str(Text.from_latex(name)) for name in surnames]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al."


def in_words(citation: re.Match[str]) -> str:
    kind, key = citation.groups()
    who, year = authors(key), entries()[key].fields.get("year", "online")
    return f"{who} ({year})" if kind == "t" else f"({who}, {year})"


def listed(keys: Iterable[str]) -> str:
    works = style().format_entries([entries()[key] for key in set(keys)])
    return "\n".join(f"- {work.text.render(Backend())}" for work in works)


def spelled_out(text: str) -> str:
    """With the works listed below it, so that a notebook can stand alone."""
    if keys := [key for _, key in CITATION.findall(text)]:
        return f"{CITATION.sub(in_words, text)}\n\n**Works cited**\n\n{listed(keys)}"
    return re.sub(r"```\{bibliography\}\s+```", lambda _: listed(entries()), text)
