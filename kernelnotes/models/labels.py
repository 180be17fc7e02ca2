"""Class labels and class weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets

from kernelnotes._inputs import (
    Array,
    Table,
    as_weights,
    refuse_dates,
    require_non_negative,
)

Labels = NDArray[Any]


def read_labels(
    y: ArrayLike, X: Table, sample_weight: Any, class_weight: Any
) -> tuple[Labels, Array, Labels]:
    """Each row's label and weight, and the classes that have any weight."""
    labels = as_labels(y, X)
    weights = row_weights(labels, sample_weight, class_weight)
    return labels, weights, classes_in_use(labels, weights)


def as_labels(y: ArrayLike, X: Table) -> Labels:
    """One class label for each row of X: numbers, strings or booleans."""
    refuse_dates("y", y)
    labels = column_or_1d(y, warn=True)
    try:
        assert_all_finite(labels, input_name="y")
        check_consistent_length(X, labels)
        check_classification_targets(labels)
    except TypeError:  # None and pandas's NA cannot be compared with a string.
        raise ValueError("y has missing labels, or labels of mixed types.") from None
    return labels


def row_weights(labels: Labels, sample_weight: Any, class_weight: Any) -> Array:
    """Each row's own weight times that of its class."""
    weights = as_weights(sample_weight, len(labels))
    if class_weight is None:
        return weights
    if isinstance(class_weight, Mapping):
        for value in class_weight.values():
            require_non_negative("A class weight", value)
        return weights * compute_sample_weight(dict(class_weight), labels)
    if not (isinstance(class_weight, str) and class_weight == "balanced"):
        raise ValueError(
            f"class_weight must be None, 'balanced' or a dict; got {class_weight!r}."
        )
    codes = np.unique(labels, return_inverse=True)[1]
    totals = np.bincount(codes, weights)
    share = totals.sum() / np.count_nonzero(totals)
    return weights * share / np.where(totals > 0, totals, 1)[codes]


def classes_in_use(labels: Labels, weights: Array) -> Labels:
    """The sorted labels of the rows that have any weight."""
    classes = np.unique(labels[weights > 0])
    if len(classes) < 2:
        raise ValueError(
            "A classifier needs two classes or more, but the rows of non-zero weight "
            f"hold only one class or none: {classes.tolist()}."
        )
    return classes
