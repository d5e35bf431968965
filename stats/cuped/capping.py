"""Two ways to tame very large values. Both change the question, so neither is ever a default."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..display import Result
from ..inputs import Floats, Number, StatsError, finite, fraction
from ..results import Estimate, Lift


@dataclass(frozen=True, repr=False)
class Capped(Result):
    """The values after capping, the cap, how many were cut down to it, and what was done."""

    values: Floats = field(repr=False)
    cap: Number
    count: Number
    notes: tuple[str, ...]


def cap(y: ArrayLike, quantile: float = 0.99) -> Capped:
    """Winsorise: each value becomes min(value, the quantile). A 0/1 metric is left alone.

    Args:
        y: The users of all arms together, so that they share one cap. They run along the last axis.
        quantile: Where to cut. If that is at 0, it is taken among the values that are not 0.

    Example:
        >>> from abplayground import stats
        >>> stats.cap([1, 2, 3, 4, 100], quantile=0.75).values
        array([1., 2., 3., 4., 4.])
    """
    fraction(quantile, "quantile")
    y = finite(y, "The metric")
    if not y.size:
        raise StatsError("There are no values to cap.")
    if ((y == 0) | (y == 1)).all():
        return Capped(y, 1.0, 0, ("A 0/1 metric has no outliers, so it was not capped.",))
    limit, among = np.quantile(y, quantile, axis=-1), ""
    if np.any(limit == 0):
        limit = np.where(
            limit == 0, np.nanquantile(np.where(y == 0, np.nan, y), quantile, axis=-1), limit
        )[()]
        limit = np.where(limit < 0, 0, limit)[()]
        among = " of the non-zero values, because that of all values is 0"
    count = (y > limit[..., None]).sum(axis=-1)
    note = (
        f"Capped {np.max(count):,} value(s) at {np.max(limit):,.6g}, the "
        f"P{100 * quantile:g}{among}. Any effect above the cap is left out."
    )
    return Capped(np.minimum(y, limit[..., None]), limit, count, (note,) if y.ndim == 1 else ())


def lift_from_logs(difference: Estimate) -> Lift:
    """A difference in log(1 + Y), as a lift in the geometric mean of 1 + Y: not in the mean of Y."""
    value, low, high = np.expm1([difference.value, difference.low, difference.high])
    return Lift(value, difference.se * (1 + value), low, high, difference.pvalue)
