"""The problems on which speed is measured."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from data import Array, read_libsvm, read_table
from sklearn.datasets import (
    load_digits,
    load_iris,
    make_classification,
    make_friedman1,
    make_moons,
)
from sklearn.preprocessing import scale

SPACES = {"sep": r"\s+", "header": None}


@dataclass
class Problem:
    """An SVM with the kernel exp(−gamma ‖x − z‖²) or, with a degree, (xᵀz + 1)ᵖ."""

    X: Array
    y: Any
    C: float
    gamma: float
    degree: int = 0


def two_class_problems(folder: Path | None) -> dict[str, Problem]:
    if folder is None:
        return {f"generated, d = {d}": generated(10_000, d, C=1) for d in (20, 100)}
    magic = read_table(folder / "magic04.data", (19_020, 11), **SPACES)
    usps = read_table(folder / "usps_train.csv.gz", (7291, 257)).to_numpy()
    letter = many_classes(folder)
    return {
        "magic": Problem(scale(magic.iloc[:, :-1]), np.array(magic[10] == "g"), 1, 0.1),
        "letter": Problem(letter.X, letter.y <= "M", 10, 1 / 16),
        "a9a": Problem(*read_libsvm(folder / "a9a", d=123), 1, 0.05),
        "usps": Problem(usps[:, 1:].copy(), usps[:, 0] % 2, 10, 1 / 128),
    }


def everyday_problems(folder: Path | None) -> dict[str, Problem]:
    digits, iris, noisy = load_digits(), load_iris(), generated(3000, 20, C=1)
    moons, sides = make_moons(1000, noise=0.2, random_state=0)
    X, y = make_classification(
        3000,
        20,
        n_informative=15,
        n_classes=100,
        n_clusters_per_class=1,
        random_state=0,
    )
    return {
        **{
            f"Two classes, {N:,} rows": generated(N, 20, C=1) for N in (200, 1000, 2000)
        },
        "Two classes, 20,000 rows, C = 30": generated(20_000, 20, C=30),
        "Two moons, 1,000 rows, C = 100": Problem(moons, sides, 100, 1),
        "The 150 irises, three classes": Problem(
            scale(iris.data), iris.target, 1, 1 / 4
        ),
        "The digits, ten classes": Problem(
            digits.data, digits.target, 1, 1 / (64 * digits.data.var())
        ),
        "26 classes": many_classes(folder),
        "100 classes, 3,000 rows": Problem(scale(X), y, 1, 1 / 20),
        "`Polynomial(3)`, 3,000 rows": Problem(noisy.X, noisy.y, 1, 1, degree=3),
        "The same, with inputs ÷ √20": Problem(
            noisy.X / 20**0.5, noisy.y, 1, 1, degree=3
        ),
    }


def many_classes(folder: Path | None) -> Problem:
    if folder is None:
        X, y = make_classification(
            20_000, 16, n_informative=12, n_classes=26, class_sep=2, random_state=0
        )
    else:
        table = read_table(folder / "letter-recognition.data", (20_000, 17), **SPACES)
        X, y = table.iloc[:, 1:], table[0].to_numpy(dtype=str)
    return Problem(scale(X), y, 10, 1 / 16)


def generated(N: int, d: int, C: float) -> Problem:
    """Overlapping classes, with 5% of the labels drawn at random."""
    X, y = make_classification(N, d, n_informative=10, flip_y=0.05, random_state=0)
    return Problem(scale(X), y, C, 1 / d)


def well_separated(N: int) -> Problem:
    """Classes that hardly overlap, so that few points are support vectors."""
    X, y = make_classification(
        N, 20, n_informative=10, flip_y=0, class_sep=1.5, random_state=0
    )
    return Problem(scale(X), y, 10, 1 / 20)


def regression(folder: Path | None) -> tuple[Array, Array]:
    """3,000 abalone: their seven measurements, and their rings."""
    if folder is None:
        X, y = make_friedman1(3000, 7, noise=1, random_state=0)
        return scale(X), y
    table = read_table(folder / "abalone.data", (4177, 9), **SPACES)[:3000]
    return scale(table.iloc[:, 1:-1]), table[8].to_numpy(dtype=float)
