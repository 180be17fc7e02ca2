"""One against one: a problem for each pair of classes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kernelnotes._numbers import Array, Mask, Rows
from kernelnotes.kernels.tiling import cut
from kernelnotes.models.svm.values import Values
from kernelnotes.solvers.svm.many import MANY, stack_size
from kernelnotes.solvers.svm.solve import SMALL
from kernelnotes.solvers.svm.stack import Stack

ALIKE = 0.6  # Of the longest in a stack. A shorter problem would be mostly filling.


class Contests(NamedTuple):
    """Column p is the problem of class first[p], as −1, against class second[p]."""

    first: Rows
    second: Rows
    rows: Rows  # Of the training inputs, for each point of the stack.
    stack: Stack


def contests(values: Values, owner: Rows, prices: Array) -> Iterator[Contests]:
    """The problems of all pairs of classes that have weight. Row i is in owner[i].

    The largest come first, so that a pair too large for the memory is refused at once.
    """
    rows = np.flatnonzero(prices)
    rows = rows[owner[rows].argsort(kind="stable")]  # A pair then reads two runs of K.
    sizes = np.bincount(owner[rows])
    first, second = np.nonzero(np.triu(np.outer(sizes, sizes), 1))
    lengths = sizes[first] + sizes[second]
    order = np.argsort(-lengths, kind="stable")
    common = values.common(rows) if len(order) >= MANY else None
    for some in order[:, None] if common is None else alike(order, lengths[order]):
        points, real = members(sizes, first[some], second[some])
        if common is None:  # A matrix of its own, with the rows in the order given.
            own = np.sort(rows[points], axis=0)
            gram, points = values.gram(own[:, 0]), np.arange(len(own))[:, None]
        else:
            gram, own = common, rows[points]
        y = np.where(owner[own] == second[some], 1.0, -1.0)
        C = np.where(real, prices[own], 0)
        yield Contests(first[some], second[some], own, Stack(gram, points, y, C))
        del gram  # Before the next is made.


def alike(pairs: Rows, lengths: Rows) -> Iterator[Rows]:
    """The pairs, whose lengths fall, in stacks of much the same length."""
    while len(pairs):
        # A small problem is solved exactly, and so does not go with large ones.
        floor = max(ALIKE * lengths[0], SMALL * (lengths[0] > SMALL))
        n = int(np.count_nonzero(lengths > floor))
        yield from (pairs[some] for some in cut(n, stack_size(lengths.item(0))))
        pairs, lengths = pairs[n:], lengths[n:]


def members(sizes: Rows, first: Rows, second: Rows) -> tuple[Rows, Mask]:
    """A column of places for each pair, if the classes follow one another.

    A short column starts over again. The second result marks what is not repeated.
    """
    starts, (a, b) = sizes.cumsum() - sizes, (first[:, None], second[:, None])
    lengths = sizes[a] + sizes[b]
    slots = np.arange(lengths.max())
    n = slots % lengths
    places = np.where(n < sizes[a], starts[a] + n, starts[b] + n - sizes[a])
    return places.T, (slots < lengths).T
