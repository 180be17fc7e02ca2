"""Gaussian process regression: ridge regression with error bars."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_scalar

from kernelnotes._inputs import (
    Array,
    Table,
    as_table,
    as_targets,
    as_weights,
    require_non_negative,
    require_whole,
)
from kernelnotes.expansion import Expansion
from kernelnotes.kernels import Kernel
from kernelnotes.kernels.algebra import is_precomputed, require_kernel
from kernelnotes.memory import require_memory, row_blocks
from kernelnotes.models.base import KernelModel, training_gram
from kernelnotes.models.evidence import Evidence, free_parameters, maximise
from kernelnotes.solvers.posterior import condition, square_root


class GaussianProcess(MultiOutputMixin, RegressorMixin, KernelModel):
    """yᵢ = f(xᵢ) + noise, where f is Gaussian with mean 0 and covariance k(x, z).

    With G = (K + λI)⁻¹ and λ the noise variance, the posterior of f has the mean
    k(x)ᵀGy and the covariance k(x, z) − k(x)ᵀG k(z).

    Parameters
    ----------
    kernel : Kernel or None
        The prior covariance. Its size matters: k(x, x) is the prior variance of f(x).
        None is the Gaussian whose 2σ² is the total variance of the training inputs.
        With ``optimize`` it gets a weight, which starts at the targets' mean square,
        and a fitted noise starts at a tenth of that.
    noise : float
        The variance λ ≥ 0 of the noise, not its standard deviation. Zero is the limit
        of little noise: targets that no f fits exactly get the least-squares fit.
    fit_intercept : bool
        Whether to add to f an unknown constant, of which nothing is assumed. The
        error bars then include the doubt about it, and the marginal likelihood is that
        of the targets' N − 1 orthonormal contrasts.
    optimize : bool, or list of names
        Whether to climb the marginal likelihood from the values given. True fits the
        noise and every ``sigma``, ``period``, ``weight``, ``value`` and ``offset`` that
        is not zero. A list, such as ``["noise", "kernel__k2__weight"]``, fits only
        those, and may name any positive parameter of a kernel of your own.
    restarts : int
        With ``optimize``, how many more climbs to make, from seeded random multiples
        of those values.

    Attributes
    ----------
    kernel_ : Kernel
        The kernel used, with any fitted parameters.
    noise_ : float
        The noise variance used.
    function_ : Expansion
        The posterior mean, less the intercept.
    dual_coef_ : ndarray, shaped like y
        Its coefficients c.
    intercept_ : float, or one for each target
        Zero without ``fit_intercept``.
    log_marginal_likelihood_ : float
        ln p(y), summed over the targets if there are several.

    Examples
    --------
    >>> import kernelnotes as kn
    >>> model = GaussianProcess(kn.Polynomial(degree=2), noise=1.0)
    >>> model = model.fit([[-1], [0], [1]], [1, 0, 2])
    >>> mean, std = model.predict([[2]], return_std=True)
    >>> mean, std**2
    (array([4.175]), array([7.975]))
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        noise: float = 1.0,
        *,
        fit_intercept: bool = False,
        optimize: bool | Sequence[str] = False,
        restarts: int = 0,
    ) -> None:
        self.kernel = kernel
        self.noise = noise
        self.fit_intercept = fit_intercept
        self.optimize = optimize
        self.restarts = restarts

    def fit(
        self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Condition on the targets y, of shape (N,) or (N, m), at the rows of X.

        A weight divides its row's noise variance. That gives the same posterior as
        repeating the row, though not the same likelihood. Zero leaves the row out.
        """
        X = as_table(X)
        targets, weights = as_targets(y, X), as_weights(sample_weight, len(X))
        require_non_negative("noise", self.noise)
        require_whole("restarts", self.restarts)
        check_scalar(self.fit_intercept, "fit_intercept", (bool, np.bool_))
        used = weights > 0
        Y = targets[used].reshape(used.sum(), -1)
        kernel, noise = self._choose_prior(X, Y, weights)
        K = training_gram(kernel, X, used, copies=4)
        posterior = condition(K, Y, noise, weights[used], self.fit_intercept)

        c = np.zeros_like(targets)
        c[used] = posterior.C.reshape(targets[used].shape)
        b = posterior.b if c.ndim == 2 else posterior.b.item()
        self._keep(X, Expansion(kernel, X, c), b)
        self._posterior, self._used = posterior, used
        self.noise_, self.dual_coef_ = noise, self.function_.coefficients
        self.log_marginal_likelihood_ = posterior.log_likelihood
        return self

    def predict(
        self, X: Table, return_std: bool = False, return_cov: bool = False
    ) -> Any:
        """The posterior mean, alone or with the standard deviations or covariance of f.

        These leave out the noise: a new measurement has the variance
        ``std**2 + noise_``. The standard deviations are shaped like the mean, and
        several targets share one covariance matrix.
        """
        if return_std and return_cov:
            raise ValueError("Ask for return_std or return_cov, not both.")
        mean = self._score(X)
        if return_std:
            return mean, (np.zeros_like(mean).T + self._std(as_table(X))).T
        if return_cov:
            root = square_root(self._covariance(as_table(X)))
            return mean, root @ root.T  # So that no variance is negative.
        return mean

    def sample_prior(
        self, X: Table, n_samples: int = 1, random_state: Any = None
    ) -> Array:
        """Draws with mean 0 and covariance k at the rows of X, a column for each.

        This needs no fit. After one, it uses ``kernel_``.
        """
        kernel: Any = getattr(self, "kernel_", self.kernel)
        if kernel is None:
            raise ValueError("Before a fit, sample_prior needs a kernel, not None.")
        require_kernel(kernel)
        X = as_table(X)
        K = training_gram(kernel, X, copies=4)
        return draw(np.zeros(len(X)), K, n_samples, random_state)

    def sample_posterior(
        self, X: Table, n_samples: int = 1, random_state: Any = None
    ) -> Array:
        """Draws of f from the posterior, without noise. The last axis lists them."""
        mean = self._score(X)
        return draw(mean, self._covariance(as_table(X)), n_samples, random_state)

    def _choose_prior(self, X: Table, Y: Array, weights: Array) -> tuple[Kernel, float]:
        kernel, noise = self._choose_kernel(X, weights), float(self.noise)
        if self.kernel is None and self.optimize:
            size = float(np.mean((Y - self.fit_intercept * Y.mean(axis=0)) ** 2)) or 1.0
            kernel = kernel * size
            if "noise" in free_parameters(kernel, noise, self.optimize):
                noise = size / 10
        if not (start := free_parameters(kernel, noise, self.optimize)):
            return kernel, noise
        training_gram(kernel, X, weights > 0, copies=4)  # Refuse before the climb.
        evidence = Evidence(kernel, noise, start, X, Y, weights, self.fit_intercept)
        return maximise(evidence, self.restarts)

    def _inputs(self, X: Table) -> tuple[Any, Any]:
        """The new points and the training points in use, as the kernel reads them."""
        if is_precomputed(self.kernel_):
            raise ValueError(
                "Error bars and posterior samples need k(x, x) at the new points, "
                "which a precomputed kernel does not have."
            )
        inputs, centers = self.kernel_._read_both(X, self.function_.centers)
        return inputs, centers[self._used]

    def _std(self, X: Table) -> Array:
        inputs, centers = self._inputs(X)
        variance = self.kernel_._diagonal(inputs)
        for rows in row_blocks(len(inputs), len(centers)):
            cross = self.kernel_._block(inputs[rows], centers)
            variance[rows] = self._posterior.variance(variance[rows], cross)
        return np.sqrt(variance)

    def _covariance(self, X: Table) -> Array:
        inputs, centers = self._inputs(X)
        entries = len(X) * (4 * len(X) + 3 * len(centers))
        require_memory(entries, f"The covariance of {len(X):,} points")
        prior = training_gram(self.kernel_, X, copies=4)
        return self._posterior.covariance(prior, self.kernel_._gram(inputs, centers))


def draw(mean: Array, covariance: Array, n_samples: int, random_state: Any) -> Array:
    """If z has independent standard entries, Rz has the covariance RRᵀ."""
    require_whole("n_samples", n_samples)
    require_memory(3 * mean.size * n_samples, "The samples", "Ask for fewer")
    z = np.random.default_rng(random_state).standard_normal((*mean.shape, n_samples))
    return mean[..., None] + np.tensordot(square_root(covariance), z, axes=1)
