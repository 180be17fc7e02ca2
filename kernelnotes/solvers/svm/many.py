"""Solve a stack of problems: together as far as that goes, and then one by one."""

from collections.abc import Iterator

import numpy as np

from kernelnotes._numbers import Array, Rows
from kernelnotes.memory import affordable
from kernelnotes.solvers.svm.chunking import MOST, NEW, by_chunks
from kernelnotes.solvers.svm.decomposition import TIGHTEN
from kernelnotes.solvers.svm.free_set import move_all_free
from kernelnotes.solvers.svm.lockstep import lockstep
from kernelnotes.solvers.svm.request import Request
from kernelnotes.solvers.svm.small import EXACT
from kernelnotes.solvers.svm.solution import conclude
from kernelnotes.solvers.svm.solve import SMALL, STIFF, solve
from kernelnotes.solvers.svm.stack import Solutions, Stack
from kernelnotes.solvers.svm.verdict import satisfies
from kernelnotes.threads import one_blas_thread

MANY = 10  # Fewer problems, as four classes have, gain nothing from each other.
SORTED = 5e-4  # At this gap, few multipliers are yet to reach or leave a wall.
ROUNDS = 5  # Of Newton's method, to move those few. One or two are usual.
VECTORS = 2**16  # Entries in each vector of a step, to suit the processor's cache.
MATRICES = 2**24  # Entries in all the Gram matrices of a step: 64 MiB of float32.
LONG = 2**18  # Entries in each vector of a stack that goes in chunks.


def stack_size(n: int) -> int:
    """How many problems of n points are best solved together."""
    m = n if n <= SMALL else MOST + NEW
    return affordable(
        min(VECTORS // m, MATRICES // m**2, LONG // n), each=m**2 + 30 * n
    )


def solve_many(stack: Stack, request: Request, start: Array | None = None) -> Solutions:
    """Each problem's solution, from a feasible α if there is a good one to start at."""
    alpha = np.zeros_like(stack.y) if start is None else start
    found, steps = Solutions(stack), np.zeros(alpha.shape[1], dtype=np.intp)
    left = np.arange(len(steps))
    if request.solver == "auto" and not request.max_iter and suits_lockstep(stack):
        with one_blas_thread():
            if len(alpha) <= SMALL:
                alpha, steps = lockstep(stack, alpha, SORTED)
                left = settle_all(stack, alpha, found, min(request.tol, EXACT))
            else:
                alpha, steps = by_chunks(stack, alpha, TIGHTEN * request.tol)
                found.put(left, together := conclude(stack, alpha))
                left = left[~satisfies(together, request.tol)]
    for p in left.tolist():
        problem = stack.alone(p)
        found.put(p, solve(problem, request, alpha[: len(problem.y), p]))
    found.steps[:] += steps
    return found


def settle_all(stack: Stack, alpha: Array, found: Solutions, tol: float) -> Rows:
    """Enter the exact optima near α in ``found``. Returns the problems that resist."""
    left, r = np.arange(alpha.shape[1]), stack.residuals(alpha)
    for _ in range(ROUNDS):
        solution = conclude(stack, move_all_free(stack, alpha, r))
        found.put(left, solution)
        again = np.flatnonzero(~satisfies(solution, tol))
        if not (left := left[again]).size:
            break
        stack = stack.some(again)
        alpha, r = solution.alpha.T[again].T, solution.residuals.T[again].T
    return left


def suits_lockstep(stack: Stack) -> bool:
    if stack.y.shape[1] < MANY:
        return False
    stiffness = (stack.C * stack.R2)[stack.C > 0]
    moderate = 1 / STIFF < stack.R2.min() <= stack.R2.max() < STIFF**2
    return bool(moderate and 1 / STIFF < stiffness.min() <= stiffness.max() <= STIFF)


def solve_path(stack: Stack, Cs: Array, request: Request) -> Iterator[Solutions]:
    """The solutions at the prices times each C, in rising order.

    Each gives the next its start. Once no α is near a wall, raising C changes nothing.
    """
    prices, stack = stack.C, stack.at(Cs[0] * stack.C)
    yield (found := solve_many(stack, request))
    for C in Cs[1:]:
        if np.any(found.alpha > 0.99 * stack.C):
            old, stack = stack.C, stack.at(C * prices)
            found = solve_many(stack, request, warm_start(found, old, stack.C))
        yield found


def warm_start(found: Solutions, old: Array, new: Array) -> Array:
    """A feasible α for new prices, which are a multiple of the old ones.

    If most multipliers are at their walls, they go with the walls. If not, we take the
    multiple of α with the greatest D(sα) = s Σᵢ αᵢ − ½ s² ‖h‖².
    """
    alpha, margin = found.alpha, found.margins
    share = np.divide(alpha, old, where=alpha > 0, out=np.zeros_like(alpha))
    inside = 2 * (share == 1).sum(axis=0) < (share > 0).sum(axis=0)
    inside &= np.isfinite(margin)  # With h = 0 there is no peak.
    peak = alpha.sum(axis=0) * np.where(inside, margin, 0) ** 2
    return np.where(inside & (peak * old[0] < new[0]), peak * alpha, share * new)
