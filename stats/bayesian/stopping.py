"""Bayesian stopping rules as lines for z, which shows how often they ship a useless change."""

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ..inputs import Floats, Number, finite, fraction, positive
from ..sequential.boundaries import Boundary, schedule
from .textbook import expected_loss


def chance_at(z: Number) -> Number:
    """Under a flat prior, the chance that B is better."""
    return ndtr(z)


def line_for_chance(chance: float) -> float:
    """Under a flat prior, the chance that B is better is Φ(z). This is the z where it passes.

    Args:
        chance: The threshold, such as 0.95.

    Example:
        >>> from abplayground import stats
        >>> round(stats.line_for_chance(0.95), 3)
        1.645
    """
    fraction(chance, "chance")
    return float(ndtri(chance))


def line_for_loss(loss: float, se: ArrayLike) -> Floats:
    """Under a flat prior, B's expected loss is se (φ(z) - z Φ(-z)). This is the z where it passes.

    Args:
        loss: The threshold, in the metric's units.
        se: The standard error at each look.

    Example:
        >>> from abplayground import stats
        >>> stats.line_for_loss(0.01, [0.4, 0.2]).round(2)
        array([1.57, 1.26])
    """
    positive(loss, "loss")

    def line(allowed: float) -> float:
        return scipy.optimize.brentq(lambda z: expected_loss(z, 1) - allowed, -allowed - 1, 40)

    return np.array([line(loss / each) for each in np.atleast_1d(finite(se, "se"))])


def chance_rule(looks: int, chance: float) -> Boundary:
    """Ship B once its chance of being better passes `chance`. `spent` counts the false wins."""
    return Boundary.from_line(looks, line_for_chance(chance), sides=1)


def loss_rule(looks: int, loss: float, final_se: float) -> Boundary:
    """Ship B once its expected loss is under `loss`. `spent` counts the false wins."""
    se = final_se / np.sqrt(schedule(looks))
    return Boundary.from_line(looks, line_for_loss(loss, se), sides=1)
