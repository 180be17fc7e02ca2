"""A polynomial kernel as one matrix product and one power."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelnotes._numbers import Array, whole_power
from kernelnotes.kernels.base import Kernel
from kernelnotes.kernels.round_off import UNIT, RoundOff
from kernelnotes.kernels.sparse_rows import any_sparse

# Added to every length, this covers an entry's underflow. And a row that float32
# cannot hold then has too great a size, however short the rows that it meets.
SHORTEST = 1e-15


@dataclass(eq=False, repr=False)
class FoldedPolynomial(Kernel):
    """(uᵀv)ᵖ, for inputs that `fold_polynomial` has prepared."""

    degree: int
    positive_semidefinite = thread_safe = True

    def formula(self, X: Array, Z: Array) -> Array:
        return whole_power(X @ Z.T, self.degree)

    def block_of(self, X: Any, Z: Any) -> Array:
        return self.formula(X, Z)  # It cannot overflow, and so needs no check.

    def float32_error(self, X: Array, Z: Array) -> RoundOff:
        """uᵀv is a sum of n products, whose sizes add up to at most ‖u‖ ‖v‖.

        Each of n + 2 roundings costs 2⁻²⁴ of that. The power has p such factors, and
        rounds once more for each. Its error is relative to (‖u‖ ‖v‖)ᵖ, not to itself.
        """
        with np.errstate(over="ignore"):
            inner = lengths(X) * lengths(Z).max(initial=0)
            size = inner**self.degree
            return RoundOff(self.degree * (X.shape[1] + 3) * UNIT, size, 2 * size)


def fold_polynomial(
    kernel: Kernel, X: Any, Z: Any, degree: int, offset: float
) -> tuple[Kernel, Any, Any]:
    """Write xᵀz + offset as the inner product of (x, √offset) and (z, √offset).

    The plain formula stays if a value might overflow, since it checks for that.
    """
    if not degree or any_sparse(X, Z):
        return kernel, X, Z
    U = with_offset(X, offset)
    V = U if X is Z else with_offset(Z, offset)
    folded = FoldedPolynomial(degree)
    if folded.float32_error(U, V).is_known():
        return folded, U, V
    return kernel, X, Z


def with_offset(X: Array, offset: float) -> Array:
    return np.column_stack([X, np.full(len(X), float(offset) ** 0.5)]) if offset else X


def lengths(X: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", X, X, dtype=float)) + SHORTEST
