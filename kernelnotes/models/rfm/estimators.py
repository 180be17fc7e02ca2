"""`RFMRegressor` and `RFMClassifier`: they read the data, and keep what was learnt."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import Tags

from kernelnotes._numbers import Array
from kernelnotes.defaults.spreads import scale_of
from kernelnotes.inputs.arrays import (
    Random,
    as_flat,
    as_random,
    as_targets,
    as_vectors,
    as_weights,
)
from kernelnotes.inputs.labels import read_labels
from kernelnotes.inputs.tables import Table
from kernelnotes.kernels import Gaussian
from kernelnotes.models.base import KernelEstimator, ProbabilitiesFromScores
from kernelnotes.models.rfm.columns import Standardised
from kernelnotes.models.rfm.ensemble import Learnt, Sample, learn
from kernelnotes.models.rfm.uncertainty import Calibration, LocalError
from kernelnotes.solvers.conjugate_gradients import require_size_for_cg
from kernelnotes.validation.copies import Repeats, joined
from kernelnotes.validation.folds import as_groups
from kernelnotes.validation.numbering import first_rows


class BaseRFM(KernelEstimator):
    """What the two models share. They have no kernel to choose."""

    kernel = None

    def _learn(
        self, X: Table, Y: Array, weights: Array, groups: Any, rng: Random
    ) -> tuple[Standardised, Learnt]:
        used = weights > 0
        require_size_for_cg(int(used.sum()), Y.shape[1])
        vectors = as_vectors(X)[used]
        named = None if groups is None else as_groups(groups, len(used))[used]
        columns = Standardised(vectors, weights[used])
        data = distinct_rows(columns(vectors), Y[used], weights[used], named)
        return columns, learn(data, rng)

    def _keep(self, X: Table, columns: Standardised, learnt: Learnt) -> None:
        self._note_columns(X)
        self._standardised, self._ensemble = columns, learnt.ensemble
        total, d = learnt.importances.sum(), len(learnt.importances)
        self.feature_importances_ = (
            learnt.importances / total if total else np.full(d, 1 / d)
        )

    def _inputs(self, X: Table) -> Array:
        vectors = as_vectors(self._checked(X))
        return self._standardised(vectors)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        return tags


def distinct_rows(X: Array, Y: Array, weights: Array, named: Any) -> Sample:
    """The rows with their copies merged, and their groups numbered in order of target.

    So the result does not depend on the order in which the rows were given.
    """
    order = np.lexsort([(X**2).sum(axis=1).round(9), *Y.T])
    X, Y, weights = X[order], Y[order], weights[order]
    repeats = Repeats.of(Gaussian(), X, Y, np.arange(len(X)))
    groups = repeats.for_folds()
    # A few settings that come many times over are not copies: new rows repeat them too.
    copies = groups if repeats.are_levels else repeats.pairs
    if named is not None:
        groups = joined(groups, np.unique(named[order], return_inverse=True)[1])
    rows = np.sort(first_rows(copies))
    weights = np.bincount(copies, weights).astype(float)[copies[rows]]
    groups = np.unique(first_rows(groups)[groups[rows]], return_inverse=True)[1]
    if groups.max() < 1:
        raise ValueError(
            "Cross-validation needs more than 1 sample. Rows with equal inputs, or of "
            "one group, count as one."
        )
    return Sample(X[rows], Y[rows], weights / weights.mean(), groups)


@dataclass(eq=False, repr=False)
class RFMRegressor(RegressorMixin, BaseRFM):
    """Kernel ridge regression that learns which columns and directions matter.

    This is the recursive feature machine of chapter 24. It needs no scaling and no
    tuning. It learns a diagonal and a full metric on the standardised columns, and a
    diagonal metric on their ranks. It tries them with three kernels. Four-fold
    cross-validation, on up to 2,000 rows, chooses λ, the widths and the number of
    rounds. The model is an average of the best few of these fits, each made by
    `KernelRidge` on all the rows.

    X must be a dense table of numbers, with at most 200,000 rows.

    Parameters
    ----------
    random_state : int, Generator or None
        It decides the folds.

    Attributes
    ----------
    feature_importances_ : ndarray
        Each column's share of the fit's mean squared gradient, with the columns in
        units of their spread. They add up to 1. Columns that carry the same information
        share their importance.

    Examples
    --------
    >>> import numpy as np, kernelnotes as kn
    >>> X = np.random.default_rng(0).normal(size=(150, 5))
    >>> model = kn.RFMRegressor(random_state=0).fit(X, X[:, 0] * X[:, 3])
    >>> model.feature_importances_ > 0.05
    array([ True, False, False,  True, False])
    """

    random_state: Any = None

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit to the rows of X, with one target for each.

        A weight counts its row that many times, so zero leaves it out. ``groups`` names
        a group for each row, such as a patient. A group is always held out whole.
        """
        X, rng = self._table(X), as_random(self.random_state)
        targets = as_flat(as_targets(y, X))
        weights = as_weights(sample_weight, len(targets))
        used = weights > 0
        level = float(np.average(targets, weights=weights))
        scale = scale_of(targets[used], weights[used]) or 1.0
        Y = ((targets - level) / scale)[:, None]
        columns, learnt = self._learn(X, Y, weights, groups, rng)
        error = LocalError(learnt.held_out, learnt.predictions, rng)
        self._keep(X, columns, learnt)
        self._level, self._scale, self._error = level, scale, error
        return self

    def predict(self, X: Table) -> Array:
        """The prediction for each row of X."""
        inputs = self._inputs(X)
        return self._level + self._scale * self._ensemble.predict(inputs)[:, 0]

    def predict_interval(self, X: Table, level: float = 0.95) -> tuple[Array, Array]:
        """The ends of a conformal interval, which is wider where errors are larger.

        It holds about this share of new targets, if the new rows come from the same
        source as the training rows. That is an average over all inputs, and not a
        promise for each. The same held-out errors also chose the model, so below
        about 100 rows the interval tends to be too narrow. With fewer than
        level/(1 − level) rows, it is infinite. Weights do not enter its calibration.
        """
        inputs = self._inputs(X)
        f = self._ensemble.predict(inputs)
        half = self._scale * self._error.half_width(inputs, f, level)
        middle = self._level + self._scale * f[:, 0]
        return middle - half, middle + half


@dataclass(eq=False, repr=False)
class RFMClassifier(ProbabilitiesFromScores, BaseRFM):
    """`RFMRegressor` on the indicator of each class, with calibrated probabilities.

    The predictions for held-out rows are used for the calibration.

    Parameters
    ----------
    random_state : int, Generator or None
        It decides the folds.
    class_weight : dict, "balanced" or None
        As in `SVC`. The probabilities then describe a world in which the classes are as
        frequent as their weights make them.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in sorted order.
    feature_importances_ : ndarray
        As in `RFMRegressor`.

    Examples
    --------
    >>> import numpy as np, kernelnotes as kn
    >>> X = np.random.default_rng(0).normal(size=(150, 5))
    >>> model = kn.RFMClassifier(random_state=0).fit(X, X[:, 0] * X[:, 3] > 0)
    >>> model.predict([[1, 0, 0, 1, 0], [1, 0, 0, -1, 0]])
    array([ True, False])
    """

    random_state: Any = None
    class_weight: Any = None

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit to the rows of X and their labels. The rest is as in `RFMRegressor`."""
        X, rng = self._table(X), as_random(self.random_state)
        labels, weights, _ = read_labels(y, X, sample_weight, self.class_weight)
        classes = np.unique(labels[weights > 0])
        Y = (labels[:, None] == classes).astype(float)
        columns, learnt = self._learn(X, Y, weights, groups, rng)
        calibration = Calibration(learnt.held_out, learnt.predictions)
        self._keep(X, columns, learnt)
        self.classes_, self._calibration = classes, calibration
        return self

    def decision_function(self, X: Table) -> Array:
        """The log-odds of the second class or, with more, a score for each class."""
        inputs = self._inputs(X)
        scores = self._calibration.scores(self._ensemble.predict(inputs))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
