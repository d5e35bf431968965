"""What a line does to tests with a given true effect: its power, its duration, its optimism."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from ..display import Result
from ..inputs import Floats, finite, fraction
from .boundaries import Boundary
from .crossing import walk


@dataclass(frozen=True, repr=False)
class Characteristics(Result):
    """`upper` and `lower` hold each look's chance of a first crossing, and `gave_up` that of futility.

    `power` sums the upper line's. `winning_estimate` is the average drift that those tests report,
    and `overstatement` is the share by which that exceeds the true drift.
    """

    power: float
    crossed_lower: float
    expected_information: float
    winning_estimate: float
    overstatement: float
    upper: Floats = field(repr=False)
    lower: Floats = field(repr=False)
    gave_up: Floats = field(repr=False)


def operating_characteristics(boundary: Boundary, drift: float) -> Characteristics:
    """A line's power and duration, by integration (Armitage, McPherson and Rowe, 1969).

    Args:
        boundary: The line. Any futility line is taken to be obeyed.
        drift: The true effect, as the z that it expects at full information.

    Example:
        >>> from abplayground import stats
        >>> round(stats.operating_characteristics(stats.boundary(4, "obf"), drift=2.8).power, 2)
        0.79
    """
    drift = float(finite(drift, "drift"))
    times, line = boundary.information, boundary.z
    looks = list(
        zip(walk(times, line, boundary.sides, drift, boundary.futility), times, line, strict=True)
    )
    upper = np.array([density.above(t, z) for density, t, z in looks])
    lower = np.array([density.below(t, -z) * (boundary.sides - 1) for density, t, z in looks])
    gave_up = np.zeros(len(times))
    for look, floor in enumerate([] if boundary.futility is None else boundary.futility):
        gave_up[look] = max(looks[look][0].below(times[look], floor) - lower[look], 0)
    estimates = sum(density.estimate_above(t, z) for density, t, z in looks)
    power = min(float(upper.sum()), 1.0)
    return Characteristics(
        power=power,
        crossed_lower=min(float(lower.sum()), 1.0),
        expected_information=float(times[-1] - (upper + lower + gave_up) @ (times[-1] - times)),
        winning_estimate=estimates / power if power else np.nan,
        overstatement=estimates / power / drift - 1 if power and drift else np.nan,
        upper=upper,
        lower=lower,
        gave_up=gave_up,
    )


def mde_drift(*, alpha: float = 0.05, power: float = 0.8) -> float:
    """The drift of the minimum detectable effect, for one look: z(1 - α/2) + z(power).

    Args:
        alpha: The two-sided chance of a false alarm.
        power: The chance of finding the effect.

    Example:
        >>> from abplayground import stats
        >>> round(stats.mde_drift(), 2)
        2.8
    """
    fraction(alpha, "alpha")
    fraction(power, "power")
    return float(ndtri(power) - ndtri(alpha / 2))
