"""What a line does to tests with a given true effect: its power, its duration, its optimism."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ._inputs import Floats, finite, fraction
from .boundaries import Boundary
from .crossing import walk


@dataclass(frozen=True)
class Characteristics:
    """`upper` and `lower` hold each look's chance of a first crossing.

    `power` sums the upper line's. `winning_estimate` is the average drift that those tests report.
    """

    power: float
    crossed_lower: float
    expected_information: float
    winning_estimate: float
    upper: Floats
    lower: Floats


def operating_characteristics(boundary: Boundary, drift: float) -> Characteristics:
    """Integrate the line under a true effect. `drift` is the expected z at full information."""
    drift = float(finite(drift, "drift"))
    times, line = boundary.information, boundary.z
    looks = list(zip(walk(times, line, boundary.sides, drift), times, line, strict=True))
    upper = np.array([running.above(t, z) for running, t, z in looks])
    lower = np.array([running.below(t, -z) * (boundary.sides - 1) for running, t, z in looks])
    estimates = sum(running.estimate_above(t, z) for running, t, z in looks)
    power = min(float(upper.sum()), 1.0)
    return Characteristics(
        power=power,
        crossed_lower=min(float(lower.sum()), 1.0),
        expected_information=float(times[-1] - (upper + lower) @ (times[-1] - times)),
        winning_estimate=estimates / power if power else np.nan,
        upper=upper,
        lower=lower,
    )


def mde_drift(*, alpha: float = 0.05, power: float = 0.8) -> float:
    """The drift of the minimum detectable effect, for one two-sided look: 2.80 by default."""
    fraction(alpha, "alpha")
    fraction(power, "power")
    return float(ndtri(power) - ndtri(alpha / 2))
