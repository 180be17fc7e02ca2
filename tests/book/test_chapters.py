"""The notebooks' form, and their printed solutions."""

import re
from pathlib import Path

import matplotlib
import nbformat
import pytest

from kernelnotes import exercises

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(ROOT.glob("book/*/[0-9][0-9]-*.ipynb"))
PROJECTS = sorted(ROOT.glob("book/*/project-*.ipynb"))
FIRST_PAGE = ROOT / "book/before-you-begin.ipynb"
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
each_notebook = pytest.mark.parametrize(
    "path",
    [ROOT / "book/intro.ipynb", FIRST_PAGE, *CHAPTERS, *PROJECTS],
    ids=lambda path: path.stem,
)
CHECKED = re.compile(r'^check\("([\w-]+)"', re.MULTILINE)


def cells(path, kind):
    return [c for c in nbformat.read(path, as_version=4).cells if c.cell_type == kind]


def directives(path, name):
    """The argument and the body of each directive of this name."""
    text = "\n\n".join(cell.source for cell in cells(path, "markdown"))
    pattern = rf"^(:{{3,}})\{{{name}\}} ?(.*?)\n(.*?)^\1$"
    return [found[1:] for found in re.findall(pattern, text, re.MULTILINE | re.DOTALL)]


def shown(cell):
    return "".join(out.data["text/plain"] for out in cell.outputs if "data" in out)


def checked_in(path):
    return CHECKED.findall("\n".join(cell.source for cell in cells(path, "code")))


@each_notebook
def test_every_cell_is_stored_with_its_text_output(path):
    code = cells(path, "code")
    # nbval silently compares nothing in a cell that has no execution count.
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        tags = {t for t in cell.metadata.get("tags", []) if not t.startswith("slides:")}
        assert tags <= {"hide-input", "remove-input"}
        assert "NBVAL" not in cell.source
        for output in cell.outputs:
            assert output.get("name") == "stdout" or list(output.data) == ["text/plain"]


@each_notebook
def test_every_figure_has_a_caption_and_alt_text_and_one_is_a_slider(path):
    code = cells(path, "code")
    assert path in [FIRST_PAGE, *PROJECTS] or any(
        "<Slider" in shown(cell) for cell in code
    )
    for cell in code:
        if "<Figure" in shown(cell) or "<Slider" in shown(cell):
            assert cell.metadata.mystnb.figure.caption
        if "<Figure" in shown(cell):
            assert cell.metadata.mystnb.image.alt


@each_notebook
def test_markup_renders_in_jupyterlab(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    labels = re.findall(r"^(?:\$\$ \(|:label: )([\w-]+)", text, re.MULTILINE)
    assert set(re.findall(r"\{(?:eq|prf:ref)\}`(.*?)`", text)) <= set(labels)
    assert "{cite" not in text.split("## Further reading")[0]
    assert "```{" not in text


@each_chapter
def test_every_exercise_has_a_hidden_hint_and_solution(path):
    bodies = [body for _, body in directives(path, "exercise")]
    assert all("Hint\n:class: dropdown" in body for body in bodies)
    labels = [re.match(r":label: (.*)", body)[1] for body in bodies]
    solutions = directives(path, "solution")
    assert [label for label, _ in solutions] == labels
    assert all(body.startswith(":class: dropdown") for _, body in solutions)
    assert len(checked_in(path)) >= 5


@each_chapter
def test_the_printed_solutions_pass_their_checkers(path, capsys):
    solved = []
    for _, body in directives(path, "solution"):
        for block in re.findall(r"```python\n(.*?)```", body, re.DOTALL):
            with matplotlib.rc_context():
                exec(f"{cells(path, 'code')[0].source}\n{block}", {})
            assert capsys.readouterr().out == "Correct.\n", block
            solved += CHECKED.findall(block)
    assert solved == checked_in(path)
    for cell in cells(path, "code"):
        if CHECKED.search(cell.source):
            assert cell.outputs[0].text.startswith("Not attempted yet.")


def test_every_checker_belongs_to_one_exercise():
    used = [name for path in CHAPTERS + PROJECTS for name in checked_in(path)]
    assert sorted(used) == sorted(exercises.CHECKERS)


def test_every_chapter_is_in_the_table_of_contents():
    listed = re.findall(
        r"file: (book/\w+/(?:\d\d|project)-.*)", (ROOT / "_toc.yml").read_text()
    )
    assert sorted(ROOT / f"{name}.ipynb" for name in listed) == sorted(
        CHAPTERS + PROJECTS
    )
