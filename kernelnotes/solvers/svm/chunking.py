"""A stack of long problems with few support vectors, solved through short ones.

Solve on a chunk of the points, with α = 0 at the rest. If those are all beyond their
margins, that solves the whole. So keep the support vectors, bring in the points that
are furthest short, and solve again.
"""

import numpy as np

from kernelnotes._numbers import Array, Rows
from kernelnotes.solvers.svm.lockstep import lockstep
from kernelnotes.solvers.svm.stack import Stack, pick_rows

NEW, LEAST_NEW = 112, 32  # Points that join a chunk in a round: usually, and at least.
MOST = 200  # Support vectors, on average. With more, a few rounds cannot find them all.
EARLY = 0.3, 0.2, 0.1, 0.05  # The gaps to reach while a chunk still lacks many of them.


def by_chunks(stack: Stack, start: Array, tol: float) -> tuple[Array, Rows]:
    """An α that is usually the solution and always feasible, and the steps taken."""
    alpha, steps = start.copy(order="F"), np.zeros(start.shape[1], dtype=np.intp)
    stack = Stack(
        stack.gram.for_search(in_float32=True), stack.points, stack.y, stack.C
    )
    for goal in EARLY:
        if (rows := next_chunk(stack, alpha)) is None:
            break
        # A few may be left unfinished, as they have another round.
        steps += solve_on(rows, stack, alpha, max(goal, tol), len(steps) // 5)
    if (rows := next_chunk(stack, alpha)) is not None:
        steps += solve_on(rows, stack, alpha, tol, 0)
    return alpha, steps


def solve_on(
    rows: Rows, stack: Stack, alpha: Array, tol: float, stragglers: int
) -> Rows:
    """Improve α, in place, on these rows. Returns the steps."""
    found, steps = lockstep(stack.only(rows), pick_rows(alpha, rows), tol, stragglers)
    np.put_along_axis(alpha, rows, found, axis=0)
    return steps


def next_chunk(stack: Stack, alpha: Array) -> Rows | None:
    """The support vectors and the points furthest short, unless they are too many."""
    used = np.count_nonzero(alpha, axis=0)
    if used.mean() > MOST or used.max() > 3 * MOST:
        return None
    size = max(int(used.mean()) + NEW, used.max() + LEAST_NEW)
    merit = shortfalls(stack, alpha) if used.any() else lots(stack)
    merit[stack.C == 0], merit[alpha > 0] = -np.inf, np.inf
    return np.argpartition(-merit.T, size)[:, :size].T


def shortfalls(stack: Stack, alpha: Array) -> Array:
    """How far each point is short of its margin, with the b of the support vectors."""
    r = stack.residuals(alpha)
    free = (alpha > 0) & (alpha < stack.C)
    inner = np.where(free.any(axis=0), free, alpha > 0)
    return stack.y * (r - (r * inner).sum(axis=0) / inner.sum(axis=0).clip(min=1))


def lots(stack: Stack) -> Array:
    """Random numbers, whose greatest fall about equally on the two classes."""
    plus, minus = (np.sum(stack.C * stack.y * s > 0, axis=0) for s in (1, -1))
    draws = np.random.default_rng(0).random(len(stack.y))[:, None]
    return -draws * np.where(stack.y > 0, plus, minus)
