"""The runner behind `make book` and `make refresh` gives what a kernel gives."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

TOOLS = Path(__file__).parents[2] / "book/_tools"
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
