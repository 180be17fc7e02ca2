"""The best mixture of several Gram matrices for an SVM, by cutting planes.

The SVM's optimal value J(μ), for the kernel Σₘ μₘ Kₘ, is convex in the weights μ. Any
feasible α gives a plane below it, Σᵢ αᵢ − ½ Σₘ μₘ cᵀKₘc, and the optimal α gives one
that touches it. So each SVM that we solve raises a lower bound on J.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from kernelnotes._numbers import Array, Mask

# For some weights: an upper bound on J there, and a plane's height at each corner.
Oracle = Callable[[Array], tuple[float, Array]]
MAX_PLANES = 500
STEP_SHARE = 0.15  # On 4 to 40 kernels, whole steps took 3 to 5 times as many SVMs.


@dataclass
class Mixture:
    """Weights, their J (from above), a lower bound on every J, and the SVMs it took."""

    weights: Array
    value: float
    lower_bound: float
    steps: int

    @property
    def gap(self) -> float:
        return max(0.0, 1 - self.lower_bound / self.value)


def best_mixture(oracle: Oracle, n_kernels: int, tol: float) -> Mixture:
    """Weights on the simplex whose J is within a relative tol of the least."""
    trial = np.full(n_kernels, 1 / n_kernels)
    best, planes, lowest = Mixture(trial, np.inf, -np.inf, 0), [], trial
    while best.steps < MAX_PLANES:
        value, plane = oracle(trial)
        planes.append(plane)
        if value < best.value:
            best.weights, best.value = trial, value
        before = lowest
        lowest, lower_bound = lowest_point(np.array(planes), best.value, tol)
        best.lower_bound, best.steps = (
            max(best.lower_bound, lower_bound),
            best.steps + 1,
        )
        if best.gap <= tol / 2:
            break
        # While the lowest point keeps changing, go only part of the way to it.
        share = 1 if np.array_equal(lowest, before) else STEP_SHARE
        trial, last = (1 - share) * best.weights + share * lowest, trial
        if np.array_equal(trial, last):
            break
    return pruned(best, lowest > 0, oracle, tol)


def lowest_point(planes: Array, value: float, tol: float) -> tuple[Array, float]:
    """Where the highest of the planes is lowest, and a height that it is not below."""
    n, M = planes.shape
    heights = (planes / value - 1) / max(tol, 1e-9) ** 0.5  # For the LP's tolerances.
    program = linprog(
        np.append(np.zeros(M), 1),
        A_ub=np.column_stack([heights, -np.ones(n)]),
        b_ub=np.zeros(n),
        A_eq=[np.append(np.ones(M), 0)],
        b_eq=[1],
        bounds=[(0, None)] * M + [(None, None)],
    )
    # Any average of the planes is below J. So the bound does not rely on the LP.
    shares = normalised(-program.ineqlin.marginals)
    return normalised(program.x[:M]), float((shares @ planes).min())


def normalised(weights: Array) -> Array:
    weights = weights.clip(min=0)
    return weights / weights.sum()


def pruned(best: Mixture, needed: Mask, oracle: Oracle, tol: float) -> Mixture:
    """Partial steps never quite reach zero, so set the tiny weights to zero.

    If the gap is then too large, keep the largest of those weights, and try again.
    """
    dropped = ~needed & (best.weights > 0) & (best.weights <= tol**0.5)
    while dropped.any():
        weights, best.steps = normalised(best.weights * ~dropped), best.steps + 1
        sparse = Mixture(weights, oracle(weights)[0], best.lower_bound, best.steps)
        if sparse.gap <= tol:
            return sparse
        dropped[np.argmax(best.weights * dropped)] = False
    return best
