"""The runner of the notebooks gives what a kernel gives, and notices a wrong output."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / "book/_tools"
DRAW = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
CELLS = ["print(1)\nprint(2, flush=True)\n3", "4;", DRAW, "open('beside').read()"]
# matplotlib reports on its font cache only if that takes five seconds to make.
SLOW_FONTS = """
import threading
class Timer(threading.Timer):
    def start(self):
        self.function()
threading.Timer = Timer
"""


def write(path, *cells):
    nbformat.write(new_notebook(cells=[new_code_cell(cell) for cell in cells]), path)
    return path


def refresh(*paths, **environment):
    command = [sys.executable, TOOLS / "refresh.py", *paths]
    options = {"capture_output": True, "text": True, "env": os.environ | environment}
    return subprocess.run(command, **options)


def said(notebook):
    return [
        [
            (out.output_type, out.get("text") or out.data["text/plain"])
            for out in outputs
        ]
        for outputs in (cell.outputs for cell in notebook.cells)
    ]


def test_outputs_are_a_kernels_even_while_the_font_cache_is_made(tmp_path):
    (tmp_path / "beside").write_text("found")
    (tmp_path / "sitecustomize.py").write_text(SLOW_FONTS)
    path = write(tmp_path / "chapter.ipynb", *CELLS)
    done = refresh(path, MPLCONFIGDIR=str(tmp_path), PYTHONPATH=str(tmp_path))
    assert "building the font cache" in done.stderr and done.returncode == 0
    assert "[ 1/1] chapter" in done.stdout
    ours, place = nbformat.read(path, 4), {"metadata": {"path": tmp_path}}
    client = NotebookClient(nbformat.read(path, 4), resources=place)
    client.coalesce_streams = True
    assert said(ours) == said(client.execute())


def test_no_notebook_sees_what_another_did(tmp_path):
    code = "import numpy\nprint(hasattr(numpy, 'mark'))\nnumpy.mark = 1"
    paths = [write(tmp_path / f"{number}.ipynb", code) for number in range(6)]
    refresh(*paths)
    assert all(said(nbformat.read(p, 4)) == [[("stream", "False\n")]] for p in paths)


@pytest.mark.parametrize(
    ("code", "message"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('Hm')", "Hm")],
)
def test_an_error_or_a_warning_names_its_cell_and_changes_no_file(
    tmp_path, code, message
):
    path = write(tmp_path / "chapter.ipynb", "1", code)
    before, done = path.read_bytes(), refresh(path)
    assert done.returncode and path.read_bytes() == before
    assert "chapter.ipynb, in code cell 2" in done.stderr and message in done.stderr


def test_a_wrong_gaussian_width_fails_the_test_of_the_outputs(tmp_path):
    shutil.copytree(ROOT / "kernelnotes", tmp_path / "kernelnotes")
    for name in ("book/_tools", "tests/book"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for file, right, wrong in [
        ("kernels/stationary.py", "self.sigma, power=2) / 2)", "self.sigma, power=2))"),
        (
            "gram/matmul.py",
            "kernel, X, Z, per_column(",
            "kernel, X, Z, 0.7 * per_column(",
        ),
    ]:
        source = tmp_path / "kernelnotes" / file
        code = source.read_text(encoding="utf-8")
        assert code.count(right) == 1
        source.write_text(code.replace(right, wrong), encoding="utf-8")
    shutil.copy(ROOT / "book/kernels/04-composite-kernels.ipynb", tmp_path / "book")

    test = "tests/book/test_outputs.py::test_a_notebook_prints_what_it_stores"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-vv", test],
        cwd=tmp_path,
        # Without the chapter's own assertions, which would stop it first.
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONOPTIMIZE": "1"},
        capture_output=True,
        text=True,
    )
    # It must fail on a printed number, not by crashing.
    assert done.returncode == 1 and "Full diff:" in done.stdout, done.stdout
    assert "RMS error" in done.stdout
