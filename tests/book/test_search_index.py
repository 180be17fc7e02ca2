"""The search's index follows the book from one build to the next."""

import json
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parents[2] / "book/_tools"
CONFIG = f"""
import sys
sys.path.insert(0, {str(TOOLS)!r})
extensions = ["myst_parser", "search"]
html_theme = "sphinx_book_theme"
"""


def build(folder, *chapters):
    """Each page's title and texts, as the index has them."""
    contents = "\n".join(["# Book", "```{toctree}", ":numbered: 1", *chapters, "```"])
    (folder / "index.md").write_text(contents)
    command = [sys.executable, "-m", "sphinx", "-qW", folder, folder / "_build"]
    subprocess.run(command, check=True)
    script = (folder / "_build/_static/search/index.js").read_text(encoding="utf-8")
    pages = json.loads(script[script.index("[") : script.rindex(";")])
    return {p["title"]: [part.get("text") for part in p["passages"]] for p in pages}


def test_an_incremental_build_keeps_changes_renumbers_and_drops_pages(tmp_path):
    (tmp_path / "conf.py").write_text(CONFIG)
    for name in ("gone", "kept", "edited"):
        (tmp_path / f"{name}.md").write_text(f"# {name}\nOld words.")
    (tmp_path / "idle.md").write_text("---\norphan: true\n---\n# idle\nSame words.")
    assert build(tmp_path, "gone", "kept", "edited")["Chapter 1: gone"]
    written = (tmp_path / "_build/idle.html").stat().st_mtime_ns

    (tmp_path / "gone.md").unlink()
    (tmp_path / "edited.md").write_text("# edited\nNew words.")
    assert build(tmp_path, "kept", "edited") == {
        "Book": [None],
        "Chapter 1: kept": ["Old words."],
        "Chapter 2: edited": ["New words."],
        "idle": ["Same words."],
    }
    assert (tmp_path / "_build/idle.html").stat().st_mtime_ns == written
    assert not (tmp_path / "_build/searchindex.js").exists()
