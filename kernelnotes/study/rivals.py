"""The four methods, and the search that each of them gets."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsOneClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from kernelnotes._warnings import ScaleWarning
from kernelnotes.kernels import Gaussian, Laplacian
from kernelnotes.models import SVC, SVCCV, KernelRidge, NystroemRidge
from kernelnotes.study.folds import Rows, splits, thinned

METHODS = ("guessing", "linear", "kernel", "boosting")  # The simplest first.
EXACT_ROWS = 5000  # Beyond them, ridge regression uses half as many Nyström centres.
SEARCH_ROWS = 2500  # The kernel's search costs rows³. Its winner gets all the rows.


@dataclass(frozen=True)
class Rival:
    model: Any
    grid: dict[str, Any]


def preparation(X: pd.DataFrame) -> Any:
    """Numbers filled and standardised; categories one-hot, the rarest lumped together.

    A Gaussian on these columns is one on the numbers, times a factor for each category.
    """
    numbers = [name for name in X if X[name].dtype == float]
    fill = SimpleImputer(strategy="median", keep_empty_features=True)
    one_hot = OneHotEncoder(
        max_categories=50, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    return make_column_transformer(
        (make_pipeline(fill, StandardScaler()), numbers),
        (one_hot, [name for name in X if name not in numbers]),
    )


def rival(method: str, regression: bool, N: int, d: int) -> Rival:
    """For N rows of d inputs, which lie about √(2d) apart, or d in the 1-norm."""
    kernels = [*(Gaussian(round(t * d**0.5, 2)) for t in (0.4, 1, 3)), Laplacian(2 * d)]
    # More rows can carry more trees, and larger leaves.
    trees = {"max_iter": int(np.clip(N / 10, 40, 300)), "random_state": 0}
    trees |= {"min_samples_leaf": int(np.clip(N / 20, 2, 20))}
    trees |= {"early_stopping": False}  # It would hold out rows without their groups.
    shapes = {"max_leaf_nodes": [4, 24], "learning_rate": [0.06, 0.25]}
    penalties = [0.01, 1, 100]
    if not regression:
        # A fit for each pair, as no one hyperplane cuts a middle class from the rest.
        pairs = OneVsOneClassifier(RidgeClassifier())
        return {
            "guessing": Rival(DummyClassifier(), {}),
            "linear": Rival(pairs, {"estimator__alpha": penalties}),
            "kernel": Rival(SVC(), {"kernel": kernels, "C": [1, 30]}),
            "boosting": Rival(HistGradientBoostingClassifier(**trees), shapes),
        }[method]
    centres = NystroemRidge(n_components=EXACT_ROWS // 2, random_state=0)
    ridge = KernelRidge() if N <= EXACT_ROWS else centres
    return {
        "guessing": Rival(DummyRegressor(), {}),
        "linear": Rival(Ridge(), {"alpha": penalties}),
        "kernel": Rival(ridge, {"kernel": kernels, "lam": [0.001, 0.03, 1]}),
        "boosting": Rival(HistGradientBoostingRegressor(**trees), shapes),
    }[method]


def tune_and_fit(method: str, X: pd.DataFrame, y: pd.Series, groups: Rows) -> Pipeline:
    """The whole procedure, on these rows alone: prepare, search, and fit the winner."""
    prepare, regression = preparation(X), y.dtype == float
    ready, chosen = prepare.fit_transform(X), rival(method, regression, *X.shape)
    rows = thinned(y, SEARCH_ROWS if method == "kernel" else len(y))
    search = search_of(chosen, splits(y.iloc[rows], groups[rows], 3), regression)
    # On small tables, boosting's threads spend their time waiting for each other.
    with threadpool_limits(1, "openmp"):
        # A grid is meant to reach widths that are too small and too large.
        with warnings.catch_warnings(action="ignore", category=ScaleWarning):
            search.fit(ready[rows], y.to_numpy()[rows])
        winner = clone(chosen.model).set_params(**search.best_params_)
        return make_pipeline(prepare, winner.fit(ready, y.to_numpy()))


def search_of(chosen: Rival, folds: Any, regression: bool) -> Any:
    """A grid search by squared error or by accuracy. The SVM has a quicker one."""
    if isinstance(chosen.model, SVC):
        return SVCCV(chosen.grid["kernel"], chosen.grid["C"], folds)
    scoring = "neg_mean_squared_error" if regression else None
    options: dict[str, Any] = {"cv": folds, "refit": False, "error_score": "raise"}
    return GridSearchCV(chosen.model, chosen.grid, scoring=scoring, **options)
