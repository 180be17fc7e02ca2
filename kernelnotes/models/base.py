"""What all models share: choosing the kernel, the Gram matrix, and scoring."""

from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from kernelnotes._inputs import (
    Array,
    Table,
    as_table,
    as_vectors,
    column_names,
    holds_objects,
)
from kernelnotes.expansion import Expansion
from kernelnotes.kernels import Gaussian, Kernel
from kernelnotes.kernels.algebra import is_precomputed, require_kernel
from kernelnotes.kernels.validity import require_kernel_matrix
from kernelnotes.memory import require_memory
from kernelnotes.models.labels import Labels

APPROXIMATE = "Use fewer rows, approximate the kernel (NystroemRidge, Nystroem)"


def default_kernel(X: Table, weights: Array) -> Gaussian:
    """The Gaussian whose 2σ² is the sum of the columns' weighted variances."""
    used = weights > 0
    try:
        points, share = as_vectors(X)[used], weights[used] / weights.sum()
    except ValueError as error:
        if holds_objects(X):
            error.add_note("The default kernel needs numbers. See Spectrum and Equal.")
        raise
    points -= points[0].copy()  # Exact zeros in a constant column.
    deviations = np.sqrt(share)[:, None] * (points - share @ points)
    spread = linalg.norm(deviations.ravel())  # BLAS sums squares without overflow.
    return Gaussian(float(spread / np.sqrt(2)) or 1.0)


def require_gram_memory(N: int, copies: int) -> None:
    require_memory(
        copies * N**2, f"A fit on the Gram matrix of {N:,} rows", APPROXIMATE
    )


def training_gram(kernel: Kernel, X: Table, used: Any = None, *, copies: int) -> Array:
    """The Gram matrix of the rows in use, for a fit that holds so many of its size."""
    used = np.ones(len(X), dtype=bool) if used is None else used
    require_gram_memory(int(used.sum()), copies)
    return checked_gram(kernel, select(kernel._read(X), used))


def select(inputs: Any, used: Any) -> Any:
    return inputs if used.all() else inputs[used]  # The first makes no copy.


def checked_gram(kernel: Kernel, inputs: Any) -> Array:
    K = kernel._gram(inputs, inputs)
    if not kernel._all_proven():
        require_kernel_matrix(K)
    return K


class KernelEstimator(BaseEstimator):
    """Whatever has a kernel, and remembers the columns that it was fitted to."""

    kernel: Kernel | None

    def _choose_kernel(self, X: Table, weights: Array) -> Kernel:
        if self.kernel is None:
            return default_kernel(X, weights)
        require_kernel(self.kernel)
        return clone(self.kernel)

    def _note_columns(self, X: Table) -> None:
        self.__dict__.pop("n_features_in_", None)  # Strings would leave an old count.
        validate_data(self, X, skip_check_array=True)
        self._columns = column_names(X)

    def _checked(self, X: Table) -> Table:
        """New inputs, if the model is fitted and they have its columns."""
        check_is_fitted(self)
        X = as_table(X)
        try:
            validate_data(self, X, reset=False, skip_check_array=True)
        except ValueError as error:
            given, fitted = column_names(X), self._columns
            if given is None or fitted is None:
                raise
            # scikit-learn does not name columns that are merely out of order.
            raise ValueError(f"{error}Fitted on {fitted}; given {given}.") from None
        return X

    def set_params(self, **params: Any) -> Self:
        """Set parameters, those of the kernel included (``kernel__sigma``)."""
        nested = [name for name in params if name.startswith("kernel__")]
        if nested and params.get("kernel", self.kernel) is None:
            raise ValueError(
                f"Cannot set {nested[0]} while kernel=None. Give the model a kernel, "
                "such as Gaussian()."
            )
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Cross-validation must then split the columns of X along with its rows.
        if isinstance(self.kernel, Kernel):
            tags.input_tags.pairwise = is_precomputed(self.kernel)
        return tags


class KernelModel(KernelEstimator):
    """A model whose score is f = h + b: an `Expansion` plus an intercept."""

    function_: Expansion
    intercept_: Any

    def _keep(self, X: Table, h: Expansion, intercept: Any) -> None:
        """Store a finished fit. One that failed earlier has changed nothing."""
        self._note_columns(X)
        self.kernel_, self.function_, self.intercept_ = h.kernel, h, intercept

    def _score(self, X: Table) -> Array:
        X = self._checked(X)
        return self.function_(X) + self.intercept_


class KernelClassifier(ClassifierMixin, KernelModel):
    """A model with one score for two classes, or a column for each of more."""

    classes_: Labels

    def decision_function(self, X: Table) -> Array:
        raise NotImplementedError

    def predict(self, X: Table) -> Labels:
        """The class that `decision_function` favours. A tie goes to the first."""
        f = self.decision_function(X)
        return self.classes_[(f > 0).astype(int) if f.ndim == 1 else f.argmax(axis=1)]
