"""A chart's axis: its title, its range and its labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

PERCENT, LIFT, POINTS = ".1~%", "+.2~%", "points"


@dataclass(frozen=True)
class Axis:
    """Without a title it is hidden. `format` is d3's, or `POINTS`. `ticks` are places with labels."""

    title: str | None
    low: float
    high: float
    format: str = ",~r"
    ticks: tuple[tuple[float, str], ...] = ()

    @classmethod
    def around(cls, title: str | None, values: ArrayLike, format: str = ",~r") -> Axis:
        """Just wide enough for the values, rounded outwards so that small changes keep it still."""
        given = np.asarray(values, dtype=float)
        low, high = given[np.isfinite(given)].min(), given[np.isfinite(given)].max()
        step = 2.0 ** np.floor(np.log2((high - low or abs(high) or 1) / 8))
        return cls(
            title, (np.ceil(low / step) - 1) * step, (np.floor(high / step) + 1) * step, format
        )

    @classmethod
    def counting(cls, title: str, low: float, high: float, places: Iterable[int]) -> Axis:
        return cls(title, low, high, ticks=tuple((place, str(place)) for place in places))

    @staticmethod
    def covering(axes: Sequence[Axis]) -> Axis:
        """One axis for all of a chart's frames, so that it stays still."""
        low, high = min(axis.low for axis in axes), max(axis.high for axis in axes)
        return replace(axes[0], low=float(low), high=float(high))
