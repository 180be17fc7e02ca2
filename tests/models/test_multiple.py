"""Multiple kernel learning, against a general solver of its dual."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

import kernelnotes as kn
from kernelnotes.solvers.svm import mkl

KERNELS = [kn.Gaussian(1.0).on(0), kn.Gaussian(0.7).on([1, 2]), kn.Linear().on(1)]


def data(seed, N=16):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, 3))
    score = np.sin(2 * X[:, 0]) + X[:, 1] + 0.5 * rng.normal(size=N)
    return X, np.where(score > np.median(score), 1.0, -1.0)


def general_optimum(grams, y, C):
    """The greatest Σα − t with ½ cᵀKc ≤ t for every kernel."""
    quadratic = [
        {
            "type": "ineq",
            "fun": lambda v, K=K: v[-1] - v[:-1] * y @ K @ (v[:-1] * y) / 2,
        }
        for K in grams
    ]
    found = minimize(
        lambda v: v[-1] - v[:-1].sum(),
        np.zeros(len(y) + 1),
        method="SLSQP",
        bounds=[(0, C)] * len(y) + [(None, None)],
        constraints=[{"type": "eq", "fun": lambda v: v[:-1] @ y}, *quadratic],
        options={"ftol": 1e-12, "maxiter": 500},
    )
    return -found.fun


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from([0.1, 1, 20]))
def test_the_gap_brackets_the_optimum_of_a_general_solver(seed, C):
    X, y = data(seed)
    model = kn.MultipleKernelSVC(KERNELS, C).fit(X, y)
    optimum, value = (
        general_optimum([k(X) for k in KERNELS], y, C),
        model.certificate_.primal,
    )
    assert model.gap_ <= 1e-5
    assert value * (1 - model.gap_ - 1e-7) <= optimum <= value * (1 + 1e-7)
    assert model.weights_.min() >= 0 and model.weights_.sum() == pytest.approx(1)


def test_it_scores_as_libsvm_does_with_the_weighted_sum():
    (X, y), (Z, _) = data(0, 80), data(1)
    model = kn.MultipleKernelSVC(KERNELS, 3).fit(X, y)
    K = sum(
        w * k(np.vstack([X, Z]), X)
        for w, k in zip(model.weights_, KERNELS, strict=True)
    )
    peer = SVC(kernel="precomputed", C=3, tol=1e-9).fit(K[:80], y)
    assert_allclose(
        model.decision_function(Z), peer.decision_function(K[80:]), atol=1e-4
    )


def test_linear_kernels_on_single_columns_give_the_shortest_vector_in_the_one_norm():
    X, y = (
        np.array([[2, 0, 0.3], [0, 1, 0.3], [-2, 0, -0.3], [0, -1, -0.3]]),
        [1, 1, 0, 0],
    )
    model = kn.MultipleKernelSVC([kn.Linear().on(j) for j in range(3)], 100).fit(X, y)
    assert_allclose(model.weights_, [1 / 3, 2 / 3, 0], atol=3e-3)  # w = (½, 1, 0).
    assert model.weights_[2] == 0
    assert model.certificate_.primal == pytest.approx(1.5**2 / 2, rel=1e-5)


def test_three_classes_share_the_weights_that_a_search_finds():
    X, _ = data(2, 45)
    y, pair = np.digitize(X[:, 0] + X[:, 1], [-0.5, 0.5]), KERNELS[:2]

    def objective(w):
        K = w * pair[0](X) + (1 - w) * pair[1](X)
        rows = [np.isin(y, two) for two in combinations(range(3), 2)]
        fits = [kn.SVC(kn.Precomputed()).fit(K[r][:, r], y[r]) for r in rows]
        return sum(fit.certificate_.primal for fit in fits)

    grid = np.linspace(0, 1, 41)
    values = [objective(w) for w in grid]
    found = kn.MultipleKernelSVC(pair).fit(X, y).weights_[0]
    assert abs(found - grid[np.argmin(values)]) < 0.025
    assert objective(found) <= min(values) * (1 + 1e-5)


def test_one_kernel_or_copies_of_it_are_the_plain_svm():
    (X, y), k = data(3, 30), kn.Gaussian(2.0)
    for kernels in (k, [k], (k, k, 0 * k)):
        model = kn.MultipleKernelSVC(kernels).fit(X, y)
        expected = kn.SVC(k).fit(X, y).decision_function(X)
        assert_allclose(model.decision_function(X), expected, atol=1e-4)


def test_a_single_best_kernel_is_reached_in_a_few_svms():
    k = kn.Gaussian(1.0)  # A larger multiple of a kernel always has a lower objective.
    model = kn.MultipleKernelSVC([0.5 * k, 2 * k, k]).fit(*data(0, 40))
    assert_array_equal(model.weights_, [0, 1, 0])
    assert model.n_svms_ <= 3


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(mkl, "MAX_PLANES", 2)
    with pytest.warns(ConvergenceWarning, match="gap of"):
        assert kn.MultipleKernelSVC(KERNELS).fit(*data(0, 80)).gap_ > 1e-5


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"kernels": []}, "empty list"),
        ({"kernels": ["rbf"]}, "Expected a kernel"),
        ({"kernels": [kn.Precomputed()] * 2}, "a list of 2 matrices"),
        ({"kernels": [kn.Precomputed(), kn.Linear()]}, "cannot be mixed"),
        ({"C": np.inf}, "C must be"),
        ({"tol": 0}, "tol must be"),
    ],
)
def test_bad_parameters_are_named_and_lose_nothing(parameters, cause):
    model = kn.MultipleKernelSVC(KERNELS).fit(*data(0))
    before = model.weights_
    with pytest.raises((ValueError, TypeError), match=cause):
        model.set_params(**parameters).fit(*data(1))
    assert_array_equal(model.weights_, before)


def test_kernels_of_very_different_sizes_are_announced():
    with pytest.warns(kn.ScaleWarning, match="sizes"):
        kn.MultipleKernelSVC([KERNELS[0], 1e-8 * KERNELS[1]]).fit(*data(0))


def test_a_list_of_gram_matrices_gives_the_fit_of_their_kernels():
    X, new = np.random.default_rng(0).normal(size=(2, 40, 3))
    kernels, y = [kn.Gaussian().on(j) for j in range(3)], X[:, 0] + X[:, 1] > 0
    expected = kn.MultipleKernelSVC(kernels).fit(X, y)
    model = kn.MultipleKernelSVC([kn.Precomputed()] * 3).fit([k(X) for k in kernels], y)
    matrices = [k(new[:7], X) for k in kernels]
    assert_allclose(model.weights_, expected.weights_, atol=1e-6)
    for tables in (matrices, np.array(matrices)):
        assert_allclose(
            model.decision_function(tables),
            expected.decision_function(new[:7]),
            atol=1e-5,
        )
        assert (model.predict(tables) == expected.predict(new[:7])).all()


def test_the_search_for_the_weights_gives_no_warnings_of_its_own():
    X = np.random.default_rng(0).normal(size=(12, 3))
    model = kn.MultipleKernelSVC([kn.Linear().on(0), kn.Linear().on(1)], 1e13, tol=1e-2)
    with pytest.warns(Warning) as caught:
        model.fit(X, np.arange(12) % 2)
    assert sum("The solver stopped" in str(w.message) for w in caught) == 1


def test_one_small_weight_that_matters_does_not_keep_the_negligible_ones():
    """Here a weight of 0.001 is needed, and three others are below 0.0001."""
    X = np.random.default_rng([0, 7]).uniform(-2, 2, (60, 20))
    kernels = [kn.Gaussian(0.5).on(j) for j in range(20)]
    model = kn.MultipleKernelSVC(kernels, C=3).fit(X, np.sin(3 * X[:, 0]) > 0)
    assert np.sum(model.weights_ == 0) == 3 and model.gap_ <= model.tol
