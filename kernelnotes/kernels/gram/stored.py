"""A Gram matrix that is held whole."""

from functools import cached_property

import numpy as np

from kernelnotes._numbers import Array, Mask, Rows
from kernelnotes.kernels.gram.interface import Gram, combine_rows
from kernelnotes.kernels.tiling import SIDE, cut


class StoredGram(Gram):
    """The entries are in the array K."""

    stored = True

    def __init__(self, K: Array) -> None:
        self.K, self.dtype = np.ascontiguousarray(K), K.dtype

    def diagonal(self) -> Array:
        return self.K.diagonal()

    def block(self, points: Rows) -> Array:
        whole = len(points) == len(self) and (np.diff(points) == 1).all()
        return self.K if whole else submatrix(self.K, points, points)

    def blocks(self, points: Rows) -> Array:
        stack = np.empty((*points.shape, points.shape[1]), self.dtype)

        def fill(some: slice) -> None:
            self.gather(points[some], points[some], out=stack[some])

        self.each(fill, cut(len(points), max(1, SIDE**2 // stack[0].size)))
        return stack

    def products(self, points: Rows, c: Array) -> Array:
        h, most = np.empty(c.shape), max(1, np.count_nonzero(c, axis=1).max())
        used = np.argsort(c == 0, axis=1, kind="stable")[:, :most]
        rows = np.take_along_axis(points, used, axis=1)
        weights = np.take_along_axis(c, used, axis=1)

        def multiply(some: slice) -> None:
            h[some] = (weights[some, None] @ self.gather(rows[some], points[some]))[
                :, 0
            ]

        self.each(multiply, cut(len(c), max(1, SIDE**2 // (most * c.shape[1]))))
        return h

    def gather(self, rows: Rows, columns: Rows, out: Array | None = None) -> Array:
        """A matrix for each p: that of the rows rows[p] and the columns columns[p]."""
        places = rows[:, :, None] * len(self) + columns[:, None, :]
        return self.K.take(places, out=out, mode="clip")

    def subset(self, points: Rows) -> "StoredGram":
        K = self.block(points)
        return self if K is self.K else StoredGram(K)

    def dense(self) -> Array:
        return self.K

    def between(self, rows: Rows, columns: Rows) -> Array:
        return submatrix(self.K, rows, columns)

    def columns_times(self, points: Rows, change: Array, again: Mask) -> Array:
        return combine_rows(self.K, points, change)

    def estimate(self, c: Array) -> tuple[Array, Array]:
        return self.K @ c, np.zeros(len(c))

    def for_search(self, in_float32: bool) -> "StoredGram":
        return self.single if in_float32 else self

    @cached_property
    def single(self) -> "StoredGram":
        """A copy in float32, if the entries are of a size that suits it."""
        moderate = 2.0**-10 <= self.diagonal().max() <= 2.0**10
        return StoredGram(self.K.astype(np.float32)) if moderate else self


def submatrix(K: Array, rows: Rows, columns: Rows) -> Array:
    """K[np.ix_(rows, columns)], in half the time."""
    part = np.empty((len(rows), len(columns)), K.dtype)
    if 8 * len(columns) < K.shape[1]:  # Then copying whole rows would be a waste.
        return K.take(rows[:, None] * K.shape[1] + columns, out=part, mode="clip")
    for start in range(0, len(rows), 32):  # So few rows stay in the processor's cache.
        some = slice(start, start + 32)
        K[rows[some]].take(columns, axis=1, out=part[some], mode="clip")
    return part
