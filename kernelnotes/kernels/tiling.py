"""A Gram matrix that is computed a tile at a time, and never stored."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from kernelnotes._numbers import Array
from kernelnotes.kernels.round_off import RoundOff
from kernelnotes.threads import spread

SIDE = 256  # A square tile of float64 fills 512 KiB, and fits the processor's cache.
LARGE = 2**14  # For fewer entries, no short cut repays its preparation.
NARROW = 8  # Nor for so few rows or columns: preparing costs as much as they do.
THREADED = 2**18  # For fewer entries, starting a thread takes longer than it saves.
SHARES = 16  # Of a symmetric product. Each is a vector, and a task for one thread.


class Formula(Protocol):
    """What tiles ask of a kernel. `Kernel` explains each part."""

    thread_safe: bool

    def formula(self, X: Any, Z: Any) -> Array: ...

    def block_of(self, X: Any, Z: Any) -> Array: ...

    def float32_error(self, X: Any, Z: Any) -> RoundOff: ...

    def folded_for(self, X: Any, Z: Any) -> tuple[Formula, Any, Any]: ...


def cut(n: int, size: int) -> list[slice]:
    """0, ..., n − 1 in nearly equal pieces of at most this size."""
    pieces = -(-n // size)
    return [slice(n * p // pieces, n * (p + 1) // pieces) for p in range(pieces)]


def rows_of(X: Any, rows: Any) -> Any:
    """X[rows]. For short rows of numbers, ``take`` is four times as quick."""
    if type(X) is type(rows) is np.ndarray:
        return X.take(np.flatnonzero(rows) if rows.dtype == bool else rows, axis=0)
    return X[rows]


@dataclass
class Tiles:
    """The matrix of k(xᵢ, zⱼ), for inputs that the kernel has read.

    ``K[rows, columns]`` is a part of it, ``K @ c`` a product, ``K.dense()`` an array.
    """

    kernel: Formula
    X: Any
    Z: Any
    dtype: np.dtype = np.dtype(float)  # Of the tiles. See `in_float32`.

    def folded(self) -> Tiles:
        """The same matrix by a faster formula, where the kernel has a safe one."""
        return Tiles(*self.kernel.folded_for(self.X, self.Z))

    def quickest(self) -> Tiles:
        """`folded`, if the matrix is large enough to gain by it."""
        M, N = len(self.X), len(self.Z)
        return self.folded() if M * N > LARGE and min(M, N) > NARROW else self

    def in_float32(self) -> Tiles:
        """The same matrix in float32, if that pays and its error has a bound."""
        if not self.kernel.float32_error(self.X, self.Z).is_moderate():
            return self
        single = np.dtype(np.float32)
        return Tiles(self.kernel, self.X.astype(single), self.Z.astype(single), single)

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, index: tuple[Any, Any]) -> Tiles:
        return Tiles(
            self.kernel,
            rows_of(self.X, index[0]),
            rows_of(self.Z, index[1]),
            self.dtype,
        )

    def tile(self, X: Any, Z: Any) -> Array:
        """In float32, the bound has ruled out the overflow that `block_of` refuses."""
        if self.dtype == np.float32:
            return self.kernel.formula(X, Z)
        return self.kernel.block_of(X, Z)

    def __matmul__(self, c: Array) -> Array:
        product = np.zeros((len(self.X), *c.shape[1:]))
        size = np.ldexp(1.0, np.frexp(abs(c).max(initial=0))[1] - 1)  # Exact, and
        c = (c / size).astype(self.dtype)  # keeps c within the range of float32.
        strips = [(self.Z[part], c[part]) for part in cut(len(self.Z), SIDE)]

        def multiply(rows: slice) -> None:
            for Z, weights in strips:
                product[rows] += self.tile(self.X[rows], Z) @ weights

        if strips:
            entries = SIDE**2 * 8 // self.dtype.itemsize  # As many bytes in any dtype.
            self.each(multiply, cut(len(self.X), entries // len(strips[0][1])))
        return size * product

    def bounded_product(self, c: Array) -> tuple[Array, Array]:
        """K @ c, and a bound on its error if the tiles are in float32, or else 0."""
        if self.dtype != np.float32:
            return self @ c, np.zeros(len(self.X))
        # Taken apart, the two signs also give the sum of the terms' sizes.
        plus, minus = (self[:, s * c > 0] @ abs(c[s * c > 0]) for s in (1, -1))
        bound = self.kernel.float32_error(self.X, self.Z)
        return plus - minus, bound.of_product(plus + minus, abs(c).sum(), terms=SIDE)

    def symmetric_product(self, c: Array) -> Array:
        """K @ c for half the work, if rows and columns are the same points."""
        parts = cut(len(c), SIDE)
        # No two threads write to one share.
        shares = np.zeros((min(SHARES, len(parts)), len(c)))

        def multiply(share: int) -> None:
            for n in range(share, len(parts), len(shares)):
                i = parts[n]
                shares[share, i] += self[i, i].whole() @ c[i]
                for j in parts[:n]:
                    tile = self[i, j].whole()
                    shares[share, i] += tile @ c[j]
                    shares[share, j] += c[i] @ tile

        self.each(multiply, list(range(len(shares))))
        return shares.sum(axis=0)

    def is_one_tile(self) -> bool:
        return max(len(self.X), len(self.Z)) <= SIDE

    def whole(self) -> Array:
        """A small matrix, as a single tile."""
        return self.tile(self.X, self.Z)

    def dense(self, out: Array | None = None) -> Array:
        K = np.empty((len(self.X), len(self.Z))) if out is None else out

        def fill(part: tuple[slice, slice]) -> None:
            K[part] = self.tile(self.X[part[0]], self.Z[part[1]])

        columns = cut(len(self.Z), 4 * SIDE)
        rows = cut(len(self.X), SIDE**2 // max(1, min(len(self.Z), 4 * SIDE)))
        self.each(fill, [(i, j) for i in rows for j in columns])
        return K

    def symmetric(self, diagonal: Array) -> Array:
        """`dense` for half the work, if rows and columns are the same points."""
        K = np.empty((len(self.X), len(self.X)))

        def fill(part: tuple[slice, slice]) -> None:
            i, j = part
            tile = self.tile(self.X[i], self.Z[j])
            if i == j:  # Round-off may differ between the two halves.
                np.minimum(tile, tile.T, out=K[i, i])
            else:
                K[i, j], K[j, i] = tile, tile.T

        parts = cut(len(K), SIDE)
        self.each(fill, [(i, j) for n, i in enumerate(parts) for j in parts[n:]])
        np.fill_diagonal(K, diagonal)  # Free of any short cut's round-off.
        return K

    def each(self, task: Callable[[Any], None], parts: list[Any]) -> None:
        """Call task on every part, in several threads if that is safe and worth it."""
        if len(self.X) * len(self.Z) > THREADED and self.kernel.thread_safe:
            return spread(task, parts)
        for part in parts:
            task(part)
