"""Many classifiers' problems on one Gram matrix, side by side in the same arrays."""

from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from kernelnotes._numbers import Array, Rows
from kernelnotes.kernels.gram.interface import Gram
from kernelnotes.solvers.svm.problem import DualProblem
from kernelnotes.solvers.svm.solution import Solution


class Stack(DualProblem):
    """Problem p has column p of ``points``, and likewise of y, C and α.

    A short problem is filled up at its end with repeated points that have C = 0.
    """

    def __init__(self, gram: Gram, points: Rows, y: Array, C: Array) -> None:
        self.K = self.gram = gram
        self.points, self.y, self.targets, self.C, self.total = points, y, y, C, 0.0

    @cached_property
    def diagonal(self) -> Array:
        return self.gram.diagonal()[self.points.T].T

    @cached_property
    def R2(self) -> Any:
        return self.diagonal.max(axis=0).clip(min=1e-100)

    def estimate(self, alpha: Array) -> tuple[Array, Array]:
        return self.gram.products(self.points.T, (alpha * self.y).T).T, np.zeros(1)

    @cached_property
    def blocks(self) -> Array:
        """Each problem's Gram matrix, in float32."""
        K = self.gram.for_search(in_float32=True).blocks(self.points.T)
        return K.astype(np.float32, copy=False)

    def at(self, C: Array) -> "Stack":
        """The same problems at other prices."""
        other = copy(self)
        other.C = C
        return other

    def only(self, rows: Rows) -> "Stack":
        """Each problem, cut down to the rows in its column of this table."""
        parts = (pick_rows(v, rows) for v in (self.points, self.y, self.C))
        return Stack(self.gram, *parts)

    def some(self, problems: Rows) -> "Stack":
        y, C = self.y.T[problems].T, self.C.T[problems].T
        return Stack(self.gram, self.points.T[problems].T, y, C)

    def alone(self, p: int) -> DualProblem:
        real = slice(np.count_nonzero(self.C[:, p]))
        K = self.gram.subset(self.points[real, p])
        return DualProblem(K, self.y[real, p], self.C[real, p])


def pick_rows(values: Any, rows: Rows) -> Any:
    """values[rows[i, p], p], with each column in one piece of memory."""
    return np.take_along_axis(values.T, rows.T, axis=1).T


class Solutions:
    """The α and the slacks of a stack, and a column of `Solution.numbers` for each."""

    def __init__(self, stack: Stack) -> None:
        self.alpha, self.slack = np.zeros_like(stack.y), np.zeros_like(stack.y)
        self.numbers = np.zeros((Solution.LENGTH, stack.y.shape[1]))
        self.margins, self.steps = self.numbers[3:5]

    def put(self, p: int | Rows, solution: Solution) -> None:
        """Enter the solution of one problem, or of several side by side."""
        real = slice(len(solution.alpha))
        self.alpha[real, p], self.slack[real, p] = solution.alpha, solution.slack
        for row, number in zip(self.numbers, solution.numbers, strict=True):
            row[p] = number
