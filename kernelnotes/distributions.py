"""Permutation tests: do two samples differ, and do two quantities depend?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelnotes._inputs import (
    Array,
    Table,
    as_random,
    as_table,
    holds_objects,
    require_count,
    require_same_columns,
    stack_rows,
)
from kernelnotes.expansion import Expansion
from kernelnotes.kernels import Kernel
from kernelnotes.kernels.algebra import require_kernel
from kernelnotes.kernels.tiles import cut
from kernelnotes.memory import require_memory
from kernelnotes.models.base import checked_gram, default_kernel
from kernelnotes.models.pca import centre_in_place

__all__ = ["PermutationResult", "hsic_test", "mmd_test"]


@dataclass(frozen=True, eq=False, repr=False)
class PermutationResult:
    """What `mmd_test` and `hsic_test` return.

    Attributes
    ----------
    statistic : float
        Its value on the data as given.
    pvalue : float
        The share of all the values, that one included, which are at least as great.
    null_distribution : ndarray of shape (n_permutations,)
        Its values on the shuffled data.
    witness : Expansion or None
        For `mmd_test`, the mean of k(x, ·) over X less that over Y. Like any
        expansion it takes rows, so write a flat list of numbers as ``x[:, None]``.
    """

    statistic: float
    pvalue: float
    null_distribution: Array
    witness: Expansion | None = None

    def __repr__(self) -> str:
        return f"statistic {self.statistic:.4g}, p-value {self.pvalue:.4g}"


def mmd_test(
    X: Table,
    Y: Table,
    kernel: Kernel | None = None,
    n_permutations: int = 999,
    random_state: Any = None,
) -> PermutationResult:
    """Test whether the rows of X and those of Y come from one distribution.

    The statistic is the unbiased estimate of MMD², which can be negative. All rows
    must be independent of each other.

    Parameters
    ----------
    X, Y : arrays, DataFrames, or flat lists of numbers or strings
        The two samples, of at least two rows each. With `Precomputed`, they are the
        upper and the lower rows of the pooled Gram matrix.
    kernel : Kernel or None
        None is the Gaussian whose 2σ² is the total variance of the pooled rows.
    n_permutations : int
        The number of shuffles. The p-value is at least 1 / (n_permutations + 1).
    random_state : int, generator or None
        The source of the shuffles.

    Examples
    --------
    >>> import kernelnotes as kn
    >>> round(mmd_test([0, 2], [4, 6], kn.Linear()).statistic, 9)
    14.0
    """
    X, Y, rng = as_sample(X), as_sample(Y), as_random(random_state)
    require_same_columns(X, Y)
    require_permutations(n_permutations)
    pooled, first = stack_rows(X, Y), np.repeat([1.0, 0.0], [len(X), len(Y)])
    kernel, K, size = centred_gram(kernel, pooled, copies=3)
    np.fill_diagonal(K, 0)  # No point is compared with itself.

    null = np.empty(n_permutations)
    for part in cut(n_permutations, 100):
        null[part] = mmd2(K, np.array([rng.permutation(first) for _ in null[part]]))
    statistic = mmd2(K, first[None]).item()
    witness = Expansion(kernel, pooled, first / len(X) - (1 - first) / len(Y))
    return PermutationResult(statistic, p_value(statistic, null, size), null, witness)


def mmd2(K: Array, first: Array) -> Array:
    """The mean of k within X, plus that within Y, less twice that between them.

    K has a zero diagonal. Each row of ``first`` marks with ones the points of one X.
    """
    m, n = first[0].sum(), (1 - first[0]).sum()
    to_first = first @ K
    xx, xy = (to_first * first).sum(axis=1), (to_first * (1 - first)).sum(axis=1)
    yy = K.sum() - xx - 2 * xy
    return xx / (m * (m - 1)) + yy / (n * (n - 1)) - 2 * xy / (m * n)


def hsic_test(
    X: Table,
    Y: Table,
    kernel: Kernel | None = None,
    n_permutations: int = 999,
    random_state: Any = None,
    *,
    kernel_y: Kernel | None = None,
) -> PermutationResult:
    """Test whether row i of X is independent of row i of Y.

    The statistic is Σᵢⱼ (HKH)ᵢⱼ (HLH)ᵢⱼ / N², for the Gram matrices K of X and L of Y.
    Different pairs must be independent of each other, which time series are not.

    Parameters
    ----------
    X, Y : arrays, DataFrames, or flat lists of numbers or strings
        The two halves of N pairs, matched by position.
    kernel : Kernel or None
        None gives each half the Gaussian whose 2σ² is that half's total variance.
    n_permutations, random_state
        As in `mmd_test`.
    kernel_y : Kernel or None
        The kernel for Y, if it differs from ``kernel``.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 50)
    >>> hsic_test(x, x**2, n_permutations=99, random_state=0).pvalue
    0.01
    """
    X, Y, rng = as_sample(X), as_sample(Y), as_random(random_state)
    if len(X) != len(Y):
        raise ValueError(f"X has {len(X)} rows and Y has {len(Y)}: they must pair up.")
    require_permutations(n_permutations)
    _, K, size_x = centred_gram(kernel, X, copies=4)
    _, L, size_y = centred_gram(kernel if kernel_y is None else kernel_y, Y, copies=4)
    statistic = hsic(K, L, np.arange(len(X)))
    orders = (rng.permutation(len(X)) for _ in range(n_permutations))
    null = np.array([hsic(K, L, order) for order in orders])
    size = size_x * L.diagonal().mean() + size_y * K.diagonal().mean()
    return PermutationResult(statistic, p_value(statistic, null, size), null)


def hsic(K: Array, L: Array, order: Any) -> float:
    """The mean of Kᵢⱼ Lᵢⱼ for centred Gram matrices, with the y in the given order."""
    return float(np.vdot(K, L[order].take(order, axis=1))) / K.size


def p_value(statistic: float, null: Array, size: float) -> float:
    """A shuffle that ties with the data counts against them, round-off or not."""
    as_great = np.count_nonzero(null >= statistic - 1e-14 * size)
    return float((1 + as_great) / (1 + len(null)))


def centred_gram(
    kernel: Kernel | None, X: Table, copies: int
) -> tuple[Kernel, Array, float]:
    """The kernel, HKH, and the size of K. Neither statistic changes with centring."""
    require_memory(copies * len(X) ** 2, f"A test on {len(X):,} rows")
    kernel = default_kernel(X, np.ones(len(X))) if kernel is None else kernel
    require_kernel(kernel)
    K = checked_gram(kernel, kernel._read(X))
    size = float(K.diagonal().max())
    centre_in_place(K)
    return kernel, K, size


def as_sample(X: Table) -> Table:
    """A sample has two rows or more, so a flat list of numbers can only be a column."""
    text = isinstance(X, list | tuple) and any(isinstance(x, str) for x in X)
    if not text and np.ndim(X) == 1 and not holds_objects(X):
        X = np.asarray(X)[:, None]
    if len(table := as_table(X)) < 2:
        raise ValueError("A sample needs at least two rows.")
    return table


def require_permutations(n: int) -> None:
    require_count("n_permutations", n)
    require_memory(2 * n, "The null distribution", "Lower n_permutations")
