"""Problems with exact answers, hard inputs, and agreement with LIBSVM."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

import kernelnotes as kn
from kernelnotes import datasets

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
SQUARE = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
LINEAR, QUADRATIC = kn.Linear(), kn.Polynomial(2)


def column(*x):
    return np.array(x, dtype=float)[:, None]


@pytest.fixture(params=["interior_point", "smo"])
def exact(request):
    return lambda kernel, C: kn.SVC(
        kernel, C, solver=request.param, tol=1e-11, max_iter=10**5
    )


@pytest.mark.parametrize("C", [np.inf, 1 / 8, 5])
def test_xor(exact, C):
    model = exact(QUADRATIC, C).fit(SQUARE, [-1, 1, 1, -1])
    assert_allclose(model.alpha_, 1 / 8, rtol=1e-5)
    assert model.decision_function([[2, 3], [0, 0]]) == pytest.approx([-6, 0], abs=1e-4)
    assert model.certificate_.primal == pytest.approx(1 / 4, rel=1e-10)
    assert model.margin_ == pytest.approx(np.sqrt(2), rel=1e-5)


@pytest.mark.parametrize(
    ("x", "y", "alpha", "f", "objective"),
    [
        ((-1, 0, 1), [1, -1, 1], [1, 2, 1], [2, 0, -1], 2),
        (
            (1, 2, 4, 5, 6),
            [1, 1, -1, -1, 1],
            [0, 5 / 2, 0, 22 / 3, 29 / 6],
            [2 / 3, -16 / 3, 9],
            22 / 3,
        ),
    ],
)
def test_where_no_threshold_works(exact, x, y, alpha, f, objective):
    model = exact(QUADRATIC, np.inf).fit(column(*x), y)
    assert_allclose(model.alpha_, alpha, rtol=1e-8)  # So the zeros are exact.
    assert_allclose(model.decision_function(column(0, 3, 7)), np.polyval(f, [0, 3, 7]))
    assert model.certificate_.dual == pytest.approx(objective, rel=1e-10)


@pytest.mark.parametrize(
    ("x", "y", "C", "w", "interval"),
    [
        ((0, 2), [0, 1], 1 / 4, 1 / 2, (-1, 0)),
        ((0, 1, 2, 13), [0, 0, 1, 1], 0.01, 0.14, (-1, -0.82)),
    ],
)
def test_with_no_free_support_vector_the_intercept_is_an_interval(
    exact, x, y, C, w, interval
):
    model = exact(LINEAR, C).fit(column(*x), y)
    assert_array_equal(model.alpha_, C)
    assert model.function_([[1]]) == pytest.approx(w)
    assert model.intercept_interval_ == pytest.approx(interval)
    assert model.intercept_ == pytest.approx([np.mean(interval)])


def test_a_dual_with_many_optima(exact):
    model = exact(LINEAR, np.inf).fit(SQUARE, [1, 1, -1, -1])
    assert model.decision_function([[3, 5], [0, 1]]) == pytest.approx([3, 0], abs=1e-9)
    assert model.certificate_.primal == pytest.approx(1 / 2)


def test_inputs_far_from_the_origin(exact):
    x = column(0, 1, 3, 4)
    model = kn.SVC(LINEAR, 10, solver=exact(LINEAR, 1).solver)
    scores = model.fit(1e5 + x, [0, 0, 1, 1]).decision_function(1e5 + x)
    assert_allclose(scores, [-2, -1, 1, 2], atol=1e-5)  # K is near 1e10.
    for offset in (1e7, 1.7e9):
        with pytest.warns(ConvergenceWarning, match="float64.*scale the inputs"):
            model.fit(offset + x, [0, 0, 1, 1])


def test_the_number_of_steps_hardly_depends_on_C():
    x = column(0, 1, 2, 3)
    model = kn.SVC(LINEAR, 1e10).fit(x, [0, 1, 0, 1])
    assert_allclose(model.decision_function(x), (2 * x[:, 0] - 3) / 3, atol=1e-4)
    assert model.n_iter_ < 40
    unscaled = kn.SVC(LINEAR, 10).fit(*load_breast_cancer(return_X_y=True))
    assert unscaled.n_iter_ < 40 and unscaled.certificate_.proves(1e-7)


def test_zero_weights_shift_no_index(exact):
    K = LINEAR(column(9, 0, 1, 3, 4))
    model = exact(kn.Precomputed(), 10).fit(K, [0, 0, 0, 1, 1], [0, 1, 1, 1, 1])
    assert_array_equal(model.support_, [2, 3])
    assert_allclose(model.decision_function(K), [7, -2, -1, 1, 2])
    assert model.slack_ == pytest.approx(np.zeros(5))


@pytest.mark.parametrize("solver", ["auto", "smo"])
@pytest.mark.parametrize("kernel", [LINEAR, None])
def test_a_hard_margin_on_inseparable_data_says_what_would_work(solver, kernel):
    with pytest.raises(ValueError, match="not separable.*finite C"):
        kn.SVC(kernel, np.inf, solver=solver).fit(column(0, 0, 1), [0, 1, 0])


@pytest.mark.parametrize("solver", ["interior_point", "smo"])
@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 4}])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_agrees_with_libsvm(solver, class_weight, n_classes):
    X, y = load_wine(return_X_y=True)
    X, y = scale(X[:, :4]), y % n_classes
    options = {"C": 2.0, "class_weight": class_weight, "tol": 1e-9}
    ours = kn.SVC(kn.Gaussian.from_gamma(0.3), solver=solver, **options).fit(X, y)
    theirs = svm.SVC(gamma=0.3, **options).fit(X, y)
    assert_array_equal(ours.support_, theirs.support_)
    assert_array_equal(ours.n_support_, theirs.n_support_)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)
    if n_classes == 2:
        assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=1e-3)
        assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)


def test_each_pair_of_classes_is_a_two_class_machine():
    X, y = load_wine(return_X_y=True)
    X, names, k = scale(X), np.array(["c", "a", "b"])[y], kn.Gaussian(3.0)
    model = kn.SVC(k).fit(X, names)
    rows = names != "b"
    pair = kn.SVC(k).fit(X[rows], names[rows])
    assert_array_equal(model.alpha_[1, rows], pair.alpha_)
    assert not model.alpha_[1, ~rows].any()
    assert model.certificate_[1] == pair.certificate_
    by_hand = k(X, model.support_vectors_) @ model.dual_coef_[1] + model.intercept_[1]
    assert_allclose(by_hand, pair.decision_function(X))


def test_predict_is_the_argmax_even_where_votes_tie():
    rng = np.random.default_rng(0)
    model = kn.SVC(LINEAR).fit(rng.normal(size=(40, 2)), np.arange(40) % 5)
    Z = 3 * rng.normal(size=(500, 2))
    f = model.decision_function(Z)
    assert (np.diff(np.sort(f.round())[:, -2:]) == 0).any()
    assert_array_equal(model.predict(Z), f.argmax(axis=1))


def test_labels_come_back_as_they_went_in():
    X = column(0, 1, 3, 4)
    words = ["no", "no", "sí", "sí"]
    for y in (words, pd.Series(words, dtype="category"), X[:, 0] > 2, [7, 7, -3, -3]):
        assert list(kn.SVC().fit(X, y).predict(X)) == list(y)


def test_inputs_need_not_be_vectors():
    letters = kn.FromFunction(lambda x, z: len(set(x) & set(z)))
    model = kn.SVC(letters).fit(["aab", "abb", "xyy", "xxz"], [0, 0, 1, 1])
    assert_array_equal(model.predict(["ba", "yx"]), [0, 1])


@pytest.mark.parametrize(
    ("model", "y", "cause"),
    [
        (kn.SVC(), [1, 1, 1], "one class"),
        (kn.SVC(), [0.5, 1.2, 3.1], "continuous"),
        (kn.SVC(), ["a", None, "b"], "missing"),
        (kn.SVC(), pd.Series(["a", pd.NA, "b"], dtype="string"), "missing|NaN"),
        (kn.SVC(C=0), [0, 1, 1], "C must be"),
        (kn.SVC(C="1"), [0, 1, 1], "C must be"),
        (kn.SVC("rbf"), [0, 1, 1], "[Kk]ernel"),
        (kn.SVC(class_weight="equal"), [0, 1, 1], "class_weight"),
        (kn.SVC(class_weight={0: -1}), [0, 1, 1], "class weight"),
        (kn.SVC(class_weight={"0": 2}), [0, 1, 1], "class_weight"),
        (kn.BudgetSVC(budget=-1), [0, 1, 1], "budget"),
    ],
)
def test_bad_labels_and_parameters(model, y, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        model.fit(column(0, 1, 2), y)


@pytest.mark.parametrize(("classes", "solver"), [(2, "smo"), (5000, "auto")])
def test_a_fit_too_large_is_refused(classes, solver):
    with pytest.raises(kn.MemoryLimitError):
        kn.SVC(solver=solver).fit(np.zeros((50_000, 1)), np.arange(50_000) % classes)


ALTERNATING = column(-2, -1, 1, 2), [-1, 1, -1, 1]


@pytest.mark.parametrize("budget", [3.25, 3.5, 3.999, 4])
def test_the_price_that_matches_a_budget(budget):
    model = kn.BudgetSVC(LINEAR, budget).fit(*ALTERNATING)
    assert_allclose([model.C_, *model.alpha_], (4 - budget) / 4, rtol=1e-6)
    w = (4 - budget) / 2
    assert model.function_([[1]]) == pytest.approx(w)
    assert model.intercept_interval_ == pytest.approx([2 * w - 1, 1 - 2 * w])
    assert model.certificate_.proves(1e-9)


def test_the_ends_of_the_range_of_budgets():
    least = kn.BudgetSVC(LINEAR, 3).fit(*ALTERNATING)
    assert least.C_ >= 1 / 4 - 1e-9
    assert least.decision_function([[0], [1]]) == pytest.approx([0, 1 / 2])
    for budget in (0, 1e-4, 2.999):
        with pytest.raises(ValueError, match="infeasible.*at least 3 "):
            kn.BudgetSVC(LINEAR, budget).fit(*ALTERNATING)
    hard = kn.BudgetSVC(LINEAR, 0).fit(column(0, 1, 3), [0, 0, 1])
    assert hard.decision_function([[0], [1]]) == pytest.approx([-2, -1])
    lavish = kn.BudgetSVC(LINEAR, np.inf).fit(column(0, 1, 3), [0, 0, 1])
    assert lavish.C_ == 0 and lavish.decision_function([[9]]) == -1


@settings(max_examples=15)
@given(st.integers(0, 1000), st.floats(-2, 2), st.sampled_from([LINEAR, kn.Gaussian()]))
def test_a_budget_of_what_a_price_spends_gives_the_same_function(seed, log_C, kernel):
    X, y = datasets.mixture(30, seed)
    weights = np.arange(30) % 3 + 0.5
    priced = kn.SVC(kernel, 10**log_C).fit(X, y, weights)
    budgeted = kn.BudgetSVC(kernel, weights @ priced.slack_).fit(X, y, weights)
    assert_allclose(budgeted.function_(X), priced.function_(X), atol=1e-5)


def test_the_budget_that_an_error_suggests_works():
    X, y = datasets.mixture(60)
    with pytest.raises(ValueError, match="at least") as error:
        kn.BudgetSVC(LINEAR, 1).fit(X, y)
    enough = float(str(error.value).split("at least ")[1].split()[0])
    assert kn.BudgetSVC(LINEAR, enough).fit(X, y).slack_.sum() == pytest.approx(enough)
    with pytest.raises(ValueError, match="infeasible"):
        kn.BudgetSVC(LINEAR, 0.998 * enough).fit(X, y)


def test_a_budget_out_of_float64s_reach_is_not_called_infeasible():
    X, y = column(0, 1, 3, 4), [0, 0, 1, 1]
    assert kn.BudgetSVC(LINEAR, 0.5).fit(X, y).slack_.sum() == pytest.approx(0.5)
    with pytest.raises(ValueError, match="may be feasible.*standardise"):
        kn.BudgetSVC(LINEAR, 0.5).fit(1e6 + X, y)


def test_smo_out_of_steps_does_not_deny_a_narrow_margin():
    X, y = load_breast_cancer(return_X_y=True)
    assert kn.SVC(LINEAR, np.inf).fit(scale(X), y).score(scale(X), y) == 1
    with pytest.raises(ValueError, match="ran out of steps.*interior_point"):
        kn.SVC(LINEAR, np.inf, solver="smo").fit(scale(X), y)


@pytest.mark.parametrize(("unit", "C"), [(1e-9, 1), (1, 1e-20)])
def test_scores_too_faint_to_place_the_intercept_get_a_warning(unit, C):
    with pytest.warns(ConvergenceWarning, match="lost in round-off"):
        kn.SVC(LINEAR, C).fit(unit * column(0, 1, 3, 4), [0, 0, 1, 1])
