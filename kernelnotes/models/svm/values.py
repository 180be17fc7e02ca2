"""Where a fit gets its kernel values: from the formula, or from a matrix it shares."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelnotes._numbers import Array, Rows
from kernelnotes.kernels import Kernel
from kernelnotes.kernels.gram.interface import Gram
from kernelnotes.kernels.gram.stored import StoredGram
from kernelnotes.kernels.gram.tiled import TiledGram
from kernelnotes.kernels.tiling import Tiles
from kernelnotes.memory import fits
from kernelnotes.models.base import checked_gram, require_gram_memory
from kernelnotes.solvers.svm.interior_point import COPIES
from kernelnotes.solvers.svm.solve import SMALL

SHARED = 4096  # Rows of a stored matrix that many problems share. It takes 128 MiB.


@dataclass
class Computed:
    """The values of a kernel on some inputs, computed whenever they are asked for."""

    kernel: Kernel
    inputs: Any
    tiled: bool = True  # Whether the solver can do without all of K.

    def gram(self, rows: Rows, repeats: int = 1) -> Gram:
        """The matrix of these rows, taken so many times over."""
        if self.in_tiles(repeats * len(rows)):
            return TiledGram(self.kernel, self.inputs[np.tile(rows, repeats)])
        require_gram_memory(len(rows), COPIES * repeats**2)
        return self.stored(rows).subset(np.tile(np.arange(len(rows)), repeats))

    def common(self, rows: Rows) -> Gram | None:
        """A matrix for many problems to share, unless each needs one of its own."""
        if len(rows) <= SHARED and fits((COPIES + 1) * len(rows) ** 2):
            return self.stored(rows)
        return self.gram(rows) if self.in_tiles(len(rows)) else None

    def in_tiles(self, N: int) -> bool:
        """Tiles are for large problems, and kernels that need no test of all of K."""
        return self.tiled and N > SMALL and self.kernel.is_proven()

    def stored(self, rows: Rows) -> StoredGram:
        whole = np.array_equal(rows, np.arange(len(self.inputs)))  # Then make no copy.
        inputs = self.inputs if whole else self.inputs[rows]
        return StoredGram(checked_gram(self.kernel, inputs))

    def between(self, rows: Rows, columns: Rows) -> Tiles:
        return Tiles(self.kernel, self.inputs[rows], self.inputs[columns]).quickest()


@dataclass
class Shared:
    """The same values, taken from the Gram matrix of all the inputs."""

    whole: Gram

    def gram(self, rows: Rows) -> Gram:
        return self.whole.subset(rows)

    common = gram

    def between(self, rows: Rows, columns: Rows) -> Array | Tiles:
        return self.whole.between(rows, columns)


Values = Computed | Shared
