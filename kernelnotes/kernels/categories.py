"""The kernel for inputs that are merely the same or different."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelnotes._inputs import as_vectors
from kernelnotes._numbers import Array
from kernelnotes._tables import Table, holds_objects, is_missing
from kernelnotes.kernels.base import Kernel


@dataclass(eq=False, repr=False)
class Equal(Kernel):
    """k(x, z) = 1 if the two rows agree in every column, and 0 if not.

    Its features are one-hot vectors. Values are compared as they are written, so 2,
    2.0 and "2" are one category, however a file was read. Case and spaces matter.

    Examples
    --------
    >>> Equal()(["red", "blue", "red"], ["red", "green"])
    array([[1., 0.],
           [0., 0.],
           [1., 0.]])
    """

    positive_semidefinite = thread_safe = True

    def _convert(self, X: Table) -> NDArray[Any]:
        if not holds_objects(X):
            as_vectors(X if len(X.shape) == 2 else np.reshape(X, (len(X), -1)))
        rows = np.asarray(X, dtype=object).reshape(len(X), -1).tolist()
        texts = [repr(list(map(spelling, row))) for row in rows]
        return np.array(texts, np.dtypes.StringDType())  # Not padded to the longest.

    def formula(self, X: NDArray[Any], Z: NDArray[Any]) -> Array:
        return 1.0 * (X[:, None] == Z)


def spelling(value: Any) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if is_missing(value):
        raise ValueError("Input X contains NaN. Make 'missing' a category of its own.")
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    return str(value)
