"""How far a tile that is computed in float32 can be from the true one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelnotes._numbers import Array, whole_power

UNIT = 2.0**-24  # The relative error of one rounding to float32.
TINY = 1e-30  # An underflow loses less than UNIT × TINY.
HUGE = 1e20  # Well below 3e38, so that sums of such values cannot overflow either.
# float32 spends its digits on the greatest value. Beyond this size, too few are left
# for scores near 1, and an SVM takes more steps than the faster tiles make up for.
MODERATE = 2.0**10
SMALL_ERROR = 0.05  # Up to here, the higher powers of an error add less than a tenth.


@dataclass
class RoundOff:
    """The promise that |K̃ᵢⱼ − Kᵢⱼ| ≤ (exp(relative) − 1) (Kᵢⱼ + shift).

    Each field is one number, or one for each row. Bounds add and multiply as their
    kernels do, so a composite finds its own by its own formula.

    Attributes
    ----------
    relative : float or ndarray
        The sum of the relative errors that an entry has suffered.
    size : float or ndarray
        At least |Kᵢⱼ|. It is NaN if this or any earlier value might overflow.
    shift : float or ndarray
        Makes Kᵢⱼ + shift at least |Kᵢⱼ|. It is all but zero for a positive kernel.
    """

    relative: Any
    size: Any
    shift: Any = 0.0

    def __post_init__(self) -> None:
        self.size = np.where(self.size + self.shift < HUGE, self.size, np.nan)
        self.shift = self.shift + TINY

    @classmethod
    def of_number(cls, value: float) -> RoundOff:
        return cls(UNIT, float(value))

    @classmethod
    def unknown(cls) -> RoundOff:
        return cls(np.nan, np.nan)

    def is_known(self) -> bool:
        return not np.isnan(self.size).any()

    def is_moderate(self) -> bool:
        """Whether the greatest entry is near enough to 1 for float32 to be of use."""
        return bool(1 / MODERATE <= self.size.max(initial=0) <= MODERATE)

    def __add__(self, other: RoundOff) -> RoundOff:
        relative = np.maximum(self.relative, other.relative) + UNIT
        return RoundOff(relative, self.size + other.size, self.shift + other.shift)

    def __mul__(self, other: RoundOff) -> RoundOff:
        """(K₁ + s₁)(K₂ + s₂) = K₁K₂ + s₁(K₂ + s₂) + s₂K₁."""
        relative = self.relative + other.relative + UNIT
        shift = self.shift * (other.size + other.shift) + other.shift * self.size
        return RoundOff(relative, self.size * other.size, shift)

    def __pow__(self, exponent: int) -> RoundOff:
        # K⁰ is exact, but K is still computed on the way, and might overflow.
        return (
            whole_power(self, exponent)
            if exponent
            else RoundOff(0.0, 1 + 0 * self.size)
        )

    def of_product(self, sizes: Array, total: float, terms: int) -> Array:
        """A bound on the error of K̃c, if float32 adds up so many terms at a time.

        ``sizes`` is Σⱼ K̃ᵢⱼ|cⱼ|, and ``total`` is Σⱼ |cⱼ|.
        """
        relative = self.relative + (terms + 2) * UNIT
        shift = self.shift + terms * TINY * (1 + self.size)  # c can underflow too.
        error = 1.1 * relative * (sizes + shift * total)
        return np.where(relative < SMALL_ERROR, error, np.inf)
