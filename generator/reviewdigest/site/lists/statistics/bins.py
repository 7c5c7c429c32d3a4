"""Numbers gathered into the few even columns of a chart."""

import math
from collections.abc import Collection
from typing import NamedTuple

from reviewdigest.library import scales

LARGEST = 1e9  # beyond which a number is no score, and sums of such could overflow
_MOST_BINS = 11
_WIDTHS = [digit * 10.0**power for power in range(-3, 10) for digit in (1, 2, 5)]


class Bins(NamedTuple):
    width: float
    first: int  # in widths from zero
    number: int

    @property
    def starts(self) -> list[float]:
        return [round((self.first + step) * self.width, 9) for step in range(self.number)]

    def holding(self, value: float) -> int:
        return _steps(value, self.width) - self.first


def bins_for(values: Collection[float]) -> Bins:
    """The narrowest that are few enough. Whole numbers get no columns between them."""
    low, high = min(values), max(values)
    narrowest = 1 if all(value % 1 == 0 for value in values) else 0
    width = next(w for w in _WIDTHS if w >= narrowest and _steps(high, w) - _steps(low, w) < _MOST_BINS)
    return Bins(width, _steps(low, width), _steps(high, width) - _steps(low, width) + 1)


def chartable(written: str) -> float | None:
    value = scales.number(written)
    return value if value is not None and abs(value) < LARGEST else None


def _steps(value: float, width: float) -> int:
    return math.floor(round(value / width, 9))  # rounded, since 0.3 / 0.1 is a hair under 3
