"""Checkers for chapter 4, Composite kernels."""

import re
from itertools import combinations
from typing import Any

import numpy as np

from kernelnotes.exercises.marking import (
    Wrong,
    close,
    expect_feature_map,
    expect_output,
    expect_value,
    sample,
)
from kernelnotes.kernels import Kernel, Linear, Polynomial, check_kernel
from kernelnotes.models import KernelRidgeCV


def composite_value(answer: Any) -> None:
    def value(kernel: Kernel) -> float:
        return kernel([[1, 2]], [[4, -1]])[0, 0]

    a, b = Linear(), Polynomial(2)
    slips = {
        "Each kernel sees its own column only.": value((a + 2 * b) * a),
        "The weight 2 multiplies the value of k₂, after squaring.": value(
            (a.on(0) + 4 * b.on(1)) * a.on(0)
        ),
        "The last factor multiplies the whole sum.": value(
            a.on(0) + 2 * b.on(1) * a.on(0)
        ),
    }
    expect_value(answer, value((a.on(0) + 2 * b.on(1)) * a.on(0)), slips)


def always_a_kernel(answer: Any) -> None:
    # For each candidate: is it always a kernel, and a question for who misjudges it.
    candidates = {
        "a": (True, "Which rules build it from k₁ and k₂?"),
        "b": (False, "What if k₂ = 2k₁?"),
        "c": (True, "Write it as a power series. Is any coefficient negative?"),
        "d": (False, "Try the linear kernel on the points 0 and 1."),
        "e": (True, "Sum a geometric series."),
        "f": (False, "Try k₁ = 1 and k₂(x, z) = xz on the points 0, 1 and 2."),
    }
    letters = answer if isinstance(answer, list | tuple | set | str) else [answer]
    chosen = set(re.sub(r"and|[\s,()]", "", "".join(map(str, letters))).lower())
    if not chosen <= set(candidates):
        raise Wrong('give letters from a to f, such as "bd".')
    for letter, (is_kernel, question) in candidates.items():
        if (letter in chosen) != is_kernel:
            raise Wrong(f"look again at ({letter}). {question}")


def subset_features(answer: Any) -> None:
    slips = {
        "That is the sum of the factors: use tensor products.": lambda X: (
            X.shape[1] + X @ X.T
        ),
        "Each factor has the feature 1 as well.": lambda X: (X[:, None] * X).prod(2),
    }
    for d in (2, 1, 5):
        X = sample(d, 6, d)
        expect_feature_map(answer, lambda X: (1 + X[:, None] * X).prod(2), slips, X)


def shop_kernel(answer: Any) -> None:
    if not isinstance(answer, Kernel):
        raise Wrong(f"the answer should be a kernel, not {answer!r}.")
    try:
        mark_shop_kernel(answer)
    except Wrong:
        raise
    except Exception as error:  # The kernel may hold any code of the reader's.
        raise Wrong(f"on rows (day, temperature) it raised {error!r}.") from None


def mark_shop_kernel(kernel: Kernel) -> None:
    rng = np.random.default_rng(0)
    X = np.column_stack([np.arange(140), rng.uniform(0, 30, 140)])
    if not check_kernel(kernel, X):
        raise Wrong("this is not a kernel: see check_kernel.")
    if not close(kernel(X + [7, 0], X), kernel(X)):
        raise Wrong("day 7 should look exactly like day 0, and it does not.")
    # In a sum, what a change of day does is the same at every temperature.
    corners = kernel([[0, 10], [3, 10], [0, 20], [3, 20]], X)
    if not close(corners[0] + corners[3], corners[1] + corners[2]):
        raise Wrong("the day and the temperature interact; their effects should add.")
    effects = {
        "give each weekday its own level": np.resize([0, -1, 1, -0.5, 1, 3, -2], 140),
        "follow the temperature": 3 * np.exp(-(((X[:, 1] - 18) / 7) ** 2)),
    }
    for task, sales in effects.items():
        model = KernelRidgeCV(kernel).fit(X[:105], sales[:105])
        error = np.sqrt(np.mean((model.predict(X[105:]) - sales[105:]) ** 2))
        if error > 0.1:
            raise Wrong(
                f"it cannot {task}: with no noise its forecast is off by {error:.2f}, "
                "and 0.1 is within reach. Is that kernel too stiff, or too narrow?"
            )


def anova_kernel(answer: Any) -> None:
    for d, order in [(3, 2), (4, 1), (5, 3), (3, 3), (2, 3), (3, 0), (12, 5)]:
        x, z = sample(d, d), sample(d + 1, d)
        subsets = combinations(x * z, order)
        want = float(sum(np.prod(subset) for subset in subsets))
        # Coefficient p of Πⱼ 1/(1 − xⱼzⱼt), the same recursion run the wrong way.
        repeats = np.eye(1, order + 1)[0]
        for term in x * z:
            repeats = np.convolve(repeats, term ** np.arange(order + 1))[: order + 1]
        slips = {
            "A coordinate is used more than once: update the highest order first.": (
                repeats[order]
            ),
            "That is (xᵀz)ᵖ, which also repeats coordinates.": (x @ z) ** order,
        }
        expect_output(answer, want, slips, x=x, z=z, order=order)


CHECKERS = {
    "composite-value": composite_value,
    "always-a-kernel": always_a_kernel,
    "subset-features": subset_features,
    "shop-kernel": shop_kernel,
    "anova-kernel": anova_kernel,
}
