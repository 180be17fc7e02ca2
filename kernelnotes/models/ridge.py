"""Kernel ridge regression, with λ given or chosen by leave-one-out."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_scalar

from kernelnotes._numbers import Array, Mask
from kernelnotes._warnings import warn
from kernelnotes.defaults.widths import best_width
from kernelnotes.gram.checks import (
    check_scales,
    checked_gram,
    require_gram_memory,
    rows_in_use,
)
from kernelnotes.gram.resolution import linear_rank
from kernelnotes.gram.weighted import WeightedGram
from kernelnotes.inputs.arrays import as_targets, as_weights
from kernelnotes.inputs.parameters import (
    require_non_negative,
    require_positive,
    require_positive_number,
)
from kernelnotes.inputs.tables import Table
from kernelnotes.kept import for_every_row
from kernelnotes.kernels import Kernel
from kernelnotes.memory import fits_in_memory
from kernelnotes.models.base import KernelModel
from kernelnotes.models.centers import expansion_on
from kernelnotes.models.leave_one_out import LeaveOneOut, left_out_together
from kernelnotes.models.progress import progress_line
from kernelnotes.solvers.conjugate_gradients import (
    RidgeSolution,
    require_size_for_cg,
    solve_by_cg,
)
from kernelnotes.solvers.ridge import apply_weights, solve_ridge, unpenalised_part
from kernelnotes.validation.copies import DistinctRows

DEFAULT_RESIDUAL = 1e-4


class BaseRidge(MultiOutputMixin, RegressorMixin, KernelModel):
    """What ridge regression keeps and predicts, however its λ was chosen."""

    fit_intercept: bool

    def predict(self, X: Table) -> Array:
        """f(x) = Σᵢ cᵢ k(xᵢ, x) + b at each row of X."""
        return self._score(X)

    def _read(self, X: Table, y: Any, sample_weight: Any) -> tuple[Array, Array]:
        check_scalar(self.fit_intercept, "fit_intercept", (bool, np.bool_))
        return as_targets(y, X), as_weights(sample_weight, X.shape[0])

    def _keep_fit(
        self, kernel: Kernel, X: Table, used: Mask, c: Array, b: Array
    ) -> None:
        h = expansion_on(kernel, X, used, c)
        self._keep(X, h, b if c.ndim == 2 else float(b[0]))
        self.dual_coef_ = for_every_row(c, used)


@dataclass(eq=False, repr=False)
class KernelRidge(BaseRidge):
    """Minimise ½ Σᵢ (yᵢ − f(xᵢ))² + (λ/2) ‖h‖² over f = h + b.

    The solution is h = Σᵢ cᵢ k(xᵢ, ·), where (K + λI) c + b1 = y and Σᵢ cᵢ = 0.
    Without an intercept, b = 0 and (K + λI) c = y.

    If round-off in K could move the predictions by over 0.5% of the targets' spread,
    the fit is refused. With λ below 0.001 you get a ``LinAlgWarning`` instead. With λ
    near 0, a feature 10⁷ times smaller than the largest may be dropped.

    If the Gram matrix is too large for the memory limit, the same system is solved by
    preconditioned conjugate gradients, for up to 200,000 rows. That needs λ > 0, and a
    kernel that is one of the package's formulas or is declared
    ``positive_semidefinite``. Ctrl-C stops the fit, and leaves the model as it was.

    Parameters
    ----------
    kernel : Kernel or None
        None is the default kernel: a Gaussian with a width for each column, in
        proportion to that column's spread. So the units of the columns do not matter.
        A few outliers do not count towards the spread. Columns that plainly share one
        scale, such as pixels or word counts, share one width.
    lam : float
        λ ≥ 0. Zero gives the least-squares fit of least ‖h‖, even if K is singular.
    fit_intercept : bool
        Whether there is a b. It is never penalised.
    solver : "auto", "cholesky" or "cg"
        "cholesky" stores the Gram matrix, and "cg" (conjugate gradients) does not.
        "auto" is "cholesky" if that fits in memory: up to 11,585 rows by default.
    tol : float or None
        For "cg", the relative residual at which to stop. None is 1e-4. Below 10,000
        rows, where steps are cheap, None goes on to 1e-10 if round-off allows.
    verbose : bool or None
        For "cg", whether to show the progress. None shows it after 20 seconds.

    Attributes
    ----------
    kernel_ : Kernel
        The kernel used.
    function_ : Expansion
        The function h.
    dual_coef_ : ndarray, shaped like y
        The coefficients c, one for each training row. For λ below 1e-8 times the
        largest k(xᵢ, xᵢ), c may omit a part with Kc = 0, which changes no prediction.
    intercept_ : float, or one for each target
        The intercept b.
    n_iter_ : int
        The steps of conjugate gradients. It is 0 after "cholesky".
    certificate_ : RidgeCertificate or None
        After "cg", how near the fit is to the exact solution. Its attributes are
        ``relative_residual``, the duality ``gap``, and ``relative_gap``.

    Examples
    --------
    >>> import kernelnotes as kn
    >>> model = kn.KernelRidge(kn.Polynomial(degree=2), lam=1.0, fit_intercept=False)
    >>> model.fit([[-1], [0], [1]], [1, 0, 2]).predict([[2]])
    array([4.175])
    """

    kernel: Kernel | None = None
    lam: float = 1.0
    fit_intercept: bool = True
    solver: str = "auto"
    tol: float | None = None
    verbose: bool | None = None

    def fit(
        self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to the rows of X. The targets y have shape (N,) or (N, m).

        A weight counts its row that many times, so zero leaves it out.
        """
        X = self._table(X)
        targets, weights = self._read(X, y, sample_weight)
        require_non_negative("lam", self.lam)
        kernel, used = self._choose_kernel(X, weights), weights > 0
        root = np.sqrt(weights[used])[:, None]
        Y = root * targets[used].reshape(len(root), -1)
        T = root[:, : int(self.fit_intercept)]

        is_iterative = self._uses_cg(kernel, *Y.shape)
        inputs = rows_in_use(kernel.read_inputs(X), used)
        check_scales(kernel, X, inputs, lam=self.lam / weights.max())
        if is_iterative:
            solution = self._solve_by_cg(WeightedGram(kernel, inputs, root), Y, T)
        else:
            K = checked_gram(kernel, inputs)
            apply_weights(K, weights[used])
            rank = linear_rank(kernel, X, inputs, self.fit_intercept)
            C = solve_ridge(K, Y, float(self.lam), T, rank)
            solution = RidgeSolution(C, unpenalised_part(K, Y, C, T))

        c = (root * solution.C).reshape(targets[used].shape)
        self._keep_fit(kernel, X, used, c, solution.B.sum(axis=0))
        self.n_iter_, self.certificate_ = solution.n_iter, solution.certificate
        return self

    def _uses_cg(self, kernel: Kernel, N: int, n_targets: int) -> bool:
        """Choose the solver, and refuse at once a job that it cannot do."""
        if self.solver not in ("auto", "cholesky", "cg"):
            raise ValueError(
                f"solver must be 'auto', 'cholesky' or 'cg'; got {self.solver!r}."
            )
        if self.tol is not None:
            require_positive_number("tol", self.tol)
        is_possible = self.lam > 0 and kernel.positive_semidefinite
        if self.solver == "cg" and not is_possible:
            raise ValueError(
                "solver='cg' needs lam > 0, and a kernel that is known to be positive "
                f"semidefinite; got lam={self.lam} and {kernel!r:.80}."
            )
        is_needed = self.solver == "auto" and not fits_in_memory(4 * N**2)
        if self.solver == "cg" or (is_needed and is_possible):
            require_size_for_cg(N, n_targets)
            return True
        require_gram_memory(N, copies=4)
        return False

    def _solve_by_cg(self, K: WeightedGram, Y: Array, T: Array) -> RidgeSolution:
        tol = self.tol or DEFAULT_RESIDUAL
        goal = 1e-10 if self.tol is None and len(K) < 10_000 else tol
        with progress_line(self.verbose) as show:
            solution = solve_by_cg(K, Y, float(self.lam), T, goal, show)
        assert solution.certificate
        residual = solution.certificate.relative_residual
        message = (
            f"Conjugate gradients stopped at a relative residual of {residual:.1e}, "
            f"above tol={tol:g}. Raise lam, or centre and scale the inputs."
        )
        if not residual <= max(tol, 0.005):
            raise ValueError(message)
        if residual > tol:
            warn(message, ConvergenceWarning)
        return solution

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A model that an older release fitted was solved directly."""
        direct = {"n_iter_": 0, "certificate_": None} if "function_" in state else {}
        super().__setstate__(direct | state)


@dataclass(eq=False, repr=False)
class KernelRidgeCV(BaseRidge):
    """`KernelRidge`, with the λ of least leave-one-out error.

    The errors are exact, and one eigendecomposition gives them for every λ.

    A row is left out with all its weight, and together with its copies: the rows that
    have the same inputs and the same target. Otherwise a copy would give the answer
    away. Several targets share one λ.

    Parameters
    ----------
    kernel : Kernel or None
        None is the default kernel of `KernelRidge`, with all its widths multiplied by
        the power of 2 that has the least error. That takes four to ten fits.
    lams : positive floats, or None
        The candidates. None takes three values a decade, from 10 times the trace of
        the (centred) Gram matrix down to 1e-9 times it or to 0.001, whichever is
        less, as far as float64 can resolve. Several targets then count equally,
        whatever their units.
    fit_intercept : bool
        As in `KernelRidge`.

    Attributes
    ----------
    lam_ : float
        The chosen λ. The other attributes of `KernelRidge` describe its fit.
    lams_ : ndarray
        The candidates.
    loo_mse_ : ndarray
        The (weighted) mean squared leave-one-out error of each candidate, for the
        kernel ``kernel_``.

    Examples
    --------
    >>> import numpy as np, kernelnotes as kn
    >>> X = np.arange(20.0)[:, None]
    >>> zigzag = (-1.0) ** np.arange(20)  # Neighbours mislead, so shrink hard.
    >>> kn.KernelRidgeCV(kn.Gaussian(1.0), lams=[0.1, 1, 10]).fit(X, zigzag).lam_
    10.0
    """

    kernel: Kernel | None = None
    lams: ArrayLike | None = None
    fit_intercept: bool = True

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Choose, and fit to all the rows of X. y has shape (N,) or (N, m).

        A weight counts its row that many times, so zero leaves it out. ``groups`` names
        a group for each row, such as a patient. Each group is then left out whole.
        """
        X = self._table(X)
        targets, weights = self._read(X, y, sample_weight)
        if self.lams is not None:
            require_positive("lams", self.lams)
        kernel, used = self._choose_kernel(X, weights), weights > 0
        require_gram_memory(int(used.sum()), copies=4)
        inputs = kernel.read_inputs(X)
        distinct = DistinctRows.of(kernel, X, targets, weights)
        inputs = rows_in_use(inputs, np.isin(np.arange(len(used)), distinct.rows))
        search = LeaveOneOut(
            targets[distinct.rows].reshape(len(inputs), -1),
            distinct.weights,
            left_out_together(distinct, groups, used),
            self.lams,
            self.fit_intercept,
            linear_rank(kernel, X, inputs, self.fit_intercept),
        )
        if self.kernel is None:
            kernel, best = best_width(kernel, inputs, lambda k: search(k, inputs))
        else:
            check_scales(kernel, X, inputs)
            best = search(kernel, inputs)

        # The copies of a row share its coefficient, each in proportion to its weight.
        share = weights[used] / distinct.weights[distinct.which]
        c = (share[:, None] * best.C[distinct.which]).reshape(targets[used].shape)
        self._keep_fit(kernel, X, used, c, best.b)
        self.lam_, self.lams_, self.loo_mse_ = best.lam, best.lams, best.errors
        return self
