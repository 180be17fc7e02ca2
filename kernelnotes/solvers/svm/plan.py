"""Which points a decomposition moves next, and how. This affects only the speed."""

import numpy as np

from kernelnotes._numbers import Rows
from kernelnotes.gram.matrix import Gram
from kernelnotes.memory import fits_in_memory
from kernelnotes.solvers.svm.violations import Violations

# A usual working set has an eighth of the points. A smaller one than the first number
# does not repay a round's fixed cost, and a larger one than the second leaves the
# processor's cache.
MIN_WORKING_SET, MAX_WORKING_SET = 192, 512
# The free points depend on each other, and settle sooner if they move together. So a
# wide working set has them all, and this many times as many points in total.
WIDE_FACTOR, MAX_WIDE_SET = 1.4, 2500
ZIGZAG_STEPS = 4  # For each point of a set. If SMO needs more, it is zigzagging.
EARLY_GAP = 0.25  # Above this relative gap, the worst points are often neighbours.
MIN_POOL = 2 * MAX_WORKING_SET  # So that there is still a choice.

NEWTON_BYTES = 8 * 10**7  # For the free points' Gram matrix, which is copied twice.
# The free set is known well enough for Newton's method below this relative gap, or once
# a set with a quarter of the points adds less than this share to D.
LATE_GAP, LATE_GAIN = 0.04, 0.1


def is_wide(working: Rows) -> bool:
    return len(working) > MAX_WORKING_SET + 2  # The worst pair is added to a usual set.


class Plan:
    """The next working set, and whether Newton's method or SMO is to solve it."""

    def __init__(self, K: Gram, earlier_steps: int) -> None:
        self.itemsize, self.n_points, self.pool_size = K.dtype.itemsize, len(K), len(K)
        self.rng = np.random.default_rng(0)
        self.forget_working_set()
        self.use_all_points = K.stored and len(K) <= MAX_WIDE_SET  # It copies no block.
        self.use_wide_sets, self.use_newton = True, False
        self.is_zigzagging = self.is_late = False
        # A second search starts near the optimum, and may begin with Newton's method.
        self.newton_budget = float(earlier_steps)
        self.newton_penalty, self.last_gap = 1.0, np.inf

    def forget_working_set(self) -> None:
        self.working = np.empty(0, dtype=np.intp)

    def max_smo_steps(self) -> int:
        """The steps after which SMO gives up: few, if it gave up on the last set."""
        return len(self.working) * (1 if self.is_zigzagging else ZIGZAG_STEPS)

    def choose(self, violations: Violations, gap: float) -> None:
        """Try Newton's method near the end, once SMO has taken as long as it would.

        Try it less often when it fails to halve the duality gap.
        """
        self.n_points, n_free = len(violations.free), int(violations.free.sum())
        cost = self.newton_penalty * (40 + n_free**2 / 1000)  # In steps of SMO.
        if self.use_newton and gap > self.last_gap / 2:
            self.newton_budget = min(self.newton_budget - cost, 2 * cost)
        self.use_newton = bool(
            (self.is_late or gap < LATE_GAP)
            and self.newton_budget > cost
            and 0 < n_free**2 * self.itemsize <= NEWTON_BYTES
            and fits_in_memory(8 * n_free**2)
        )
        if self.use_newton:
            self.working = violations.for_newton()
        else:
            self.working = self.for_smo(violations, n_free)

    def for_smo(self, violations: Violations, n_free: int) -> Rows:
        """A wide set if there are many free points, and otherwise a usual one."""
        N, free = self.n_points, violations.free
        usual = min(max(MIN_WORKING_SET, N // 8), MAX_WORKING_SET)
        wide = N if self.use_all_points else int(WIDE_FACTOR * n_free)
        if (
            self.use_wide_sets
            and usual < wide <= MAX_WIDE_SET
            and fits_in_memory(4 * wide**2)
        ):
            return violations.for_smo(wide, np.flatnonzero(free), np.arange(N))
        n = self.pool_size = min(self.pool_size, N)
        pool = self.rng.choice(N, n, replace=False) if n < N else np.arange(N)
        still_free = self.working[free[self.working]]
        return violations.for_smo(usual, still_free[: usual // 2], pool)

    def learn(self, steps: int, gain: float, gap: float) -> None:
        """The last set took so many steps, and added the share ``gain`` to D."""
        size = len(self.working)
        self.newton_budget, self.last_gap = self.newton_budget + steps, gap
        if self.use_newton and gain <= 0:
            self.newton_penalty, self.newton_budget = 2 * self.newton_penalty, 0
        # If SMO needs many steps, they are cheaper on a smaller set.
        self.use_all_points &= steps < size
        self.is_zigzagging = steps == self.max_smo_steps()
        self.use_wide_sets &= not self.is_zigzagging
        is_large = is_wide(self.working) and 4 * size > self.n_points
        self.is_late |= is_large and gain < LATE_GAIN
        # If a few steps solved the whole set, its points were neighbours. The worst
        # points of a smaller random pool then make a more varied set.
        was_too_easy = gap > EARLY_GAP and steps < size / 4
        self.pool_size = (
            max(MIN_POOL, self.pool_size // 2) if was_too_easy else 2 * self.pool_size
        )
