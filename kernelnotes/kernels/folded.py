"""The Gaussian kernel as one matrix product and one exponential."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelnotes._numbers import Array, Mask
from kernelnotes.kernels.base import Kernel, Pair
from kernelnotes.kernels.round_off import UNIT, RoundOff
from kernelnotes.kernels.sparse_rows import any_sparse

REACH = 22.0  # In widths σ. The round-off in the exponent grows as its square.
TAIL = 6.0  # Also in widths. Further apart than this, k(x, z) is below 2⁻²⁴.
SAMPLE = 64  # Rows. They place the centre to within an eighth of the data's spread.


class Folded(Kernel):
    """exp(uᵀv), for inputs that `fold` has prepared."""

    positive_semidefinite = thread_safe = True

    def formula(self, X: Array, Z: Array) -> Array:
        tile = X @ Z.T
        return np.exp(tile, out=tile)

    def block_of(self, X: Any, Z: Any) -> Array:
        return self.formula(X, Z)  # It cannot overflow, and so needs no check.

    def float32_error(self, X: Any, Z: Any) -> RoundOff:
        """The exponent is a sum of n products, of total size at most ‖x‖² + ‖z‖².

        Each of n + 2 roundings costs 2⁻²⁴ of that, and exp adds 8 more. A z that is
        longer than ‖x‖ + TAIL is in the tail, which falls faster than its error grows.
        """
        x2, z2 = -2 * X[:, -2].astype(float), -2 * float(Z[:, -1].min(initial=0))
        terms = x2 + np.minimum(z2, (np.sqrt(x2) + TAIL) ** 2)
        relative = ((X.shape[1] + 2) * terms + 8) * UNIT
        return RoundOff(relative, size=1.0, shift=np.exp(-(TAIL**2) / 2))


class WithOriginals(Pair):
    """The rows that `fold` made, and the points that they were made from."""

    def astype(self, dtype: Any) -> WithOriginals:
        return WithOriginals(self.first.astype(dtype), self.second)


@dataclass(eq=False, repr=False)
class PartlyFolded(Folded):
    """The same, but by the plain formula where x and z are both out of reach."""

    plain: Kernel

    def formula(self, X: Any, Z: Any) -> Array:
        with np.errstate(over="ignore"):  # Only in entries that are about to go.
            tile = super().formula(X.first, Z.first)
        i, j = out_of_reach(X.first[:, -2]), out_of_reach(Z.first[:, -1])
        if i.any() and j.any():
            tile[np.ix_(i, j)] = self.plain.block_of(X.second[i], Z.second[j])
        return tile

    def float32_error(self, X: Any, Z: Any) -> RoundOff:
        return super().float32_error(X.first, Z.first)


def fold(
    kernel: Kernel, X: Array, Z: Array, sigma: ArrayLike
) -> tuple[Kernel, Any, Any]:
    """Write −‖x − z‖²/2 as the inner product of (x, −‖x‖²/2, 1) and (z, 1, −‖z‖²/2).

    Far from the origin those terms cancel. So we move the origin to the middle of Z.
    It is then enough that one point of a pair is within reach: if the other is far
    away, the exponent is as large as its terms. Other pairs keep the plain formula.
    """
    if any_sparse(X, Z):  # Moving the origin would fill them up.
        return kernel, X, Z
    with np.errstate(over="ignore", invalid="ignore"):
        centre = middle(Z)
        V = extend(Z, centre, sigma)
        U = V.copy() if X is Z else extend(X, centre, sigma)
    V[:, -2:] = V[:, :-3:-1].copy()
    far = out_of_reach(V[:, -1])
    if not (far.any() and out_of_reach(U[:, -2]).any()):
        return Folded(), U, V
    if 2 * far.sum() > len(far):  # Too little would be left to gain.
        return kernel, X, Z
    return PartlyFolded(kernel), WithOriginals(U, X), WithOriginals(V, Z)


def middle(Z: Array) -> Array:
    """The mean of a sample, without the extremes that could drag it out of reach."""
    sample = np.sort(Z[:: len(Z) // (2 * SAMPLE) + 1], axis=0)
    extremes = len(sample) // 8
    return sample[extremes : len(sample) - extremes].mean(axis=0)


def extend(X: Array, centre: Array, sigma: ArrayLike) -> Array:
    """The rows (x, −‖x‖²/2, 1), with x measured from the centre in widths."""
    rows = np.empty((len(X), X.shape[1] + 2))
    x = np.subtract(X, centre, out=rows[:, :-2])
    x /= sigma
    rows[:, -2], rows[:, -1] = np.einsum("ij,ij->i", x, x) / -2, 1
    # The kernel is 0 long before this, and float32 must be able to hold the row.
    rows[~(rows[:, -2] > -1e18), :-1] = [0] * X.shape[1] + [-1e18]
    return rows


def out_of_reach(exponents: Array) -> Mask:
    """Which points are too far from the centre, given the −‖x‖²/2 of each."""
    return exponents < -(REACH**2) / 2
