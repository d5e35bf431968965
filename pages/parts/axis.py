"""A chart's axis: its title, its range and its labels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

PERCENT, LIFT = ".1~%", "+.2~%"


@dataclass(frozen=True)
class Axis:
    """Without a title it is hidden. `format` is d3's, or "points"; `ticks` are places with labels."""

    title: str | None
    low: float
    high: float
    format: str = ",~r"
    ticks: Mapping[float, str | list[str]] | None = None

    @classmethod
    def around(cls, title: str | None, values: ArrayLike, format: str = ",~r") -> "Axis":
        """Just wide enough for the values, rounded outwards so that small changes keep it still."""
        given = np.asarray(values, dtype=float)
        low, high = given[np.isfinite(given)].min(), given[np.isfinite(given)].max()
        step = 2.0 ** np.floor(np.log2((high - low or abs(high) or 1) / 8))
        return cls(
            title, (np.ceil(low / step) - 1) * step, (np.floor(high / step) + 1) * step, format
        )
