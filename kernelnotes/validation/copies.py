"""Which rows are copies of each other.

A row that is held out while its copy stays in the training rows is not new to the
model, and its error says nothing about new rows. So copies are always held out
together.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kernelnotes._numbers import Array, Rows
from kernelnotes.inputs.tables import Table, columns_of, take
from kernelnotes.kept import read_cells
from kernelnotes.kernels import Kernel, Precomputed
from kernelnotes.kernels.base import is_precomputed
from kernelnotes.validation.numbering import (
    first_rows,
    row_numbers,
    same_feature_vectors,
    value_numbers,
    without_round_off,
)

ROWS_PER_LEVEL = 5
FEW_VALUES = 10
MOST_FACTORS = 30  # More columns than this cannot have most of their combinations.


@dataclass(frozen=True)
class Repeats:
    """Numbers for the rows: equal inputs share one, and so do equal targets."""

    inputs: Rows
    targets: Rows
    distinct: Any  # The different inputs, as a table of numbers.

    @classmethod
    def of(cls, kernel: Kernel, X: Table, y: Any, rows: Rows) -> Repeats:
        """For these rows of X and y. Only what the kernel reads is compared."""
        targets = row_numbers(without_round_off(np.reshape(y, (len(y), -1))[rows]))
        if is_precomputed(kernel):
            K = Precomputed().read_inputs(X)[rows]
            inputs = same_feature_vectors(K)
            return cls(inputs, targets, np.unique(inputs)[:, None])
        cells = read_cells(kernel, take(X, rows)).cells
        return cls.of_cells(cells, targets)

    @classmethod
    def of_cells(cls, cells: Any, targets: Rows) -> Repeats:
        """For a sparse matrix, an array, or a list of columns."""
        is_numeric = not isinstance(cells, list) and cells.dtype.kind in "biuf"
        if not is_numeric:
            columns = cells if isinstance(cells, list) else columns_of(cells)
            columns = [without_round_off(column[:, None])[:, 0] for column in columns]
            cells = np.transpose([0 * targets, *map(value_numbers, columns)])
        cells = without_round_off(cells)
        inputs = row_numbers(cells)
        return cls(inputs, targets, cells[first_rows(inputs)])

    @cached_property
    def pairs(self) -> Rows:
        """A number that is shared by the rows with equal inputs and equal targets."""
        return row_numbers(np.column_stack([self.inputs, self.targets]))

    @cached_property
    def are_levels(self) -> bool:
        """Whether equal inputs are the few settings of an experiment, and not copies.

        Five doses, or species and sex, come many times over, and future rows will
        repeat them too. A sure sign is that equal inputs have different targets.
        """
        n_inputs = self.inputs.max() + 1
        if len(self.inputs) < ROWS_PER_LEVEL * n_inputs or not is_design(self.distinct):
            return False
        targets_per_input = np.bincount(self.inputs[first_rows(self.pairs)])
        targets_differ = np.mean(targets_per_input > 1) >= 0.1
        return bool(targets_differ or has_few_values(self.distinct))

    def for_folds(self) -> Rows:
        """A number for each row. Rows that share one belong in one fold."""
        return np.arange(len(self.inputs)) if self.are_levels else self.inputs

    def exact_copies(self) -> Rows:
        """The same for rows that are one measurement, written down several times.

        Where both the inputs and the targets have few values, rows are equal by chance.
        """
        pairs = self.pairs
        if self.are_levels and 2 * (self.targets.max() + 1) <= pairs.max() + 1:
            return np.arange(len(pairs))
        return pairs


@dataclass(frozen=True)
class DistinctRows:
    """The rows in use, with each set of copies merged into one row of their weight."""

    rows: Rows  # The first of each set, as a position in the table.
    weights: Array
    which: Rows  # For each row in use, the number of its set.

    @classmethod
    def of(cls, kernel: Kernel, X: Table, y: Any, weights: Array) -> DistinctRows:
        used = np.flatnonzero(weights)
        which = Repeats.of(kernel, X, y, used).exact_copies()
        return cls(
            used[first_rows(which)],
            np.bincount(which, weights[used]).astype(float),
            which,
        )


def is_design(distinct: Any) -> bool:
    """Whether these different inputs look like the settings of an experiment.

    They do if they hold a quarter of the combinations of their columns' values, or if
    they are categories in one-hot form. Measurements in several columns do neither.
    """
    if sparse.issparse(distinct) and distinct.shape[1] > MOST_FACTORS:
        return len(np.unique(distinct.data)) <= 1
    counts = value_counts(distinct)
    return max(counts) <= 2 or 4 * distinct.shape[0] >= math.prod(counts)


def has_few_values(distinct: Any) -> bool:
    """Whether there are few settings, or few values in most of their combinations."""
    if distinct.shape[0] <= FEW_VALUES:
        return True
    if distinct.shape[1] > MOST_FACTORS:
        return False
    counts = value_counts(distinct)
    return max(counts) <= FEW_VALUES and 4 * distinct.shape[0] >= math.prod(counts)


def value_counts(X: Any) -> list[int]:
    """The number of different values in each column."""
    columns = X.T.toarray() if sparse.issparse(X) else X.T
    return [len(np.unique(column)) for column in columns]


def joined(copies: Rows, groups: Rows) -> Rows:
    """A number for each row, shared by copies and by the rows of one group.

    A row that is repeated in two groups joins them, so these are the connected parts of
    a graph. If that joins most of the table, its rows are equal by chance, and the
    groups alone decide.
    """
    N = len(groups)
    firsts = [first_rows(numbers)[numbers] for numbers in (copies, groups)]
    ends = np.tile(np.arange(N), 2), np.concatenate(firsts)
    graph = sparse.coo_array((np.ones(2 * N), ends), (N, N))
    parts = connected_components(graph, directed=False)[1]
    return groups if 2 * np.bincount(parts).max() > N else parts
