"""When to give up: a running test's chance of still winning, and the line where that is too low."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from ..inputs import Number, StatsError, finite, fraction
from .boundaries import Boundary


def conditional_power(boundary: Boundary, look: int, z: float, drift: float) -> float:
    """The chance of ending above the last line c, if the true effect is this drift δ.

    At information t it is Φ((z√t + δ(1 - t) - c) / √(1 - t)) (Lan and Wittes, 1988).

    Args:
        boundary: The planned line.
        look: Which look this is, counting from 1. It must not be the last.
        z: The z at this look.
        drift: The assumed true effect, as the z that it expects at full information.

    Example:
        >>> from abplayground import stats
        >>> round(stats.conditional_power(stats.boundary(4, "obf"), 2, z=0.04, drift=2.8), 2)
        0.2
    """
    if not 1 <= look < len(boundary.z):
        raise StatsError(f"look must be from 1 to {len(boundary.z) - 1}, before the last look.")
    z, drift = float(finite(z, "z")), float(finite(drift, "drift"))
    return chance_of_winning(boundary, boundary.information[look - 1], z, drift)


def with_futility(boundary: Boundary, drift: float, chance: float = 0.2) -> Boundary:
    """The same line, and under it the z at each look where `conditional_power` equals `chance`.

    It is non-binding: the line for a win stays as it is, so a team may carry on regardless.

    Args:
        boundary: The planned line.
        drift: The planned MDE, as the z that it expects at full information.
        chance: Give up when the chance of winning, if the lift is the MDE, is under this.

    Example:
        >>> from abplayground import stats
        >>> stats.with_futility(stats.boundary(4, "obf"), drift=2.8).futility.round(2)
        array([-1.61,  0.04,  1.04])
    """
    fraction(chance, "chance")
    line = futility_line(boundary, boundary.information[:-1], float(finite(drift, "drift")), chance)
    lowest = -boundary.z[:-1] if boundary.sides == 2 else -np.inf
    return replace(boundary, futility=np.clip(line, lowest, boundary.z[:-1]))


def chance_of_winning(plan: Boundary, t: float, z: float, drift: float) -> float:
    """At any information t before the plan's end."""
    end = plan.information[-1]
    expected_score = z * np.sqrt(t) + drift * (end - t)
    return float(ndtr((expected_score - plan.z[-1] * np.sqrt(end)) / np.sqrt(end - t)))


def futility_line(plan: Boundary, t: Number, drift: float, chance: float) -> Number:
    """`chance_of_winning`, solved for z."""
    end = plan.information[-1]
    score = plan.z[-1] * np.sqrt(end) - drift * (end - t) + ndtri(chance) * np.sqrt(end - t)
    return score / np.sqrt(t)
