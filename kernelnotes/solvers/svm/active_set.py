"""The points that may still move, and the upkeep of their residuals."""

import numpy as np

from kernelnotes._numbers import Array, Rows
from kernelnotes.kernels.gram.interface import Gram


class ActiveSet:
    """Some `rows` of a problem, with their K, c, r = t − Kc and bounds on c."""

    def __init__(self, K: Gram, c: Array, r: Array, lower: Array, upper: Array) -> None:
        self.K, self.rows = K, np.arange(len(c))
        self.c, self.r, self.lower, self.upper = c.copy(), r.copy(), lower, upper

    def move(self, points: Rows, c: Array) -> None:
        """Give these points new coefficients, and bring r up to date."""
        moved = c != self.c[points]
        points, c = points[moved], c[moved]
        change = c - self.c[points]
        self.c[points] = c
        # A point that reached a wall tends to stay there. A free one will move again.
        free = (self.lower[points] < c) & (c < self.upper[points])
        self.r -= self.K.columns_times(points, change, again=free)

    def shrink(self, kept: Rows) -> None:
        """Set all other points aside."""
        self.K = self.K.subset(kept)
        for name in ("rows", "c", "r", "lower", "upper"):
            setattr(self, name, getattr(self, name)[kept])
