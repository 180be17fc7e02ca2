"""Chapter 18 promises to study any table, once one cell has been changed."""

from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd

CHAPTER = Path(__file__).parents[2] / "book/beyond/18-from-table-to-model.ipynb"


def run_chapter(**settings):
    variables = {}
    with plt.rc_context():
        for cell in nbformat.read(CHAPTER, as_version=4).cells:
            if cell.cell_type == "code":
                exec(cell.source.replace("plt.show()", "plt.close()"), variables)
                if "change this cell" in cell.source:
                    variables |= settings
    return variables


def test_three_ordered_classes_with_gaps_and_a_misspelling(tmp_path, capsys):
    rng, level = np.random.default_rng(0), np.arange(150) % 3
    table = pd.DataFrame({"size": level + rng.normal(0, 0.1, 150), "note": ""})
    table["day"] = np.resize(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], 150)
    table["grade"] = np.array(["low", "middle", "high"])[level]
    table.loc[0, ["day", "note"]] = "mon", "the only one"
    table.loc[1, "grade"] = ""
    table.to_csv(tmp_path / "table.csv", index=False)

    found = run_chapter(
        path=tmp_path / "table.csv",
        target="grade",
        numbers=["size"],
        categories=["day", "note"],
    )
    assert "'mon'" in capsys.readouterr().out
    # The classes are ten deviations apart. A fair rival finds even the middle one.
    assert all(right.mean() > 0.95 for right in found["right"].values())
    assert found["report"]["grade"].tolist() == ["middle"]
