"""SMO on a stack of problems: each call to NumPy takes a step in all of them."""

import numpy as np

from kernelnotes._numbers import Array, Mask, Rows
from kernelnotes.solvers.svm.problem import dot
from kernelnotes.solvers.svm.smo import OVERSHOOT, hurry, sides
from kernelnotes.solvers.svm.stack import Stack
from kernelnotes.solvers.svm.violations import estimated_gap

FINEST = 1e-6  # float32 cannot see a smaller violation.
EVERY = 16  # Steps between two looks at the gaps. A look costs about two steps.
STEPS_EACH = 20  # For each point. A problem that needs more is better off alone.
FEWEST = 20  # With fewer problems, a step in all costs more than one in each.
FALL = 4  # Of the violation, between two looks at a problem that goes on alone.
DROP_AT = 0.9  # While more of the problems go on, copying them does not pay.


class Lockstep:
    """The problems that are still going, with a row of each array for each of them.

    The residuals only steer, so float32 will do. It halves the time of a step.
    """

    def __init__(self, stack: Stack, start: Array) -> None:
        self.K, self.live = stack.blocks, np.arange(start.shape[1])
        # c and its bounds; then r where c can rise, r where it can fall, and the Kᵢᵢ.
        self.box = np.array([v.T for v in (start * stack.y, *stack.box)], order="C")
        c, lower, upper = self.box
        h = (self.K @ c.astype(np.float32)[:, :, None])[:, :, 0] if c.any() else 0
        slopes = *sides(c, stack.y.T - h, lower, upper), stack.diagonal.T
        self.slopes = np.array(slopes, np.float32, order="C")
        self.least_q = np.finfo(np.float32).eps * self.slopes[2].max()

    def keep(self, going: Mask) -> None:
        self.live, self.box = self.live[going], self.box.compress(going, axis=1)
        self.slopes = self.slopes.compress(going, axis=1)

    def residuals(self) -> Array:
        (c, lower, upper), (up, down, _) = self.box, self.slopes
        return np.where(c < upper, up, np.where(c > lower, down, 0))

    def unfinished(self, tol: float) -> Mask:
        """Whether each problem still has a gap or a violation above its goal."""
        c, lower, upper = self.box.swapaxes(1, 2)
        up, down, _ = self.slopes.swapaxes(1, 2)
        top, bottom = up.max(axis=0), down.min(axis=0)
        kappa = top - bottom
        if (kappa > np.sqrt(tol)).all():
            return kappa > 0
        r, free = self.residuals().T, up == down
        b = (dot(r, free) + (top + bottom) / 2) / (free.sum(axis=0) + 1)
        gap = estimated_gap(c, r, (lower, upper), b, kappa)
        D = dot(c, np.sign(c) + r) / 2
        return (kappa > np.sqrt(tol)) | (gap > tol * D) & (kappa > FINEST)

    def step(self, second_order: bool) -> None:
        """The step of `smo.pair_steps`, with an array wherever that has a number."""
        ups, downs, diagonals = self.slopes
        c, lower, upper = self.box.reshape(3, -1)  # Flat indices are the quickest.
        up, down, diagonal = self.slopes.reshape(3, -1)
        first = np.arange(0, len(c), ups.shape[1])
        i = first + ups.argmax(axis=1)
        r_i, difference = up[i], self.K[self.live, i - first]
        if second_order:
            q = diagonals - 2 * difference
            q += diagonal[i, None]
            slope = r_i[:, None] - downs
            slope /= np.sqrt(np.maximum(q, self.least_q, out=q), out=q)
            j = first + slope.argmax(axis=1)
        else:
            j = first + downs.argmin(axis=1)
        difference -= self.K[self.live, j - first]
        q = np.maximum(difference.take(i) - difference.take(j), self.least_q)
        r_j, room_i, room_j = down[j], upper[i] - c[i], c[j] - lower[j]
        peak = OVERSHOOT * np.maximum(r_i - r_j, 0) / q  # 0 in a solved problem.
        delta = np.minimum(peak, np.minimum(room_i, room_j))
        c[i] = np.where(delta == room_i, upper[i], c[i] + delta)
        c[j] = np.where(delta == room_j, lower[j], c[j] - delta)
        pair, r = np.concatenate([i, j]), np.concatenate([r_i, r_j])
        up[pair], down[pair] = sides(c[pair], r, lower[pair], upper[pair])
        difference *= delta.astype(np.float32)[:, None]
        ups -= difference
        downs -= difference

    def step_each(self, tol: float, limit: int) -> Rows:
        """Let each problem go on alone, until its violation has fallen well."""
        steps = np.zeros_like(self.live)
        for p, r in enumerate(self.residuals()):
            K, (c, lower, upper) = self.K[self.live[p]], self.box[:, p]
            up, down, _ = self.slopes[:, p]
            kappa = min(up.max() - down.min(), np.sqrt(tol)) / FALL
            steps[p] = hurry(K, c, r, (lower, upper), kappa, limit)
            up[:], down[:] = sides(c, r, lower, upper)
        return steps


def lockstep(
    stack: Stack, start: Array, tol: float, stragglers: int = 0
) -> tuple[Array, Rows]:
    """Step until all gaps but so many are near tol. Returns α, and each one's steps."""
    (n, P), warm, state = start.shape, bool(start.any()), Lockstep(stack, start)
    c, steps = np.empty((P, n)), np.zeros(P, dtype=np.intp)
    for rounds in range(STEPS_EACH * n // EVERY + 1):
        going = state.unfinished(tol) & (steps[state.live] < STEPS_EACH * n)
        if going.mean() < DROP_AT or len(going) < FEWEST:
            c[state.live] = state.box[0]
            state.keep(going)
        if going.sum() <= stragglers:
            break
        if len(state.live) < FEWEST:
            steps[state.live] += state.step_each(tol, STEPS_EACH * n)
            continue
        for _ in range(EVERY):  # A warm start has left only the stubborn part to do.
            state.step(second_order=warm or rounds * EVERY >= n // 2)
        steps[state.live] += EVERY
    c[state.live] = state.box[0]
    return abs(c).T, steps
