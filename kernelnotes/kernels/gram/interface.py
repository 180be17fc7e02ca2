"""All that a solver may ask of a Gram matrix, however its entries are kept."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs

from kernelnotes._numbers import Array, Mask, Rows, median
from kernelnotes.kernels.tiling import Tiles
from kernelnotes.threads import spread

SAMPLE = 40  # So many points show how far apart two of them typically are.


class Gram(ABC):
    """The symmetric matrix Kᵢⱼ = k(xᵢ, xⱼ) of N points."""

    dtype: np.dtype = np.dtype(float)
    stored = False  # Whether all the entries are at hand, so that none has a price.

    def __len__(self) -> int:
        return len(self.diagonal())

    @abstractmethod
    def diagonal(self) -> Array:
        """The N values k(xᵢ, xᵢ)."""

    @abstractmethod
    def block(self, points: Rows) -> Array:
        """The Gram matrix of a few of the points. It must not be changed."""

    @abstractmethod
    def subset(self, points: Rows) -> "Gram":
        """The Gram matrix of many of the points, kept in the same way as this one."""

    @abstractmethod
    def dense(self) -> Array:
        """All of K."""

    @abstractmethod
    def between(self, rows: Rows, columns: Rows) -> "Array | Tiles":
        """Those entries of K, in a form that can be sliced and multiplied."""

    @abstractmethod
    def columns_times(self, points: Rows, change: Array, again: Mask) -> Array:
        """K[:, points] @ change. ``again`` marks the columns that are worth keeping."""

    @abstractmethod
    def estimate(self, c: Array) -> tuple[Array, Array]:
        """K @ c, and a bound on the error of any short cut: 0 wherever c ≠ 0."""

    def blocks(self, points: Rows) -> Array:
        """The `block` for each row of a table of points."""
        stack = np.empty((*points.shape, points.shape[1]), self.dtype)

        def fill(p: int) -> None:
            stack[p] = self.block(points[p])

        self.each(fill, list(range(len(points))))
        return stack

    def products(self, points: Rows, c: Array) -> Array:
        """Each of those blocks times its row of c. Terms with c = 0 cost nothing."""
        h = np.empty(c.shape)

        def multiply(p: int) -> None:
            used = np.flatnonzero(c[p])
            h[p] = self.between(points[p], points[p, used]) @ c[p, used]

        self.each(multiply, list(range(len(points))))
        return h

    def each(self, task: Callable[[Any], None], items: list[Any]) -> None:
        """Call a task that reads K on every item, in several threads if K allows."""
        spread(task, items)

    def for_search(self, in_float32: bool) -> "Gram":
        """The matrix for one search that asks for the same columns many times."""
        return self

    @cached_property
    def spacing(self) -> float:
        """The typical squared distance between two feature vectors that differ."""
        K = self.block(np.linspace(0, len(self) - 1, SAMPLE, dtype=int))
        squares = (K.diagonal() - K) + (K.diagonal() - K).T
        if squares.max() > 0:
            return median(squares[squares > 0])
        return float(self.diagonal().max()) or 1.0


def combine_rows(K: Array, rows: Rows, weights: Array) -> Array:
    """weights @ K[rows]. The rows are used where they lie, and never gathered."""
    if 3 * len(rows) > len(K):  # One pass over all of K is then the quicker.
        dense = np.zeros(len(K), K.dtype)
        dense[rows] = weights
        return dense @ K
    total, axpy = np.zeros(K.shape[1], K.dtype), get_blas_funcs("axpy", [K])
    for row, weight in zip(rows.tolist(), weights.tolist(), strict=True):
        axpy(K[row], total, len(total), weight)
    return total
