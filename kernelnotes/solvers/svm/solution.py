"""From multipliers to a classifier, with its certificate."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kernelnotes._numbers import EPS, Array
from kernelnotes.solvers.svm.certificate import Certificate, measure
from kernelnotes.solvers.svm.problem import DualProblem, best_intercepts, dot, plain

MOST_STRETCH = 0.01  # More would not be tidying a solution, but changing it.


@dataclass(eq=False, repr=False)
class Solution:
    """What `solve_dual` returns.

    Attributes
    ----------
    alpha : ndarray of shape (N,)
        The multipliers α.
    b : float
        The intercept: the middle of ``interval``.
    interval : (float, float)
        The least and greatest intercept that are best for this α.
    slack : ndarray of shape (N,)
        ξᵢ = max(0, 1 − yᵢ f(xᵢ)).
    margin : float
        ρ = 1/‖w‖, infinite if w = 0.
    certificate : Certificate
        The verdict on α and b.
    iterations : int
        The number of steps that the solver took.
    history : ndarray of shape (iterations + 1, N), or None
        If asked for, α at the start and after each step.
    residuals : ndarray of shape (N,)
        rᵢ = tᵢ − h(xᵢ).
    """

    alpha: Array
    b: float
    interval: tuple[float, float]
    slack: Array
    margin: float
    certificate: Certificate
    iterations: Any = 0
    history: Array | None = None
    residuals: Any = None

    LENGTH = 5 + Certificate.LENGTH

    @property
    def numbers(self) -> list[Any]:
        """b, its interval, the margin, the steps, and the certificate's numbers."""
        own = [self.b, *self.interval, self.margin, self.iterations]
        return own + self.certificate.numbers

    def __repr__(self) -> str:
        return f"<Solution with {np.count_nonzero(self.alpha)} support vectors>"


def conclude(problem: DualProblem, alpha: Array) -> Solution:
    """The classifier that belongs to α. For a stack, each field gains a last axis."""
    y, (h, error) = problem.y, problem.estimate(alpha)
    r = problem.sharpen(alpha, h, error)
    ends = best_intercepts(r, y, problem.C, problem.total)
    if problem.classifies and np.any((s := stretch(problem, alpha, r, ends)) > 1):
        alpha, r = s * alpha, problem.sharpen(s * alpha, s * h, s * error)
        ends = best_intercepts(r, y, problem.C)
    b, norm2 = (ends[0] + ends[1]) / 2, dot(alpha * y, problem.targets - r)
    with np.errstate(divide="ignore"):
        margin = plain(1 / np.sqrt(np.maximum(norm2, 0) + 0.0))
    certificate = Certificate.from_numbers(measure(problem, alpha, r, b))
    slack = np.maximum(0, y * (r - b))
    return Solution(alpha, b, ends, slack, margin, certificate, residuals=r)


def stretch(problem: DualProblem, alpha: Array, r: Array, ends: Any) -> Any:
    """A factor s for α, a little above 1 if that closes the gap further, or else 1.

    On separable data, a large C magnifies the slack that a tolerance or mere round-off
    leaves at the margin. Lengthening w by as little removes that slack. The gap is
    P − D = ‖h‖² − Σᵢ αᵢ + Σᵢ Cᵢ ξᵢ.
    """
    y, cap, mass = problem.y, problem.cap, alpha.sum(axis=0)
    slack = np.maximum(0, y * (r - (ends[0] + ends[1]) / 2))
    s = 1 + 2 * slack.max(axis=0) + 10 * (problem.round_off(alpha) + EPS)
    allowed = (s <= 1 + MOST_STRETCH) & (s * alpha <= cap).all(axis=0)
    if not allowed.any():
        return 1.0
    norm2 = dot(alpha, 1 - y * r)
    before, after = norm2 - mass + dot(cap, slack), s * s * norm2 - s * mass
    return np.where(allowed & (before > 1e-10 * mass) & (after < before), s, 1.0)


def rescale(solution: Solution, unit: float) -> Solution:
    """Undo `DualProblem.in_units`."""
    old = solution.certificate
    certificate = replace(
        old,
        primal=old.primal * unit * unit,
        dual=old.dual * unit * unit,
        residuals={
            name: value * unit * (unit if "slackness" in name else 1)
            for name, value in old.residuals.items()
        },
        round_off=old.round_off * unit,
        violation=old.violation * unit,
        scale=old.scale * unit,
    )
    low, high = solution.interval
    return replace(
        solution,
        alpha=unit * solution.alpha,
        b=unit * solution.b,
        interval=(unit * low, unit * high),
        slack=unit * solution.slack,
        margin=solution.margin / unit,
        certificate=certificate,
        history=None if solution.history is None else unit * solution.history,
        residuals=unit * solution.residuals,
    )


def shortfall(solution: Solution) -> float:
    """The least tolerance that a solution meets."""
    return solution.certificate.shortfall
