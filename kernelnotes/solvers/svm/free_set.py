"""Newton's method on the free points: put them all on their margins at once."""

import numpy as np

from kernelnotes._numbers import EPS, Array, Rows
from kernelnotes.solvers.linalg import ridge_system
from kernelnotes.solvers.svm.problem import DualProblem
from kernelnotes.solvers.svm.smo import sides


def settle(problem: DualProblem, alpha: Array, rounds: int = 50) -> Array:
    """The exact optimum, from an α that nearly knows which multipliers are at a bound.

    With those held still, the KKT conditions are linear: every free point is on its
    margin. A multiplier that meets a wall on the way is held there. If the
    result still breaks a condition, the worst pair is set free.
    """
    y, C = problem.y, problem.cap
    alpha = alpha.clip(0, C)
    free = (alpha > 0) & (alpha < C)
    for _ in range(rounds):
        if free.any() and not move_free(problem, alpha, np.flatnonzero(free)):
            free &= (alpha > 0) & (alpha < C)
            continue
        r = problem.residuals(alpha)
        up, down = sides(alpha * y, r, *problem.box)
        i, j = up.argmax(), down.argmin()
        optimal = r[i] - r[j] <= 10 * (problem.round_off(alpha) + EPS)
        balanced = abs(alpha @ y - problem.total) <= 1e-13 * alpha.sum()
        if free[i] and free[j] or optimal and balanced:
            break
        free[[i, j]] = True
    return alpha


def move_free(problem: DualProblem, alpha: Array, free: Rows) -> bool:
    """Move α[free], in place, until their rᵢ are equal. False if a wall intervenes."""
    y, C = problem.y, problem.cap[free]
    solve = ridge_system(problem.gram.block(free), 0.0)
    for _ in range(2):  # The second pass removes the round-off of the first.
        r = problem.residuals(alpha)[free]
        step = y[free] * solve(r - r.mean(), problem.total - float(alpha @ y))[0]
        wall = np.where(step > 0, C, 0)
        room = abs(wall - alpha[free]) / np.maximum(abs(step), 1e-200 * C)
        length = min(1, room.min())
        moved = (alpha[free] + length * step).clip(0, C)
        alpha[free] = np.where(room <= length, wall, moved)
        if room.min() <= 1:
            return False
    return True
