"""The accuracy of a support vector classifier on held-out rows, at several prices."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelnotes._numbers import Array, Rows
from kernelnotes._tables import Table
from kernelnotes.kernels import Kernel
from kernelnotes.kernels.tiling import Tiles, cut
from kernelnotes.memory import require_memory
from kernelnotes.models.labels import Labels, row_weights
from kernelnotes.models.scales import default_kernel
from kernelnotes.models.svm.machines import BALLOT, Machines
from kernelnotes.models.svm.pairs import contests
from kernelnotes.models.svm.values import Computed, Shared, Values
from kernelnotes.solvers.svm.many import solve_path
from kernelnotes.solvers.svm.request import Request

Fold = tuple[Rows, Rows]


@dataclass
class Trial:
    """The data and the options that all the fits of a search have in common."""

    X: Table
    labels: Labels
    sample_weight: Array
    class_weight: Any
    Cs: Array
    request: Request

    def scores(self, kernel: Kernel | None, folds: list[Fold]) -> list[Array]:
        """For each fold, the accuracy at each C."""
        shared, scores = kernel and self.values_of(kernel), []
        for train, test in folds:
            weights = self.weights_on(train)
            values = shared or self.values_of(default_kernel(self.X, weights))
            scores.append(self.accuracies(values, weights, test))
        return scores

    def require_usable(self, folds: list[Fold]) -> None:
        for n, (train, test) in enumerate(folds):
            if len(np.unique(self.labels[self.weights_on(train) > 0])) < 2:
                fault = "its training rows of non-zero weight hold one class or none"
            elif not self.sample_weight[test].any():
                fault = "it has no test row of non-zero weight"
            else:
                continue
            raise ValueError(f"Fold {n} cannot be used: {fault}. Choose another cv.")

    def values_of(self, kernel: Kernel) -> Values:
        values = Computed(kernel, kernel.read_inputs(self.X))
        whole = values.common(np.arange(len(self.labels)))
        return values if whole is None else Shared(whole)

    def weights_on(self, train: Rows) -> Array:
        """A weight for every row: 0 outside a fold's training rows."""
        labels, N = self.labels[train], len(self.labels)
        weights = row_weights(labels, self.sample_weight[train], self.class_weight)
        rows = np.arange(N)[train]
        return np.bincount(rows, weights, N).astype(float)  # A row may come twice.

    def accuracies(self, values: Values, weights: Array, test: Rows) -> Array:
        classes, owner = np.unique(self.labels, return_inverse=True)
        Cs, places = np.unique(self.Cs, return_inverse=True)
        require_memory(
            3 * len(Cs) * len(owner) * len(classes), "This search", "Use fewer Cs"
        )
        fits = [Machines(owner, len(classes)) for _ in Cs]
        for some in contests(values, owner, weights):
            path = solve_path(some.stack, Cs, self.request)
            for machines, found, C in zip(fits, path, Cs, strict=True):
                machines.enter(some, found, C)
        for machines in fits:
            machines.enter_walkovers(weights)
        test = np.arange(len(owner))[test]
        right = verdicts(values, fits, test) == owner[test]
        return np.average(right, axis=1, weights=self.sample_weight[test])[places]


def verdicts(values: Values, fits: list[Machines], test: Rows) -> Rows:
    """The class that each fit gives to each test row. They share the kernel values."""
    used = np.unique(np.concatenate([machines.support() for machines in fits]))
    used = used[fits[0].owner[used].argsort(kind="stable")]
    classes = np.empty((len(fits), len(test)), dtype=np.intp)
    for rows in cut(len(test), BALLOT // max(1, len(used)) + 1):
        K = values.between(test[rows], used)
        K = K.dense() if isinstance(K, Tiles) else K
        for own, machines in zip(classes, fits, strict=True):
            f = machines.decide(K, used, machines.b)
            own[rows] = f > 0 if f.ndim == 1 else f.argmax(axis=1)
    return classes
