"""A small problem: SMO finds the free points, and one linear system places them."""

from dataclasses import replace

from kernelnotes._numbers import Array
from kernelnotes.solvers.svm.decomposition import by_decomposition
from kernelnotes.solvers.svm.free_set import settle
from kernelnotes.solvers.svm.interior_point import by_interior_point
from kernelnotes.solvers.svm.problem import DualProblem
from kernelnotes.solvers.svm.request import Request
from kernelnotes.solvers.svm.smo import hurry
from kernelnotes.solvers.svm.solution import Solution, conclude
from kernelnotes.solvers.svm.verdict import satisfies
from kernelnotes.threads import one_blas_thread

SORTED = 3e-3  # At this violation, few multipliers are yet to reach or leave a wall.
PATIENCE = 2  # Steps for each point. An easy problem needs about one.
ROUNDS = 10  # Each mends one such multiplier, for the price of a factorisation.
EXACT = 1e-10  # The interior-point method does no better.


def by_smo_then_newton(
    problem: DualProblem, request: Request, limit: int, start: Array
) -> Solution:
    """The optimum to the limit of float64, by the interior point if need be."""
    N, problem = len(start), problem.but(K=problem.gram.dense())
    with one_blas_thread():
        c, r = start * problem.y, problem.residuals(start)
        scale = problem.target_spread or abs(r).max()
        steps = hurry(problem.K, c, r, problem.box, SORTED * scale, PATIENCE * N)
        if steps == PATIENCE * N:  # It is on a crest, where Newton's steps help.
            trial = N**2 // 100  # These steps cost as much as the interior point.
            rough = by_decomposition(problem, Request(tol=SORTED**2), trial, abs(c))
            c, steps = rough.alpha, steps + rough.iterations
        solution = conclude(problem, settle(problem, abs(c), ROUNDS))
    if not satisfies(solution, EXACT):
        solution = by_interior_point(problem, request, limit - steps)
    return replace(solution, iterations=steps + solution.iterations)
