"""Inference after a sequential test has ended, by stage-wise ordering (Tsiatis, Rosner and Mehta, 1984)."""

from dataclasses import dataclass

from scipy.optimize import brentq

from ._inputs import StatsError, finite, fraction
from .boundaries import Boundary
from .crossing import walk


@dataclass(frozen=True)
class AfterStopping:
    """The median-unbiased estimate and its interval, as drifts, beside the naive estimate."""

    value: float
    low: float
    high: float
    pvalue: float
    naive: float

    def scaled(self, final_se: float) -> "AfterStopping":
        """In the metric's units, given its standard error at full information."""
        value, low, high, naive = (
            final_se * each for each in (self.value, self.low, self.high, self.naive)
        )
        return AfterStopping(value, low, high, self.pvalue, naive)


def after_stopping(
    boundary: Boundary, look: int, z: float, *, alpha: float = 0.05
) -> AfterStopping:
    """For a test that ended with this z at this look, counting from 1.

    An earlier stop counts as more extreme than any later one. At the first look there is none, so
    the estimate is the naive one. The p-value has as many sides as the boundary.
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
    times, line = boundary.information[:look], boundary.z[:look].copy()
    line[-1] = z

    def as_extreme(drift: float) -> float:
        reached = zip(walk(times, line, boundary.sides, drift), times, line, strict=True)
        return sum(running.above(t, edge) for running, t, edge in reached)

    def drift_where(chance: float) -> float:
        low, high = naive - se, naive + se
        while as_extreme(low) > chance:
            low -= high - low
        while as_extreme(high) < chance:
            high += high - low
        return brentq(lambda drift: as_extreme(drift) - chance, low, high, xtol=1e-7)

    se = float(times[-1]) ** -0.5
    naive = z * se
    value, low, high = map(drift_where, (0.5, alpha / 2, 1 - alpha / 2))
    return AfterStopping(value, low, high, min(boundary.sides * as_extreme(0), 1.0), naive)
