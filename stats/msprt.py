"""Always-valid p-values and intervals: the mSPRT of Johari, Koomen, Pekelis and Walsh (2017)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, StatsError, finite, fraction, positive
from .boundaries import Boundary, schedule


@dataclass(frozen=True)
class AlwaysValid:
    """One entry a look. `pvalue` is the smallest so far; the interval and `line` are the look's own."""

    pvalue: Floats
    low: Floats
    high: Floats
    line: Floats


def always_valid(
    difference: ArrayLike, se: ArrayLike, tau: float, *, alpha: float = 0.05
) -> AlwaysValid:
    """Safe to read at every look. `tau` is the size of effect to tune for, in the metric's units."""
    fraction(alpha, "alpha")
    positive(tau, "tau")
    difference = np.atleast_1d(finite(difference, "difference"))
    se = np.atleast_1d(finite(se, "se"))
    if se.shape != difference.shape[-1:] and se.shape != difference.shape:
        raise StatsError(f"Give an se for each look: found {se.shape} for {difference.shape}.")
    if (se <= 0).any():
        raise StatsError(f"Every se must be above 0, but one is {se.min():g}.")
    sharpness = (tau / se) ** 2
    shrink, penalty = sharpness / (1 + sharpness), np.log1p(sharpness)
    log_ratio = (shrink * (difference / se) ** 2 - penalty) / 2
    pvalue = np.exp(-np.maximum.accumulate(np.maximum(log_ratio, 0), axis=-1))
    line = np.sqrt((penalty - 2 * np.log(alpha)) / shrink)
    return AlwaysValid(pvalue, difference - line * se, difference + line * se, line)


def always_valid_boundary(looks: int | ArrayLike, tau: float, *, alpha: float = 0.05) -> Boundary:
    """The same test as a line for z. Here `tau` is a drift: it counts final standard errors."""
    information = schedule(looks)
    line = always_valid(np.zeros_like(information), information**-0.5, tau, alpha=alpha).line
    return Boundary.from_line(information, line)
