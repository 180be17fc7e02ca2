"""Choose a kernel's parameters, and the noise, by the marginal likelihood."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from kernelnotes._inputs import Array, Table
from kernelnotes.kernels import Kernel, Sum
from kernelnotes.solvers.posterior import by_cholesky
from kernelnotes.solvers.ridge import weigh
from kernelnotes.threads import one_thread_if_small

SCALES = ("noise", "sigma", "period", "weight", "value", "offset")
JITTER = 3e-12  # Times the trace of K: the least noise that float64 can resolve.
STEP = 1e-5  # In a logarithm: truncation and round-off are then about equal.
REACH = 60  # No parameter moves by a factor of more than exp(REACH).


def free_parameters(
    kernel: Kernel, noise: float, optimize: bool | Sequence[str]
) -> dict[str, Any]:
    """The starting value of each parameter to be fitted, by its name in the model."""
    known = {f"kernel__{name}": v for name, v in kernel.get_params().items()}
    known = {n: v for n, v in (known | {"noise": noise}).items() if is_scale(n, v)}
    if isinstance(optimize, bool | np.bool_):
        return {n: v for n, v in known.items() if optimize and last(n) in SCALES}
    names: Any = optimize if isinstance(optimize, list | tuple) else [optimize]
    for name in names:
        if not (isinstance(name, str) and name in known):
            raise ValueError(
                "optimize must be True, False or a list of positive real parameters. "
                f"{name!r} is not among them: {list(known)}."
            )
    return {name: known[name] for name in names}


def last(name: str) -> str:
    return name.rpartition("__")[2]


def is_scale(name: str, value: Any) -> bool:
    if last(name) in ("degree", "exponent", "columns", "vectorized"):
        return False
    if not isinstance(value, Real | list | tuple | np.ndarray):
        return False
    values = np.asarray(value)
    return values.dtype.kind in "iuf" and bool(np.all((values > 0) & (values < np.inf)))


@dataclass
class Evidence:
    """The log marginal likelihood as a function of θ = ln(parameter / its start)."""

    kernel: Kernel
    noise: float
    start: dict[str, Any]
    X: Table
    Y: Array
    weights: Array
    intercept: bool

    def __post_init__(self) -> None:
        self.owners = [n for n, v in self.start.items() for _ in range(np.size(v))]

    def setting(self, theta: Array) -> tuple[Kernel, float]:
        """The kernel and the noise at θ."""
        factors = np.exp(theta.clip(-REACH, REACH))
        values = {}
        for name, start in self.start.items():
            factor = factors[np.array(self.owners) == name].reshape(np.shape(start))
            values[name.removeprefix("kernel__")] = (factor * start).tolist()
        noise = values.pop("noise") if "noise" in self.start else self.noise
        return clone(self.kernel).set_params(**values), noise

    def gram(self, kernel: Kernel) -> Array:
        inputs = kernel._read(self.X)[self.weights > 0]
        K = kernel._gram(inputs, inputs)
        weigh(K, self.weights[self.weights > 0])
        return K

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """The value, and its gradient Σᵢⱼ Sᵢⱼ ∂(K + λI)ᵢⱼ/∂θ for S = ½ (ccᵀ − G)."""
        kernel, noise = self.setting(theta)
        K, root = self.gram(kernel), np.sqrt(self.weights[self.weights > 0])[:, None]
        Y, T = root * self.Y, root[:, : int(self.intercept)]
        M, value = by_cholesky(K, Y, noise + JITTER * K.trace(), T)
        del K
        C, S = M @ (M.T @ Y), M @ M.T
        del M
        S *= -Y.shape[1] / 2
        S += C @ C.T / 2
        by_noise = S.trace()
        S[np.diag_indices_from(S)] += JITTER * by_noise  # The jitter moves with K.
        gradient = [
            noise * by_noise if name == "noise" else self.slope(theta, j, S)
            for j, name in enumerate(self.owners)
        ]
        return value, np.where(abs(theta) < REACH, gradient, 0)

    def slope(self, theta: Array, j: int, S: Array) -> float:
        """Σ S ∂K/∂θⱼ, by a central difference, so that any kernel will do."""
        step = STEP * (np.arange(len(theta)) == j)
        up, down = (self.setting(theta + s)[0] for s in (step, -step))
        change = self.gram(term_with(up, self.owners[j]))
        change -= self.gram(term_with(down, self.owners[j]))
        return float(np.vdot(S, change)) / (2 * STEP)


def term_with(kernel: Kernel, name: str) -> Kernel:
    """The term of a sum that holds this parameter. The others need no evaluating."""
    for part in name.split("__")[1:]:
        if not isinstance(kernel, Sum):
            break
        kernel = getattr(kernel, part)
    return kernel


def maximise(evidence: Evidence, restarts: int) -> tuple[Kernel, float]:
    """The best of the peaks reached from the given values and from seeded others."""

    def cost(theta: Array) -> tuple[float, Array]:
        value, gradient = evidence(theta)
        return -value, -gradient

    n = len(evidence.owners)
    starts = [np.zeros(n), *np.random.default_rng(0).normal(0, 2, (restarts, n))]
    options = {"maxiter": 300, "maxcor": 30}
    with one_thread_if_small(len(evidence.Y)):
        runs = [
            minimize(cost, start, jac=True, method="L-BFGS-B", options=options)
            for start in starts
        ]
    best = min(runs, key=lambda run: run.fun)
    left = best.jac @ best.hess_inv.matvec(best.jac) / 2
    if best.status == 1 or (best.status == 2 and left > 0.1):
        warnings.warn(
            f"The marginal likelihood was still rising after {best.nit} steps, by an "
            f"estimated {left:.1g}. Scale y, or start from other parameters.",
            ConvergenceWarning,
            stacklevel=3,
        )
    kernel, noise = evidence.setting(best.x)
    if "noise" in evidence.start:
        noise += JITTER * evidence.gram(kernel).trace()
    return kernel, float(noise)
