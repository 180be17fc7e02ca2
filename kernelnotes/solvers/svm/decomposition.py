"""Solve a large dual a few hundred points at a time. It never needs all of K at once.

Each round chooses a working set, solves the problem on those points while the others
stay fixed, and updates the residuals (Osuna, Freund and Girosi, 1997). Points that seem
sure to stay at a bound are set aside, which is called shrinking (see Chang and Lin,
2011).
"""

from collections.abc import Iterator

import numpy as np

from kernelnotes._numbers import EPS, Array, Rows
from kernelnotes.gram.matrix import Gram
from kernelnotes.gram.tiled import TiledGram
from kernelnotes.solvers.svm.certificate import MAX_RESCALING, Solution, make_solution
from kernelnotes.solvers.svm.plan import Plan, is_wide
from kernelnotes.solvers.svm.problem import DualProblem, SolverOptions, best_intercepts
from kernelnotes.solvers.svm.violations import Violations
from kernelnotes.solvers.svm.working_set import (
    block_interior_point,
    block_newton,
    block_smo,
)
from kernelnotes.threads import one_blas_thread

MAX_NORM_FOR_FLOAT32 = 1e4  # With a longer c, float32 blurs the scores by over 0.001.
MAX_SEARCHES = 30  # Each aims at a smaller gap than the last. One or two are usual.
GAP_SAFETY = 0.7  # A search only estimates its gap, and so aims below the tolerance.
SHRINK_ABOVE, SHRINK_TO = 2000, 0.7  # A smaller saving does not repay the copying.


class Subproblem:
    """The `rows` that are not set aside, with their K, c, r = t − Kc and bounds."""

    def __init__(self, K: Gram, c: Array, r: Array, lower: Array, upper: Array) -> None:
        self.K, self.rows = K, np.arange(len(c))
        self.c, self.r, self.lower, self.upper = c.copy(), r.copy(), lower, upper

    def move(self, points: Rows, c: Array) -> None:
        """Give these points new coefficients, and bring r up to date."""
        moved = c != self.c[points]
        points, c = points[moved], c[moved]
        change = c - self.c[points]
        self.c[points] = c
        # A point that reached a bound tends to stay there. A free one will move again.
        free = (self.lower[points] < c) & (c < self.upper[points])
        self.r -= self.K.columns_times(points, change, again=free)

    def shrink(self, kept: Rows) -> None:
        """Set all other points aside."""
        self.K = self.K.subset(kept)
        for name in ("rows", "c", "r", "lower", "upper"):
            setattr(self, name, getattr(self, name)[kept])


def by_decomposition(
    problem: DualProblem, options: SolverOptions, max_steps: int, start: Array
) -> Solution:
    """Search in float32 and check in float64, until the certificate is good enough."""
    c, r, goal, in_float32 = start * problem.y, None, options.tol, True
    steps, best_tol, scale = 0, np.inf, problem.target_spread or np.inf
    with one_blas_thread():
        for _ in range(MAX_SEARCHES):
            in_float32 &= bool(c @ c <= MAX_NORM_FOR_FLOAT32**2)
            part = all_points(problem, problem.gram.for_search(in_float32), c, r)
            in_float32, goal = part.K.dtype == np.float32, max(GAP_SAFETY * goal, 1e-15)
            D = float(c @ (problem.targets + part.r)) / 2
            plan, kappa = Plan(part.K, steps), np.sqrt(goal) * scale
            steps_left = max_steps - steps
            for taken, gap in decomposition(part, plan, D, goal, steps_left, kappa):
                c[part.rows], steps = part.c, steps + taken
                if options.progress:
                    options.progress(steps, gap)
                if in_float32 and c @ c > MAX_NORM_FOR_FLOAT32**2:
                    break
            del part  # This frees the cache of rows.
            solution = make_solution(problem, abs(c), screened_residuals(problem, c))
            proof = solution.certificate
            is_stuck = proof.least_tol >= best_tol
            gives_up = is_stuck and not in_float32 and goal < 0.1 * options.tol + 2e-15
            if proof.proves(options.tol) or steps == max_steps or gives_up:
                break
            # The fresh r has none of the errors so far, and includes the points set
            # aside.
            c, r = solution.alpha * problem.y, solution.residuals
            best_tol, scale = min(best_tol, proof.least_tol), proof.scale
            in_float32 &= not is_stuck
    solution.iterations = steps
    return solution


def all_points(problem: DualProblem, K: Gram, c: Array, r: Array | None) -> Subproblem:
    """The whole problem at c. If r is not known, it is found by moving from c = 0."""
    if r is not None:
        return Subproblem(K, c, r, *problem.box)
    whole = Subproblem(K, 0 * c, problem.targets, *problem.box)
    whole.move(whole.rows, c)
    return whole


def decomposition(
    part: Subproblem, plan: Plan, D: float, tol: float, max_steps: int, kappa: float
) -> Iterator[tuple[int, float]]:
    """Raise D until the gap is under tol × |D| and the violation under κ.

    After each working set, yield the steps that it took and the relative gap before it.
    """
    while max_steps > 0:
        violations = Violations(part.c, part.r, part.lower, part.upper)
        if not violations.exceed(tol * abs(D), kappa):
            return
        N = len(part.c)
        if N > SHRINK_ABOVE and len(kept := violations.movable()) < SHRINK_TO * N:
            part.shrink(kept)
            plan.forget_working_set()
            continue
        gap = violations.gap / (violations.gap + abs(D))
        plan.choose(violations, gap)
        steps, gain = improve(part, plan, max_steps)
        D, max_steps = D + gain, max_steps - steps
        plan.learn(steps, gain / (abs(D) + violations.gap * EPS), gap)
        yield steps, gap
        if gain <= 0 and not plan.use_newton:  # Only round-off is left to improve.
            return


def improve(part: Subproblem, plan: Plan, max_steps: int) -> tuple[int, float]:
    """Solve for one working set. Returns the number of steps and the rise in D."""
    working = plan.working
    K, old_c, old_r = part.K.block(working), part.c[working], part.r[working]
    c, r, box = old_c.copy(), old_r.copy(), (part.lower[working], part.upper[working])
    if plan.use_newton:
        steps = 1
        block_newton(K, c, r, *box)
    else:
        steps = block_smo(K, c, r, *box, min(max_steps, plan.max_smo_steps()))
    smo_gave_up = steps == plan.max_smo_steps() and not is_wide(working)
    if smo_gave_up:
        block_interior_point(K, c, r, *box)
    del K
    if len(working) == len(part.c) and not (plan.use_newton or smo_gave_up):
        part.c, part.r = c, r  # SMO has updated the residuals of all the points.
    else:
        part.move(working, c)
    slope = (old_r + part.r[working]) / 2  # Exact for a quadratic.
    return steps, (c - old_c) @ (slope - slope.mean())


def screened_residuals(problem: DualProblem, c: Array) -> Array:
    """r = t − Kc, exact wherever a certificate depends on it, and in float32 elsewhere.

    A point with α = 0 that is beyond its margin adds nothing to P, to D or to any KKT
    residual. If an estimate and its error bound show that it is, that is enough.
    """
    K, y, t, used = problem.gram, problem.y, problem.targets, np.flatnonzero(c)
    if not isinstance(K, TiledGram):
        return t - K @ c
    h, error = K.estimate(c)
    # Rescaling α for the certificate also moves b, each by up to MAX_RESCALING.
    allowance = 2 * MAX_RESCALING if problem.is_classification else 0
    while error.any():
        low, high = best_intercepts(t - h, y, problem.C, problem.total)
        margin_excess = y * (h + np.where(y > 0, low, high) - t)
        # A hard margin also depends on the nearest point, wherever that is.
        is_safe = margin_excess - error > allowance + max(
            0, (margin_excess + error).min()
        )
        doubtful = np.flatnonzero((error > 0) & ~is_safe)
        if not doubtful.size:
            break
        h[doubtful], error[doubtful] = K.between(doubtful, used) @ c[used], 0
    return t - h
