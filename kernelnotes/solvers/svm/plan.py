"""Which points a decomposition moves next, and how. This affects only the speed."""

from functools import cached_property

import numpy as np

from kernelnotes._numbers import Rows
from kernelnotes.kernels.gram.interface import Gram
from kernelnotes.memory import fits
from kernelnotes.solvers.svm.violations import Violations

# A working set has an eighth of the points, but no fewer than repay a round's fixed
# cost, and no more than give a block that stays in the processor's cache.
FEWEST, MOST = 192, 512
# Free points hold each other back, so a wide set has them all, and so many times more.
GROWTH, WIDEST = 1.4, 2500
ZIGZAG = 4  # Steps for each point of a set, after which SMO is on a narrow crest.
EARLY = 0.25  # Above this relative gap, the worst violators are often neighbours.
LEAST_SAMPLE = 2 * MOST  # So that there is still a choice.

NEWTON_BYTES = 8 * 10**7  # For the free points' block, which is copied twice.
NEAR = 0.04  # The relative gap at which we know fairly well which points are free.
CHEAP, CHEAP_NEAR = 150, 0.5  # With so few free points, an early try costs little.
SETTLED = 0.1  # So we do once a quarter of the points add under this share to D.


def newton_cost(n: int) -> float:
    """How many steps of SMO take as long as Newton's method on n points."""
    return 40 + n * n / 1000


def is_wide(working: Rows) -> bool:
    return len(working) > MOST + 2  # The worst pair comes on top of a usual set.


class Plan:
    """The next working set, and whether Newton's method or SMO is to solve it."""

    def __init__(self, K: Gram) -> None:
        self.itemsize, self.sample = K.dtype.itemsize, len(K)
        self.all_at_once = K.stored and len(K) <= WIDEST  # It saves copying blocks.
        self.working, self.newton, self.wide = np.empty(0, dtype=np.intp), False, True
        self.on_crest = False
        self.credit, self.price, self.last_gap, self.settled = 0.0, 1.0, np.inf, False

    def patience(self) -> int:
        """The steps after which SMO gives up: few, if it gave up on the last set."""
        return len(self.working) * (1 if self.on_crest else ZIGZAG)

    def choose(self, v: Violations, gap: float) -> None:
        # Newton's method has a turn near the end, once SMO has cost about as much.
        # A turn that halves the gap is free. Two that do not use up any credit.
        self.active, n = len(v.free), int(np.count_nonzero(v.free))
        cost = self.price * newton_cost(n)
        if self.newton and gap > self.last_gap / 2:
            self.credit = min(self.credit - cost, 2 * cost)
        small = 0 < n * n * self.itemsize <= NEWTON_BYTES and fits(8 * n * n)
        near = self.settled or gap < (NEAR if n > CHEAP else CHEAP_NEAR)
        self.newton = bool(small and near and self.credit > cost)
        self.working = v.for_newton() if self.newton else self.for_smo(v, n)

    def for_smo(self, v: Violations, n_free: int) -> Rows:
        N = len(v.free)
        usual = min(max(FEWEST, N // 8), MOST)
        wide = N if self.all_at_once else int(GROWTH * n_free)
        if self.wide and usual < wide <= WIDEST and fits(4 * wide**2):
            return v.for_smo(wide, np.flatnonzero(v.free), np.arange(N))
        n = self.sample = min(self.sample, N)
        pool = self.rng.choice(N, n, replace=False) if n < N else np.arange(N)
        return v.for_smo(usual, self.working[v.free[self.working]][: usual // 2], pool)

    def learn(self, steps: int, gain: float, gap: float) -> None:
        """The last set took so many steps, and added this share to D."""
        self.credit, self.last_gap, size = self.credit + steps, gap, len(self.working)
        if self.newton and gain <= 0:
            self.price, self.credit = 2 * self.price, 0
        self.all_at_once &= steps < size  # On a crest, short steps are the cheaper.
        self.on_crest = steps == self.patience()
        self.wide &= not self.on_crest
        self.settled |= (
            is_wide(self.working) and 4 * size > self.active and gain < SETTLED
        )
        # If moving a few of the worst cured the rest, they were neighbours. The worst
        # of a random sample then make a more useful set.
        idle = gap > EARLY and steps < size / 4
        self.sample = max(LEAST_SAMPLE, self.sample // 2) if idle else 2 * self.sample

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(0)
