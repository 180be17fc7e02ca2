"""Newton's method on the free points: put them all on their margins at once."""

import numpy as np

from kernelnotes._numbers import EPS, Array, Rows
from kernelnotes.solvers.linalg import ridge_system
from kernelnotes.solvers.svm.problem import DualProblem, dot
from kernelnotes.solvers.svm.smo import sides
from kernelnotes.solvers.svm.stack import Stack, pick_rows

JITTER = 1e-12  # Of R². It lets twins pass, and only shortens a step by a little.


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


def move_all_free(stack: Stack, alpha: Array, r: Array) -> Array:
    """`move_free` in every problem of a stack, with the points that want to be free.

    Nothing stops at a wall: it is put back there, and the next move mends the balance.
    """
    y, C = stack.y, stack.C
    free = (alpha > 0) & (alpha < C)
    pull = y * (r - dot(r, free) / free.sum(axis=0).clip(min=1)) * free.any(axis=0)
    free |= np.where(pull > 0, alpha < C, (pull < 0) & (alpha > 0))
    rows = np.argsort(~free.T, kind="stable").T[: max(1, free.sum(axis=0).max())]
    real = pick_rows(free, rows).T  # The other rows get the equation Δc = 0.
    A = stack.gram.blocks(pick_rows(stack.points, rows).T)
    A *= real[:, :, None] & real[:, None, :]
    A.reshape(len(A), -1)[:, :: len(rows) + 1] += (
        np.where(real, JITTER, 1) * stack.R2[:, None]
    )
    v, u = np.linalg.solve(A, np.dstack([pick_rows(r, rows).T * real, real])).T
    b = (v.sum(axis=0) + dot(alpha, y)) / np.where(real.any(axis=1), u.sum(axis=0), 1)
    change = np.zeros_like(alpha)
    np.put_along_axis(change, rows, v - b * u, axis=0)
    return (alpha + y * change).clip(0, C)
