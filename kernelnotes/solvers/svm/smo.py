"""Sequential minimal optimisation: move weight from one coefficient to another.

Adding δ to cᵢ and taking it from cⱼ raises D by δ (rᵢ − rⱼ) − ½ δ² qᵢⱼ, where
r = t − Kc and qᵢⱼ = Kᵢᵢ − 2Kᵢⱼ + Kⱼⱼ. Of the points that can rise, i has the greatest
r. Its partner j has the least r among those that can fall, or, by second-order
selection, the highest peak (rᵢ − rⱼ)² / 2qᵢⱼ.
"""

from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs

from kernelnotes._numbers import Array, median
from kernelnotes.memory import require_memory
from kernelnotes.solvers.svm.problem import DualProblem
from kernelnotes.solvers.svm.request import Request
from kernelnotes.solvers.svm.solution import Solution, conclude

OVERSHOOT = 1.5  # Any factor below 2 still raises D, and this one damps a zigzag.
CHEAP_STEPS = 200  # These, and one for every two points, solve an easy problem.


def sides(c: Array, r: Array, lower: Array, upper: Array) -> tuple[Array, Array]:
    """The residuals of the points that can rise, and of those that can fall."""
    return np.where(c < upper, r, -np.inf), np.where(c > lower, r, np.inf)


def pair_steps(
    K: Array,
    c: Array,
    slopes: tuple[Array, Array],
    box: tuple[Array, Array],
    overshoot: float,
    first_order_steps: int,
) -> Iterator[float]:
    """Change c and its `sides` in place, a pair at a time. Yield κ before each step.

    A call to NumPy costs as much as a thousand additions, so a step makes very few.
    Single numbers go through a memoryview, which is the quickest way into an array.
    """
    n, (up, down), axpy = len(c), slopes, get_blas_funcs("axpy", [K])
    diagonal, change = K.diagonal().copy(), np.empty(n, K.dtype)
    least_q = float(np.finfo(K.dtype).eps * (diagonal.max() or 1))  # Twins have q = 0.
    c_at, up_at, down_at, change_at, lower, upper = views(c, up, down, change, *box)

    @cache
    def distances(i: int) -> Array:
        return np.sqrt(np.maximum(diagonal[i] - 2 * K[i] + diagonal, least_q))

    for step in count():
        i, j = int(up.argmax()), int(down.argmin())
        r_i = up_at[i]
        yield (kappa := r_i - down_at[j])
        if kappa <= 0:
            return
        if step >= first_order_steps:
            j = int(((r_i - down) / distances(i)).argmax())
        np.subtract(K[i], K[j], change)
        r_j, q = down_at[j], change_at[i] - change_at[j]
        room_i, room_j = upper[i] - c_at[i], c_at[j] - lower[j]
        peak = (r_i - r_j) / (q if q > least_q else least_q)
        delta = min(overshoot * peak, room_i, room_j)
        c_at[i], down_at[i] = c_at[i] + delta, r_i
        c_at[j], up_at[j] = c_at[j] - delta, r_j
        # A wall is assigned, not added up to, so that round-off cannot miss it.
        if delta == room_i or c_at[i] >= upper[i]:
            c_at[i], up_at[i] = upper[i], -np.inf
        if delta == room_j or c_at[j] <= lower[j]:
            c_at[j], down_at[j] = lower[j], np.inf
        axpy(change, up, n, -delta)  # r −= δ (Kᵢ − Kⱼ), with no temporary.
        axpy(change, down, n, -delta)


def views(*arrays: Any) -> list[Any]:
    return [memoryview(array) for array in arrays]


def hurry(
    K: Array, c: Array, r: Array, box: tuple[Array, Array], kappa: float, limit: int
) -> int:
    """Change c and r until the violation is at most κ, or to the limit of steps.

    Cheap steps come first: second-order selection doubles their price, and repays it
    only on a stubborn problem, or if the feature vectors differ much in length.
    """
    alike = K.diagonal().max() <= 2 * K.diagonal().min()
    cheap = len(c) // 2 + CHEAP_STEPS if alike else 0
    middle = median(r)  # Only differences count, so spend no digits on the rest.
    up, down = sides(c, (r - middle).astype(K.dtype), *box)
    violations = pair_steps(K, c, (up, down), box, OVERSHOOT, cheap)
    for steps, violation in enumerate(violations):
        if violation <= kappa or steps == limit:
            break
    r[:] = (
        np.where(c < box[1], up, np.where(c > box[0], down, 0)).astype(float) + middle
    )
    return steps


def smo(problem: DualProblem) -> Iterator[Array]:
    """SMO with second-order selection, as in LIBSVM. Yield α before each step."""
    alpha = problem.corner()
    c, r = alpha * problem.y, problem.residuals(alpha)
    slopes = sides(c, r - median(r), *problem.box)
    for _ in pair_steps(problem.gram.dense(), c, slopes, problem.box, 1.0, 0):
        yield abs(c)


def by_smo(problem: DualProblem, request: Request, limit: int) -> Solution:
    """Run `smo` until its certificate is good enough."""
    N, history = len(problem.y), []
    every = N // 4 + 1  # A certificate reads all of K, and a step reads two rows.
    for step, alpha in enumerate(islice(smo(problem), limit + 1)):
        if request.record:
            history.append(alpha)
            require_memory(2 * len(history) * N, "The record", "Lower max_iter")
        if step % every == 0:
            certificate = conclude(problem, alpha).certificate
            if request.progress:
                request.progress(step, certificate.relative_gap)
            if certificate.proves(request.tol):
                break
    solution = conclude(problem, alpha)
    solution.iterations = step
    solution.history = np.array(history) if request.record else None
    return solution
