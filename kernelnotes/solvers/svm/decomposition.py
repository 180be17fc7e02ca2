"""Solve the dual a few hundred points at a time. It never needs all of K at once."""

from collections.abc import Iterator

import numpy as np

from kernelnotes._numbers import EPS, Array
from kernelnotes.kernels.gram.interface import Gram
from kernelnotes.solvers.svm.active_set import ActiveSet
from kernelnotes.solvers.svm.plan import Plan, is_wide
from kernelnotes.solvers.svm.problem import DualProblem
from kernelnotes.solvers.svm.request import Request
from kernelnotes.solvers.svm.solution import Solution, conclude, shortfall
from kernelnotes.solvers.svm.violations import Violations
from kernelnotes.solvers.svm.working_set import (
    block_interior_point,
    block_newton,
    block_smo,
)
from kernelnotes.threads import one_blas_thread

FLOAT32_NORM = 1e4  # With a longer c, float32 would blur the scores by 0.001 or more.
SEARCHES = 30  # Each asks for a smaller gap than the last. One or two are usual.
TIGHTEN = 0.7  # A search only estimates its gap, and so aims below the tolerance.
SHRINK_ABOVE, SHRINK_TO = 2000, 0.7  # A smaller saving does not repay the copying.


def by_decomposition(
    problem: DualProblem, request: Request, limit: int, start: Array
) -> Solution:
    """Let float32 find the way and float64 judge, until the certificate is good."""
    c, r, goal, in_float32 = start * problem.y, None, request.tol, True
    steps, best, scale = 0, np.inf, problem.target_spread or np.inf
    with one_blas_thread():
        for _ in range(SEARCHES):
            in_float32 &= bool(c @ c <= FLOAT32_NORM**2)
            a = active_set(problem, problem.gram.for_search(in_float32), c, r)
            in_float32, goal = a.K.dtype == np.float32, max(TIGHTEN * goal, 1e-15)
            D, kappa = float(c @ (problem.targets + a.r)) / 2, np.sqrt(goal) * scale
            for taken, gap in decomposition(a, D, goal, limit - steps, kappa):
                c[a.rows], steps = a.c, steps + taken
                if request.progress:
                    request.progress(steps, gap)
                if in_float32 and c @ c > FLOAT32_NORM**2:
                    break
            del a
            solution = conclude(problem, abs(c))
            stalled = shortfall(solution) >= best
            hopeless = stalled and not in_float32 and goal < 0.1 * request.tol + 2e-15
            if solution.certificate.proves(request.tol) or steps == limit or hopeless:
                break
            # A fresh r wipes out the errors so far, and wakes the points set aside.
            c, r = solution.alpha * problem.y, solution.residuals
            best, scale = min(best, shortfall(solution)), solution.certificate.scale
            in_float32 &= not stalled
    solution.iterations = steps
    return solution


def active_set(problem: DualProblem, K: Gram, c: Array, r: Array | None) -> ActiveSet:
    """All the points at c. If their r is not known, they get there from c = 0."""
    if r is not None:
        return ActiveSet(K, c, r, *problem.box)
    a = ActiveSet(K, 0 * c, problem.targets, *problem.box)
    a.move(a.rows, c)
    return a


def decomposition(
    a: ActiveSet, D: float, tol: float, limit: int, kappa: float = np.inf
) -> Iterator[tuple[int, float]]:
    """Raise D until the gap is under tol × |D| and the violation under κ.

    After each working set, yield the steps that it took and the relative gap before.
    """
    plan = Plan(a.K)
    while limit > 0 and (v := Violations(a)).exceed(tol * abs(D), kappa):
        if len(a.c) > SHRINK_ABOVE and len(kept := v.movable()) < SHRINK_TO * len(a.c):
            a.shrink(kept)
            plan.working = plan.working[:0]
            continue
        gap = v.gap / (v.gap + abs(D))
        plan.choose(v, gap)
        steps, gain = improve(a, plan, limit)
        D, limit = D + gain, limit - steps
        plan.learn(steps, gain / (abs(D) + v.gap * EPS), gap)
        yield steps, gap
        if gain <= 0 and not plan.newton:  # Only round-off is left to improve.
            return


def improve(a: ActiveSet, plan: Plan, limit: int) -> tuple[int, float]:
    """Solve for one working set. Returns the number of steps and the rise in D."""
    working = plan.working
    K, before, r = a.K.block(working), a.c[working], a.r[working]
    c, after, box = before.copy(), r.copy(), (a.lower[working], a.upper[working])
    if plan.newton:
        steps = 1
        block_newton(K, c, r, *box)
    else:
        steps = block_smo(K, c, after, *box, limit=min(limit, plan.patience()))
    if crest := steps == plan.patience() and not is_wide(working):
        block_interior_point(K, c, after, *box)
    del K
    if len(working) == len(a.c) and not (plan.newton or crest):
        a.c, a.r = c, after  # SMO has kept up the residuals of all the points.
    else:
        a.move(working, c)
    slope = (r + a.r[working]) / 2  # Exact for a quadratic.
    return steps, (c - before) @ (slope - slope.mean())
