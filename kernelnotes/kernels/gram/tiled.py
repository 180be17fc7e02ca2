"""A Gram matrix whose entries are computed when they are needed."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from kernelnotes._numbers import Array, Mask, Rows
from kernelnotes.kernels.base import Kernel
from kernelnotes.kernels.gram.cache import RowCache
from kernelnotes.kernels.gram.interface import Gram
from kernelnotes.kernels.tiling import Tiles


class TiledGram(Gram):
    """The matrix of a kernel on some inputs, which that kernel has read."""

    def __init__(self, kernel: Kernel, inputs: Any) -> None:
        self.own_values = kernel.diagonal_of(inputs)
        self.tiles = Tiles(kernel, inputs, inputs).folded()
        self.cache = RowCache(len(self), self.dtype, room=0)

    def diagonal(self) -> Array:
        return self.own_values

    def block(self, points: Rows) -> Array:
        return self.tiles[points, points].whole()

    def subset(self, points: Rows) -> "TiledGram":
        part = copy(self)
        part.own_values = self.own_values[points]
        part.tiles = self.tiles[points, points]
        part.cache = self.cache.handed_to(points)
        return part

    def dense(self) -> Array:
        return self.tiles.symmetric(self.own_values)

    def between(self, rows: Rows, columns: Rows) -> Tiles:
        return self.tiles[rows, columns]

    def columns_times(self, points: Rows, change: Array, again: Mask) -> Array:
        kept = self.cache.store(self.tiles, points, again)
        total = np.zeros(len(self))
        if kept.any():
            total += self.cache.times(points[kept], change[kept])
        if not kept.all():
            total += self.tiles[:, points[~kept]] @ change[~kept]
        return total

    def estimate(self, c: Array) -> tuple[Array, Array]:
        used, (h, error) = c != 0, np.zeros((2, len(c)))
        if used.any():
            h[used] = self.tiles[used, used].symmetric_product(c[used])
            others = self.tiles[~used, used].in_float32()
            h[~used], error[~used] = others.bounded_product(c[used])
        return h, error

    def each(self, task: Callable[[Any], None], items: list[Any]) -> None:
        self.tiles.each(task, items)

    def for_search(self, in_float32: bool) -> "TiledGram":
        search = copy(self)
        search.tiles = self.tiles.in_float32() if in_float32 else self.tiles
        search.dtype = search.tiles.dtype
        search.cache = RowCache(len(self), search.dtype)
        return search
