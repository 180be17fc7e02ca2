"""Three ways to improve a few coefficients while all the others stand still.

All take the block K of the Gram matrix for those points, their c, r and bounds on
c. They change c in place. K may be in float32.
"""

import numpy as np

from kernelnotes._numbers import Array
from kernelnotes.kernels.gram.stored import submatrix
from kernelnotes.solvers.linalg import System, ridge_system
from kernelnotes.solvers.svm.interior_point import interior_point
from kernelnotes.solvers.svm.problem import DualProblem
from kernelnotes.solvers.svm.smo import hurry, sides

FALL = 0.2  # Solving a block more exactly is wasted: the other points will move next.
FEW = 1 / 8  # Holding more than this share of the points costs as much as a new factor.
NEWTON_TRIES = 12  # If points still pass their walls, the optimum is not near.


def block_smo(
    K: Array, c: Array, r: Array, lower: Array, upper: Array, limit: int
) -> int:
    """SMO, until the violation has fallen. It updates r too, and returns its steps."""
    up, down = sides(c, r, lower, upper)
    return hurry(K, c, r, (lower, upper), FALL * (up.max() - down.min()), limit)


def block_newton(K: Array, c: Array, r: Array, lower: Array, upper: Array) -> None:
    """Put all the points on their margins at once, unless that would lower D.

    Those that would pass a wall are held at it, and the rest are solved for again.
    """
    lam = ridge(K)
    r, new, free = r - r.mean(), c.copy(), np.arange(len(c))
    for _try in range(NEWTON_TRIES):
        new[free] = c[free]
        block = K if len(free) == len(K) else submatrix(K, free, free)
        solve = ridge_system(block, lam)
        for _pass in range(2):  # The second removes the error of the ridge.
            left = r - K @ (new - c).astype(K.dtype) if (new != c).any() else r
            new[free] += solve(left[free], (c - new).sum())[0]
        new[free] = push_inside(solve, new[free], lower[free], upper[free])
        off = (lower < new) & (new < upper)
        new[off] -= (new - c).sum() / max(1, off.sum())  # Round-off, in float32.
        inside = (lower <= new) & (new <= upper)
        if inside.all():
            change = new - c
            if off.any() and change @ (r - K @ change.astype(K.dtype) / 2) > 0:
                c[:] = new
            return
        new, free = new.clip(lower, upper), free[(inside & off)[free]]
        if not free.size:
            return


def push_inside(solve: System, c: Array, lower: Array, upper: Array) -> Array:
    """Hold at their walls the few c that pass them, with no new factorisation.

    Shifting the target of point i moves all of c, in proportion to a response that the
    same system gives. A small system then says what shifts put each on its wall.
    """
    new, held, responses = c, np.empty(0, dtype=np.intp), np.empty((len(c), 0))
    while (out := np.flatnonzero((new < lower) | (new > upper))).size:
        if len(held := np.append(held, out)) > FEW * len(c):
            break
        shifts = np.arange(len(c))[:, None] == out
        responses = np.hstack([responses, solve(shifts, 0)[0]])
        walls = new[held].clip(lower[held], upper[held])
        system = responses[held] + 1e-12 * abs(responses).max() * np.eye(len(held))
        new = c + responses @ np.linalg.solve(system, walls - c[held])
        new[held] = walls
    return new


def block_interior_point(
    K: Array, c: Array, r: Array, lower: Array, upper: Array
) -> None:
    """The block's optimum, however singular K is, at the cost of 20 factorisations."""
    K = K + ridge(K) * np.eye(len(K))
    y, r = np.where(upper > 0, 1.0, -1.0), r - r.mean()
    block = DualProblem(K, y, upper - lower, targets=r + K @ c, total=c.sum())
    *_, alpha = interior_point(block)
    change = alpha * y - c
    if change @ (r - K @ change / 2) > 0 and abs(change.sum()) <= 1e-12 * alpha.sum():
        c[:] = alpha * y


def ridge(K: Array) -> float:
    """Enough for Cholesky's method to pass over twins and round-off.

    It only shortens the steps, so the optimum, which needs none, stays where it is.
    """
    return float(100 * np.finfo(K.dtype).eps * K.diagonal().max())
