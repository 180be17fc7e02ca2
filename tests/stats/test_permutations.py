from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import kernelnotes as kn

K = kn.Gaussian(1.3)
each_test = pytest.mark.parametrize("test", [kn.mmd_test, kn.hsic_test])


def points(seed, n, d=2):
    return np.random.default_rng(seed).standard_normal((n, d))


def naive_mmd(X, Y):
    within = [np.mean([K([a], [b]) for a, b in combinations(Z, 2)]) for Z in (X, Y)]
    return sum(within) - 2 * K(X, Y).mean()


@given(st.integers(0, 1000), st.integers(2, 6), st.integers(2, 6))
def test_the_statistics_are_their_formulas(seed, m, n):
    X, Y = points(seed, m), points(seed + 1, n)
    result = kn.mmd_test(X, Y, K, 3)
    assert result.statistic == pytest.approx(naive_mmd(X, Y))
    assert_allclose(result.witness(X), K(X).mean(axis=1) - K(X, Y).mean(axis=1))
    Y, H = points(seed + 1, m, d=3), np.eye(m) - 1 / m
    result = kn.hsic_test(X, Y, K, 3, kernel_y=kn.Linear())
    assert result.statistic == pytest.approx(np.trace(K(X) @ H @ Y @ Y.T @ H) / m**2)


def test_p_values_approach_those_of_all_permutations():
    Z = points(0, 6)
    splits = [np.isin(range(6), first) for first in combinations(range(6), 3)]
    values = np.array([naive_mmd(Z[first], Z[~first]) for first in splits])
    exact = np.mean(values >= values[0] - 1e-12)
    assert kn.mmd_test(Z[:3], Z[3:], K, 9999, 0).pvalue == pytest.approx(
        exact, abs=0.02
    )
    x, y = Z[:5].T
    sizes = np.array([abs(np.cov(x, order)[0, 1]) for order in permutations(y)])
    exact = np.mean(sizes >= sizes[0])
    assert kn.hsic_test(x, y, kn.Linear(), 9999, 0).pvalue == pytest.approx(
        exact, abs=0.02
    )


@each_test
@pytest.mark.parametrize("digits", [9, 0])
def test_the_level_holds_with_and_without_ties(test, digits):
    rng = np.random.default_rng(0)
    draws = rng.normal(size=(400, 2, 12)).round(digits)
    rate = np.mean([test(x, y, None, 19, rng).pvalue <= 0.1 for x, y in draws])
    assert 0.1 * bool(digits) - 0.045 < rate < 0.145  # Three standard errors.


def test_differences_that_means_and_correlation_miss_are_found():
    x, z = points(0, 200).T
    assert kn.mmd_test(x, 2.5 * z, None, 99, 0).pvalue == 0.01
    assert kn.hsic_test(x, abs(x) + z / 4, None, 99, 0).pvalue == 0.01


@each_test
def test_samples_as_they_come(test):
    X, Y = (np.round(8 * points(seed, 20, d=1)) for seed in (0, 1))
    expected = test(X, Y, random_state=0)
    forms = [np.ravel, pd.DataFrame, lambda A: pd.Series(A[:, 0], range(20, 0, -1))]
    forms += [
        lambda A: A.astype(int).tolist(),
        lambda A: A + 1.7e9,
        lambda A: A * 1e-90,
    ]
    for form in forms:
        result = test(form(X), form(Y), random_state=0)
        assert result.statistic == pytest.approx(expected.statistic)
        assert result.pvalue == expected.pvalue


@each_test
def test_constant_data_are_no_evidence(test):
    assert test([0.1] * 7, [0.1] * 7).pvalue == 1
    assert test([0.1] * 7, [0.1] * 7, kn.Polynomial(3)).pvalue == 1


def test_strings_and_precomputed_matrices():
    X, Y, k = ["abab", "bab", "aba"], ["cd", "dcd", "cdab"], kn.Spectrum(2)
    pooled, given = k(X + Y), kn.Precomputed()
    assert kn.mmd_test(X, Y, k).statistic == pytest.approx(
        kn.mmd_test(pooled[:3], pooled[3:], given).statistic
    )
    assert kn.hsic_test(X, Y, k).statistic == kn.hsic_test(k(X), k(Y), given).statistic


@each_test
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": [1.0]}, "at least two rows"),
        ({"X": [1, np.nan, 2]}, "NaN"),
        ({"X": np.ones((4, 2))}, "same number of columns|must pair up"),
        ({"n_permutations": 0}, "n_permutations must"),
        ({"n_permutations": 10**12}, "Lower n_permutations"),
        ({"X": np.ones(10**5), "Y": np.ones(10**5)}, "GiB of memory"),
        ({"kernel": kn.FromFunction(lambda x, z: abs(x - z))}, "Not a kernel"),
    ],
)
def test_bad_input_names_its_cause(test, change, cause):
    with pytest.raises(ValueError, match=cause):
        test(**({"X": [0, 1, 2], "Y": [3, 5, 4]} | change))


def test_a_narrow_kernel_is_not_drowned_by_its_diagonal():
    X, Y, k = points(0, 50, 100), points(1, 50, 100), kn.Gaussian(1)
    with pytest.warns(kn.ScaleWarning, match="almost the identity"):
        result = kn.mmd_test(X, Y + 3, k, random_state=0)
        dependent = kn.hsic_test(X, X + Y / 10, kn.Gaussian(1.5), random_state=0)
    within = [k(Z)[~np.eye(50, dtype=bool)].mean() for Z in (X, Y)]
    assert result.statistic == pytest.approx(sum(within), rel=1e-9, abs=0)
    assert result.pvalue == 0.001 and dependent.pvalue < 0.01


@each_test
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kernel", [kn.Linear(), 2 * kn.Linear().on(0) + kn.Linear()])
def test_a_linear_kernel_far_from_the_origin(test, kernel):
    x, z = np.round(points(0, 50).T * 1024) / 1024
    far = test(1.7e9 + x, 1.7e9 + x + z + 5, kernel, random_state=0)
    assert far.statistic == pytest.approx(test(x, x + z + 5, kernel).statistic)
    assert far.pvalue == 0.001


@each_test
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_ties_that_only_round_off_makes_are_reported(test, degree):
    x = 1.7e9 + points(0, 50, 1)
    with pytest.raises(ValueError, match="Centre and scale"):
        test(x, x + 5, kn.Polynomial(degree))
    # The formula of a user's function is unknown, so only its results can be judged.
    opaque = kn.FromFunction(kn.Polynomial(degree).formula, vectorized=True)
    with pytest.warns(kn.ScaleWarning, match="Every shuffle ties"):
        test(x, x + 5, opaque)


def test_strips_give_what_a_stored_matrix_gives(memory_limit):
    X, Y = points(0, 600), points(1, 600) + 0.1
    stored = kn.mmd_test(X, Y, K, 99, 0), kn.hsic_test(X, Y, K, 999, 0)
    memory_limit(0.005)
    mmd, hsic = kn.mmd_test(X, Y, K, 99, 0), kn.hsic_test(X, Y, K, 999, 0)
    assert_allclose(mmd.null_distribution, stored[0].null_distribution, atol=1e-14)
    assert_allclose([mmd.statistic, hsic.statistic], [r.statistic for r in stored])
    assert hsic.pvalue == pytest.approx(stored[1].pvalue, abs=0.07)  # Other shuffles.
    for moment in (np.mean, np.std):
        expected = moment(stored[1].null_distribution)
        assert moment(hsic.null_distribution) == pytest.approx(expected, rel=0.1)


def test_the_level_holds_on_features(monkeypatch):
    monkeypatch.setattr(kn.stats.hsic, "MAX_STORED_ROWS", 10)
    monkeypatch.setattr(kn.stats.centred_gram, "CENTRES", 8)
    rng = np.random.default_rng(0)
    draws = rng.normal(size=(400, 2, 40))
    rate = np.mean([kn.hsic_test(x, y, None, 19, rng).pvalue <= 0.1 for x, y in draws])
    assert 0.055 < rate < 0.145  # Three standard errors.


def test_features_that_miss_much_of_the_kernel_are_reported(memory_limit):
    memory_limit(0.005)
    with pytest.warns(kn.ScaleWarning, match="may miss a dependence"):
        kn.hsic_test(points(0, 600, 300), points(1, 600), n_permutations=9)


@pytest.mark.filterwarnings("error")
def test_twenty_thousand_rows(memory_limit):
    memory_limit(0.25)  # One Gram matrix would fill 3 GiB.
    x, z = points(0, 20_000).T
    assert kn.mmd_test(x[:10_000], 1.2 * z[:10_000], None, 19, 0).pvalue == 0.05
    assert kn.hsic_test(x, x**2 + 5 * z, None, 19, 0).pvalue == 0.05
