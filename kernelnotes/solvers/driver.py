"""Choose a solver for the dual, and run it until the certificate is satisfied."""

from collections.abc import Iterator
from itertools import islice
from numbers import Integral

import numpy as np

from kernelnotes._inputs import Array, require_non_negative
from kernelnotes.memory import fits, require_memory
from kernelnotes.solvers.certificate import certify
from kernelnotes.solvers.dual import DualProblem
from kernelnotes.solvers.interior_point import interior_point
from kernelnotes.solvers.progress import Progress
from kernelnotes.solvers.smo import smo
from kernelnotes.solvers.solution import (
    Solution,
    conclude,
    require_separation,
    shortfall,
    warn_if_faint,
    warn_if_short,
)
from kernelnotes.solvers.tiled import TiledProblem, run_tiled
from kernelnotes.threads import one_thread_if_small

SOLVERS = ("auto", "interior_point", "smo")
SMALL = 1000  # Up to this many points, "auto" goes straight to the interior point.


def solve_dual(
    problem: DualProblem,
    solver: str = "auto",
    tol: float = 1e-4,
    max_iter: int | None = None,
    record: bool = False,
    *,
    progress: Progress | None = None,
) -> Solution:
    """Solve the dual, or warn (``ConvergenceWarning``) with the gap and the cause.

    A hard margin that does not separate the classes raises ``ValueError``, unless
    it was your ``max_iter`` that stopped the solver.

    Parameters
    ----------
    problem : DualProblem
        The Gram matrix, the labels and C.
    solver : {"auto", "interior_point", "smo"}
        "auto" is the interior-point method for up to 1,000 points. Beyond that it
        tries SMO first, for N²/100 steps, which take about as long. Where the kernel
        allows, `SVC` works on tiles instead.
    tol : float
        The relative gap to reach. SMO stops there. The interior-point method goes
        on to the limit of float64, which costs it only a few more steps.
    max_iter : int or None
        The most steps that a solver may take. None allows SMO 10,000 + 100 N. The
        interior-point method never takes more than 101.
    record : bool
        Whether to keep every iterate in the solution's ``history``.
    progress : callable or None
        Is called now and then with the number of steps so far and the relative gap.

    Examples
    --------
    >>> problem = DualProblem(K=[[1, 3], [3, 9]], y=[-1, 1], C=1.0)
    >>> solution = solve_dual(problem)
    >>> solution.alpha.round(9), round(solution.b, 9), solution.certificate.proves(1e-9)
    (array([0.5, 0.5]), -2.0, True)
    """
    require_options(solver, tol, max_iter)
    limit = step_limit(problem, max_iter)
    solution = run(problem, solver, tol, limit, record, progress)
    out_of_steps = solution.iterations == limit
    if problem.hard and not (out_of_steps and max_iter):
        require_separation(problem, solution, out_of_steps)
    warn_if_short(solution, tol, out_of_steps)
    warn_if_faint(problem, solution)
    return solution


def step_limit(problem: DualProblem, max_iter: int | None) -> int:
    return max_iter or 10_000 + 100 * len(problem.y)


def require_options(solver: str, tol: float, max_iter: int | None) -> None:
    if solver not in SOLVERS:
        raise ValueError(f"solver must be one of {SOLVERS}; got {solver!r}.")
    require_non_negative("tol", tol)
    if not (max_iter is None or isinstance(max_iter, Integral) and max_iter > 0):
        raise ValueError(f"max_iter must be None or at least 1; got {max_iter!r}.")


def run(
    problem: DualProblem,
    solver: str,
    tol: float,
    limit: int,
    record: bool = False,
    progress: Progress | None = None,
) -> Solution:
    """The best solution that the solver finds, with no comment on its quality."""
    if problem.total:
        full = np.where(problem.y * problem.total > 0, problem.C, 0)
        if abs(problem.total) >= (1 - 1e-12) * full.sum():
            return conclude(problem, full)  # No other α is feasible.
    N = len(problem.y)
    trial = min(limit, N**2 // 100)  # So many steps cost as much as the interior point.
    if isinstance(problem, TiledProblem):
        rescue = fits(3 * N**2)
        solution = run_tiled(problem, tol, trial if rescue else limit, progress)
        if solution.certificate.proves(tol) or not rescue:
            return solution
        problem = problem.dense()
    elif solver == "smo":
        return run_smo(problem, tol, limit, record, progress)
    elif solver == "auto" and N > SMALL:
        solution = run_smo(problem, tol, trial, record, progress)
        if solution.certificate.proves(tol):
            return solution
    with one_thread_if_small(N):
        return run_interior_point(problem, tol, limit, record, progress)


def run_interior_point(
    problem: DualProblem,
    tol: float,
    limit: int,
    record: bool,
    progress: Progress | None,
) -> Solution:
    require_memory(3 * problem.K.size, f"The interior point on {len(problem.y):,} rows")
    history = []
    for step, alpha in enumerate(islice(interior_point(problem), limit + 1)):
        history.append(alpha)
        if progress:
            progress(step, certify(problem, alpha).relative_gap)
    solution = conclude(problem, history[-1])
    if not solution.certificate.proves(min(tol, 1e-7)):
        # Round-off can mislead the last step, the one onto the bounds.
        inside = conclude(problem, history[-2].clip(0, problem.C))
        if not solution.certificate.proves(min(tol, 100 * shortfall(inside))):
            solution = min(inside, solution, key=shortfall)
    solution.iterations = len(history) - 1
    solution.history = np.array(history) if record else None
    return solution


def run_smo(
    problem: DualProblem,
    tol: float,
    limit: int,
    record: bool,
    progress: Progress | None,
) -> Solution:
    history: list[Array] = []
    iterates = recorded(smo(problem), history) if record else smo(problem)
    # A certificate reads all of K, and a step reads two rows.
    every = len(problem.y) // 4 + 1
    for step, alpha in enumerate(islice(iterates, limit + 1)):
        if step % every == 0:
            certificate = conclude(problem, alpha).certificate
            if progress:
                progress(step, certificate.relative_gap)
            if certificate.proves(tol):
                break
    solution = conclude(problem, alpha)
    solution.iterations = step
    solution.history = np.array(history) if record else None
    return solution


def recorded(iterates: Iterator[Array], history: list[Array]) -> Iterator[Array]:
    for alpha in iterates:
        history.append(alpha)
        require_memory(2 * len(history) * len(alpha), "The record", "Lower max_iter")
        yield alpha
