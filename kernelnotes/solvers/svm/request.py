"""What a caller asks of a solver."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

from kernelnotes._numbers import require_non_negative

SOLVERS = ("auto", "interior_point", "smo")
Progress = Callable[[int, float], None]  # Is told the steps so far, and the gap.


@dataclass(frozen=True)
class Request:
    """The options of `solve_dual`, checked."""

    solver: str = "auto"
    tol: float = 1e-4
    max_iter: int | None = None
    record: bool = False
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.solver not in SOLVERS:
            raise ValueError(f"solver must be one of {SOLVERS}; got {self.solver!r}.")
        require_non_negative("tol", self.tol)
        steps = self.max_iter
        if not (steps is None or isinstance(steps, Integral) and steps > 0):
            raise ValueError(f"max_iter must be None or at least 1; got {steps!r}.")

    def limit(self, N: int) -> int:
        """The most steps that all methods together may take on N points."""
        return self.max_iter or 10_000 + 100 * N
