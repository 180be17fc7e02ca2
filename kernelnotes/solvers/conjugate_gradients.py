"""Ridge regression by preconditioned conjugate gradients. K is never stored.

It solves the system of `solvers.ridge`, (K + λI) C + TB = Y with TᵀC = 0. Each step
needs one product of K with a vector for each target, and so one pass over the tiles.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from kernelnotes._numbers import Array
from kernelnotes.gram.checks import APPROXIMATE
from kernelnotes.gram.tiles import PARTIAL_SUMS
from kernelnotes.gram.weighted import WeightedGram
from kernelnotes.memory import affordable_count, require_memory
from kernelnotes.solvers.preconditioner import ENTRIES_OF_B, Preconditioner
from kernelnotes.solvers.ridge import centre

Operator = Callable[[Array], Array]

MAX_CG_ROWS = 200_000  # A pass takes time in proportion to the square of the rows.
MIN_RANK, MAX_RANK = 100, 8000  # Of Nyström's part of the preconditioner.
# After so many steps a larger preconditioner is built or, if none can be, the search
# is checked and restarted.
STEPS_WITH_SMALL_RANK, STEPS_WITH_FULL_RANK = 40, 300


@dataclass(frozen=True)
class RidgeCertificate:
    """How near a ridge fit is to the exact solution. K is in float64 for this check.

    Let r = y − Kc − b − λc be the residual of the linear system. With weights, each
    row counts as often as its weight says.

    Attributes
    ----------
    relative_residual : float
        ‖r‖ divided by ‖y − ȳ‖, or by ‖y‖ if there is no intercept. Of several targets,
        the greatest. On the training rows, the predictions are within ‖r‖ of the exact
        ones.
    gap : float
        The duality gap ½ ‖r‖². The objective is at most so far above its minimum.
    primal : float
        The objective, summed over the targets.
    """

    relative_residual: float
    gap: float
    primal: float

    @property
    def relative_gap(self) -> float:
        return self.gap / self.primal if self.primal else 0.0


@dataclass
class RidgeSolution:
    C: Array
    B: Array
    n_iter: int = 0
    certificate: RidgeCertificate | None = None


def conjugate_gradients(
    A: Operator, precondition: Operator, r: Array
) -> Iterator[tuple[Array, Array]]:
    """Solve Ax = r, for each column of r. After each step, yield x and its residual."""
    x, direction, previous = np.zeros_like(r), np.zeros_like(r), np.zeros(r.shape[1])
    while True:
        z = precondition(r)
        current = (r * z).sum(axis=0)
        direction = z + ratio(current, previous) * direction
        change = A(direction)
        length = ratio(current, (direction * change).sum(axis=0))
        x, r, previous = x + length * direction, r - length * change, current
        yield x, r


def ratio(a: Array, b: Array) -> Array:
    """a/b, but 0 for a target that is solved already, and so has b = 0."""
    return np.divide(a, b, where=b > 0, out=np.zeros_like(a))


def within_constraint(precondition: Operator, T: Array) -> Operator:
    """The preconditioner whose every result z has Tᵀz = 0. Then so has the solution."""
    U = precondition(T)
    correction = U @ np.linalg.inv(T.T @ U)

    def constrained(r: Array) -> Array:
        z = precondition(r)
        return centre(z - correction @ (T.T @ z), T)

    return constrained


def entries_per_row(N: int, n_targets: int) -> int:
    """What a fit stores for each row, apart from Nyström's factor."""
    return min(N, ENTRIES_OF_B) + (PARTIAL_SUMS + 10) * n_targets


def require_size_for_cg(N: int, n_targets: int) -> None:
    """Refuse a job that would take too long, or would not fit in memory."""
    if N > MAX_CG_ROWS:
        raise ValueError(
            f"{N:,} rows are more than the {MAX_CG_ROWS:,} that an exact ridge "
            "regression takes. Use fewer rows, or approximate the kernel with "
            "NystroemRidge."
        )
    entries = N * (entries_per_row(N, n_targets) + 2 * min(N, MIN_RANK))
    require_memory(entries, f"A fit by conjugate gradients on {N:,} rows", APPROXIMATE)


def greatest_rank(N: int, n_targets: int) -> int:
    """The most Nyström centres that fit in memory. Each needs two entries in a row."""
    others, wanted = entries_per_row(N, n_targets), min(N, MAX_RANK)
    return (affordable_count(2 * wanted + others, N) - others) // 2


def solve_by_cg(
    K: WeightedGram,
    Y: Array,
    lam: float,
    T: Array,
    tol: float,
    show: Callable[[str], None],
) -> RidgeSolution:
    """Search, check with the exact K, and search again on the residual that is left.

    It ends when the relative residual is at most tol, or when nothing lowers it.
    """
    # Each target gets the norm 1. Then no square overflows, and residuals are relative.
    HY = centre(Y, T)
    sizes = np.hypot.reduce(HY, axis=0)
    targets = HY / np.where(sizes > 0, sizes, 1)
    C, KC, r = 0 * targets, 0 * targets, targets
    search = Searcher(K, lam, T, greatest_rank(*Y.shape), show)
    while (size := largest_norm(r)) > tol:
        new = C + search.correction(r, goal=0.9 * tol)
        new_KC = K.times(new)
        new_r = centre(targets - new_KC - lam * new, T)
        if largest_norm(new_r) < size:
            C, KC, r = new, new_KC, new_r
        if not search.adapt(was_useful=largest_norm(r) < size / 3):
            break

    C, KC = sizes * C, sizes * KC
    B = np.linalg.pinv(T) @ (Y - KC)
    with np.errstate(over="ignore"):  # Only in the report, for targets over 1e150.
        primal = (((Y - KC - T @ B) ** 2).sum() + lam * (C * KC).sum()) / 2
        gap = ((sizes * r) ** 2).sum() / 2
    certificate = RidgeCertificate(largest_norm(r), float(gap), float(primal))
    return RidgeSolution(C, B, search.n_iter, certificate)


@dataclass
class Searcher:
    """Runs of conjugate gradients. They begin cheaply, and spend more if they must."""

    K: WeightedGram
    lam: float
    T: Array
    most_centres: int
    show: Callable[[str], None]

    def __post_init__(self) -> None:
        N = len(self.K)
        self.rank = min(int(5 * N**0.5), self.most_centres)
        self.precondition: Operator | None = None
        # The errors of the quick K must be small beside λ.
        self.quickly = self.lam > 1e-7 * self.K.diagonal().max() * N**0.5
        self.n_iter, self.reached_goal = 0, False

    def A(self, V: Array) -> Array:
        return centre(self.K.times(V, self.quickly) + self.lam * V, self.T)

    def correction(self, r: Array, goal: float) -> Array:
        """An approximate solution of Ax = r."""
        if self.precondition is None:
            P = Preconditioner(self.K, self.lam, self.rank)
            self.precondition = within_constraint(P, self.T)
        goal = max(goal, largest_norm(r) * (1e-5 if self.quickly else 1e-12))
        is_full = self.rank == self.most_centres
        most = STEPS_WITH_FULL_RANK if is_full else STEPS_WITH_SMALL_RANK
        steps = conjugate_gradients(self.A, self.precondition, r)
        for _ in range(most):
            x, residual = next(steps)
            self.n_iter, size = self.n_iter + 1, largest_norm(residual)
            self.show(f"{self.n_iter} steps, relative residual {size:.1e}")
            self.reached_goal = size <= goal
            if self.reached_goal:
                break
        return x

    def adapt(self, was_useful: bool) -> bool:
        """Prepare for the next run. Returns whether one is worth trying."""
        if not self.reached_goal and self.rank < self.most_centres:
            self.rank, self.precondition = min(4 * self.rank, self.most_centres), None
            return True
        if was_useful:
            return True
        was_quick, self.quickly = self.quickly, False
        return was_quick and self.reached_goal


def largest_norm(R: Array) -> float:
    return float(np.linalg.norm(R, axis=0).max())
