"""A line of text that follows a long fit."""

import time
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kernelnotes.solvers.svm.certificate import Certificate
from kernelnotes.solvers.svm.request import Request
from kernelnotes.solvers.svm.solution import Solution


class ProgressLine:
    """Rewrites itself five times a second, in a terminal or a notebook, if shown."""

    def __init__(self, shown: bool, pairs: int = 1) -> None:
        self.shown, self.pairs, self.done = shown, pairs, 0
        self.start, self.due = time.monotonic(), 0.0

    def watch(self, request: Request) -> Request:
        """The request, with this line to report to."""
        return replace(request, progress=self.show) if self.shown else request

    def show(self, steps: int, gap: float) -> None:
        seconds = time.monotonic() - self.start
        if seconds >= self.due:
            pair = min(self.done + 1, self.pairs)
            label = f"Pair {pair} of {self.pairs}: " * (self.pairs > 1)
            text = f"{steps:,} steps, relative gap {abs(gap):.1e}, {seconds:.1f} s"
            print(f"\r{label + text:70}", end="", flush=True)
            self.due = seconds + 0.2

    def count(self, numbers: ArrayLike) -> None:
        """More problems are solved, each with a column of `Solution.numbers`."""
        columns = np.reshape(numbers, (Solution.LENGTH, -1))
        _, _, _, _, steps, *proof = columns[:, -1].tolist()
        self.done += columns.shape[1] - 1
        if self.shown:
            self.last = int(steps), Certificate.from_numbers(proof).relative_gap
            self.show(*self.last)
        self.done += 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.shown and self.done:
            self.due = 0.0
            self.show(*self.last)
            print()
