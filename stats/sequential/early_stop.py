"""Inference after a sequential test has ended, by stage-wise ordering (Tsiatis, Rosner and Mehta, 1984)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy
from scipy.special import ndtri

from ..display import Result
from ..inputs import StatsError, finite, fraction
from .boundaries import Boundary
from .crossing import UNDERFLOW, walk


@dataclass(frozen=True, repr=False)
class AfterStopping(Result):
    """The median-unbiased estimate and its interval, as drifts, beside the naive estimate."""

    value: float
    low: float
    high: float
    pvalue: float
    naive: float

    def scaled(self, final_se: float) -> AfterStopping:
        """In the metric's units, given its standard error at full information."""
        value, low, high, naive = (
            final_se * each for each in (self.value, self.low, self.high, self.naive)
        )
        return AfterStopping(value, low, high, self.pvalue, naive)


def after_stopping(
    boundary: Boundary, look: int, z: float, *, alpha: float = 0.05
) -> AfterStopping:
    """The median-unbiased drift, by stage-wise ordering (Tsiatis, Rosner and Mehta, 1984).

    An earlier stop counts as more extreme than any later one. At the first look there is none, so
    the estimate is the naive one. The p-value has as many sides as the boundary.

    Args:
        boundary: The line that the test followed.
        look: Where it ended, counting from 1.
        z: Its z there.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import stats
        >>> round(stats.after_stopping(stats.boundary(4, "obf"), 3, 2.4).pvalue, 3)
        0.018
    """
    fraction(alpha, "alpha")
    z, looks = float(finite(z, "z")), len(boundary.z)
    if look not in range(1, looks + 1):
        raise StatsError(f"The look must be from 1 to {looks}, not {look}.")
    if boundary.sides == 2 and z < 0:
        mirror = after_stopping(boundary, look, -z, alpha=alpha)
        return AfterStopping(-mirror.value, -mirror.high, -mirror.low, mirror.pvalue, -mirror.naive)
    if look < looks and z < boundary.z[look - 1]:
        raise StatsError(
            f"A z of {z:g} does not stop look {look}, whose line is {boundary.z[look - 1]:.3f}."
        )
    times, line = boundary.information[:look], np.append(boundary.z[: look - 1], z)
    se = float(times[-1]) ** -0.5
    naive = z * se
    # One integration serves every drift. Looks that could not stop the test play no part.
    could_stop = np.append(line[:-1] < UNDERFLOW, True)
    times, line = times[could_stop], line[could_stop]
    reached = list(zip(walk(times, line, boundary.sides, min(naive, 0)), times, line, strict=True))

    @cache
    def as_extreme(drift: float) -> float:
        return sum(density.with_drift(drift).above(t, edge) for density, t, edge in reached)

    def drift_where(chance: float) -> float:
        low, high = naive - se, naive + se
        while as_extreme(low) > chance:
            low -= high - low
        while as_extreme(high) < chance:
            high += high - low
        return scipy.optimize.brentq(
            lambda drift: _probit(as_extreme(drift)) - ndtri(chance), low, high, xtol=1e-7
        )

    value, low, high = map(drift_where, (0.5, alpha / 2, 1 - alpha / 2))
    return AfterStopping(value, low, high, min(boundary.sides * as_extreme(0), 1.0), naive)


def _probit(chance: float) -> float:
    """On this scale the chance is nearly a straight line in the drift, so its root is found fast."""
    return float(ndtri(min(max(chance, 1e-300), 1 - 1e-15)))
