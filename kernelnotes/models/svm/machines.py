"""Fitted machines, one for each pair of classes, in no more room than they need."""

from functools import cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelnotes._numbers import Array, Rows
from kernelnotes.kernels.tiling import Tiles, cut
from kernelnotes.memory import require_memory
from kernelnotes.models.svm.pairs import Contests
from kernelnotes.solvers import Certificate, Solution
from kernelnotes.solvers.svm.stack import Solutions

BALLOT = 2**21  # Scores that are held at once in a prediction: 16 MiB.


class Machines:
    """The machines for the pairs (0, 1), (0, 2), ..., (1, 2), ... of n classes.

    A row takes part in just n − 1 of them, against each class but its own. So `c` and
    `slack` have a column for each of those, as in LIBSVM. `numbers` has a column of
    `Solution.numbers` for each machine.
    A regression or a novelty detector is a single machine.
    """

    def __init__(self, owner: Rows, n_classes: int = 2) -> None:
        pairs, shape = comb(n_classes, 2), (len(owner), n_classes - 1)
        entries = 3 * len(owner) * (n_classes - 1) + 2 * Solution.LENGTH * pairs
        require_memory(entries, f"A fit of {n_classes:,} classes", "Use fewer classes")
        self.owner, self.n_classes = owner, n_classes
        self.c, self.slack = np.zeros(shape), np.zeros(shape)
        self.numbers, self.price = np.zeros((Solution.LENGTH, pairs)), np.zeros(pairs)

    @property
    def b(self) -> Array:
        return self.numbers[0]

    @property
    def proofs(self) -> Array:
        """A row of `Certificate.numbers` for each machine."""
        return self.numbers[-Certificate.LENGTH :].T

    def enter(self, contests: Contests, found: Solutions, C: ArrayLike) -> None:
        """Keep the solutions of these contests, at this price or at one for each."""
        first, second, rows, stack = contests
        real = stack.C > 0
        places = rows[real], np.where(stack.y > 0, first, second - 1)[real]
        self.c[places] = (found.alpha * stack.y)[real] + 0.0  # Never −0.
        self.slack[places] = found.slack[real]
        machines = machines_of(self.n_classes)[second, first]
        self.numbers[:, machines], self.price[machines] = found.numbers, C

    def enter_walkovers(self, weights: Array) -> None:
        """Let each class that has no weight lose to all that have."""
        absent = np.bincount(self.owner, weights, self.n_classes) == 0
        for a in np.flatnonzero(absent).tolist():
            rivals = np.delete(range(self.n_classes), a)
            signs = np.sign(rivals - a) * ~absent[rivals]
            for p, b in zip(machines_of(self.n_classes)[a], signs, strict=True):
                self.numbers[:, p] = walkover(float(b)).numbers

    def support(self) -> Rows:
        """The rows with a coefficient, class by class."""
        rows = np.flatnonzero(self.c.any(axis=1))
        return rows[np.argsort(self.owner[rows], kind="stable")]

    def by_machine(self, values: Array, rows: Any = slice(None)) -> Array:
        """Some rows of `c` or `slack`, as columns, with a row for each machine."""
        owner, pairs = self.owner[rows], len(self.b)
        job = f"A table of {pairs:,} machines and {len(owner):,} rows"
        require_memory(pairs * len(owner), job, "Use fewer classes")
        table = np.zeros((pairs, len(owner)))
        table[machines_of(self.n_classes)[owner].T, np.arange(len(owner))] = values[
            rows
        ].T
        return table

    def decide(self, K: Tiles | Array, support: Rows, b: Array) -> Array:
        """The score of one machine, or the vote of many, from K = k(new, support)."""
        n, c = self.n_classes, self.c[support]
        if n == 2:
            return K @ c[:, 0] + b
        ends = np.searchsorted(self.owner[support], np.arange(n + 1)).tolist()
        votes = np.empty((len(K), n))
        for rows in cut(len(K), max(1, BALLOT // n**2)):
            f = np.repeat(b[:, None], len(votes[rows]), axis=1)
            for a, machines in enumerate(machines_of(n)):
                own = slice(ends[a], ends[a + 1])
                f[machines] += (K[rows, own] @ c[own]).T
            votes[rows] = tally(f, n).T
        return votes

    def __getstate__(self) -> dict[str, Any]:
        """A row that is all zeros is not stored."""
        rows = np.flatnonzero(self.c.any(axis=1) | self.slack.any(axis=1))
        kept = {name: vars(self)[name][rows] for name in ("owner", "c", "slack")}
        return vars(self) | kept | {"rows": rows.astype(np.int32), "N": len(self.c)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        rows, N = state.pop("rows"), state.pop("N")
        for name in ("owner", "c", "slack"):
            kept = state[name]
            state[name] = np.zeros((N, *kept.shape[1:]), kept.dtype)
            state[name][rows] = kept
        vars(self).update(state)


def walkover(b: float) -> Solution:
    """With no opponent, the constant f = b has no loss and no norm: P = D = 0."""
    certificate = Certificate(0.0, 0.0, {}, True, 0.0, violation=0.0)
    interval = (b if b > 0 else -np.inf, b if b < 0 else np.inf)
    return Solution(np.zeros(0), b, interval, np.zeros(0), np.inf, certificate)


@cache
def machines_of(n_classes: int) -> Rows:
    """Row a lists the machines in which class a meets each other class in turn."""
    number = np.zeros((n_classes, n_classes), dtype=np.intp)
    number[np.triu_indices(n_classes, 1)] = np.arange(comb(n_classes, 2))
    return (number + number.T)[~np.eye(n_classes, dtype=bool)].reshape(n_classes, -1)


def tally(f: Array, n_classes: int) -> Array:
    """Each class's wins against the others, plus under ½ to break ties by score.

    f has a row for each machine. A positive score is a win for its later class.
    """
    wins, total = np.empty((2, n_classes, f.shape[1]))
    for a, machines in enumerate(machines_of(n_classes)):
        as_later, as_earlier = f[machines[:a]], f[machines[a:]]
        wins[a] = (as_later > 0).sum(axis=0) + (as_earlier <= 0).sum(axis=0)
        total[a] = as_later.sum(axis=0) - as_earlier.sum(axis=0)
    return wins + total / (3 * (1 + abs(total)))
