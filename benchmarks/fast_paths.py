"""Switch off each of the SVM's fast paths, and time the fit that needs it most."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from problems import (
    Problem,
    everyday_problems,
    generated,
    two_class_problems,
    well_separated,
)
from sklearn.datasets import make_moons
from svms import kernel_of, ours
from timing import header, race, row, spread

import kernelnotes as kn
from kernelnotes.gram import cache, matmul, tiles
from kernelnotes.solvers.svm import (
    batched,
    decomposition,
    path,
    plan,
    smo,
    solve,
    working_set,
)

Switch = AbstractContextManager[Any]
NEVER = 10**18


def plan_without(flag: str) -> Switch:
    return patch.object(
        plan.Plan, flag, property(lambda _: False, lambda *_: None), create=True
    )


def switches() -> list[tuple[str, str, Switch]]:
    """Each fast path, the name of a fit, and what switches the path off."""
    off, suits = patch.object, batched.suits_lockstep
    return [
        ("SMO, then Newton's method", "1,000 rows", off(solve, "MAX_TINY", 1000)),
        (
            "Gaussians by matrix products",
            "the first large data set",
            off(tiles, "by_matmul", lambda *same: same),
        ),
        (
            "Matrix products despite an outlier",
            "10,000 rows, one outlier",
            off(matmul, "MAX_DISTANCE", 0),
        ),
        (
            "Searching in float32",
            "20,000 rows, C = 30",
            off(decomposition, "MAX_NORM_FOR_FLOAT32", np.nan),
        ),
        (
            "Predicting in float32",
            "`predict`, 10,000 rows",
            off(tiles.Tiles, "in_float32", lambda K: K),
        ),
        (
            "Checking in float32",
            "100,000 points on two moons",
            off(decomposition, "TiledGram", type(None)),
        ),
        ("Threads", "a Gram matrix", off(tiles, "MIN_ENTRIES_FOR_THREADS", NEVER)),
        ("A cache of rows", "`Laplacian`, 10,000 rows", off(cache, "CACHE_BYTES", 0)),
        (
            "Shrinking",
            "100,000 rows, few of them in the margin",
            off(decomposition, "SHRINK_ABOVE", NEVER),
        ),
        (
            "A random pool of candidates",
            "the first large data set",
            off(plan, "EARLY_GAP", 1),
        ),
        (
            "Wide working sets",
            "`Polynomial(3)`, 3,000 rows",
            plan_without("use_wide_sets"),
        ),
        (
            "A working set of all the points",
            "`SVCCV`, 7 values of C",
            plan_without("use_all_points"),
        ),
        (
            "Newton's method on a working set",
            "`Polynomial(3)`, 3,000 rows",
            off(plan, "NEWTON_BYTES", 0),
        ),
        (
            "An early start of Newton's method",
            "`Polynomial(3)`, 3,000 rows",
            off(plan, "LATE_GAIN", -1),
        ),
        (
            "Holding points at their bounds",
            "20,000 rows, C = 30",
            off(working_set, "MAX_HELD_SHARE", 0),
        ),
        (
            "The interior point on a working set",
            "`Linear()`, 2,000 rows, C = 100",
            off(decomposition, "block_interior_point", lambda *_: None),
        ),
        (
            "First-order steps first",
            "`SVCCV`, 7 values of C",
            off(smo, "FIRST_ORDER_STEPS", -NEVER),
        ),
        ("Over-relaxation", "1,000 rows, C = 30", off(smo, "OVERSHOOT", 1.0)),
        (
            "Warm starts",
            "`SVCCV`, 40 values of C",
            off(path, "warm_start", lambda _, old, new: 0 * old),
        ),
        (
            "Pairs of classes as one batch",
            "100 classes",
            off(batched, "MIN_BATCH", NEVER),
        ),
        (
            "Chunking",
            "26 classes",
            off(batched, "suits_lockstep", lambda b: suits(b) and len(b.y) <= 1000),
        ),
    ]


def fits(folder: Path | None) -> dict[str, Callable[[], Any]]:
    everyday = everyday_problems(folder)
    large, *_ = two_class_problems(folder).values()
    small, medium = generated(2000, 20, C=1), generated(10_000, 20, C=1)
    far, model = medium.X.copy(), ours(medium)
    far[0, 0] = 100
    search = kn.SVCCV(kernel_of(small), np.logspace(-2, 2, 7))
    fine_search = kn.SVCCV(kernel_of(large), np.logspace(-1, 2, 40))
    moons, sides = make_moons(100_000, noise=0.2, random_state=0)
    problems = {
        "1,000 rows": everyday["Two classes, 1,000 rows"],
        "20,000 rows, C = 30": everyday["Two classes, 20,000 rows, C = 30"],
        "`Polynomial(3)`, 3,000 rows": everyday["`Polynomial(3)`, 3,000 rows"],
        "26 classes": everyday["26 classes"],
        "100 classes": everyday["100 classes, 3,000 rows"],
        "the first large data set": large,
        "1,000 rows, C = 30": generated(1000, 20, C=30),
        "100,000 rows, few of them in the margin": well_separated(100_000),
        "100,000 points on two moons": Problem(moons, sides, C=1, gamma=1),
    }
    return {name: partial(ours, p) for name, p in problems.items()} | {
        "10,000 rows, one outlier": partial(
            kn.SVC(kernel_of(medium)).fit, far, medium.y
        ),
        "`Laplacian`, 10,000 rows": partial(
            kn.SVC(kn.Laplacian(20), 30).fit, medium.X, medium.y
        ),
        "`Linear()`, 2,000 rows, C = 100": partial(
            kn.SVC(kn.Linear(), 100).fit, small.X, small.y
        ),
        "a Gram matrix": partial(kernel_of(medium), medium.X[:6000]),
        "`SVCCV`, 7 values of C": partial(search.fit, small.X, small.y),
        "`SVCCV`, 40 values of C": partial(
            fine_search.fit, large.X[::10], large.y[::10]
        ),
        "`predict`, 10,000 rows": partial(model.predict, medium.X),
    }


def switched_off(switch: Switch, job: Callable[[], Any]) -> None:
    with switch:
        job()


def fast_paths(folder: Path | None, repeats: int) -> None:
    header("Fast path", "Fit", "Time without it ÷ time with it")
    jobs = fits(folder)
    for name, fit, switch in switches():
        seconds, _ = race(
            [jobs[fit], partial(switched_off, switch, jobs[fit])], repeats
        )
        row(name, fit, spread(seconds[1] / seconds[0]))
