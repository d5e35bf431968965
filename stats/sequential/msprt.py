"""Always-valid p-values and intervals: the mSPRT of Johari, Koomen, Pekelis and Walsh (2017)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..display import Result
from ..inputs import Floats, StatsError, finite, fraction, positive
from .boundaries import Boundary, schedule
from .textbook import msprt_line, msprt_log_ratio


@dataclass(frozen=True, repr=False)
class AlwaysValid(Result):
    """One entry a look. `pvalue` is the smallest so far; the interval and `line` are the look's own."""

    pvalue: Floats
    low: Floats
    high: Floats
    line: Floats


def always_valid(
    difference: ArrayLike, se: ArrayLike, tau: float, *, alpha: float = 0.05
) -> AlwaysValid:
    """A p-value that is safe to read at every look: 1 / the mSPRT's highest ratio so far.

    Args:
        difference: The estimate at each look.
        se: Its standard error at each look.
        tau: The size of effect to tune for, in the metric's units.
        alpha: The chance of a false alarm, over all the looks.

    Example:
        >>> from abplayground import stats
        >>> stats.always_valid([0.02, 0.03], [0.012, 0.008], tau=0.02).pvalue.round(3)
        array([0.7  , 0.006])
    """
    fraction(alpha, "alpha")
    positive(tau, "tau")
    difference = np.atleast_1d(finite(difference, "difference"))
    se = np.atleast_1d(finite(se, "se"))
    if se.shape != difference.shape[-1:] and se.shape != difference.shape:
        raise StatsError(f"Give an se for each look: found {se.shape} for {difference.shape}.")
    if (se <= 0).any():
        raise StatsError(f"Every se must be above 0, but one is {se.min():g}.")
    log_ratio = msprt_log_ratio(difference, se, tau)
    pvalue = np.exp(-np.maximum.accumulate(np.maximum(log_ratio, 0), axis=-1))
    line = msprt_line(se, tau, alpha)
    return AlwaysValid(pvalue, difference - line * se, difference + line * se, line)


def always_valid_boundary(looks: int | ArrayLike, tau: float, *, alpha: float = 0.05) -> Boundary:
    """The mSPRT as a line for z (Johari, Koomen, Pekelis and Walsh, 2017).

    Args:
        looks: A count of equal looks, or their information fractions.
        tau: The effect to tune for, as a drift: it counts final standard errors.
        alpha: The chance of a false alarm, over all the looks.

    Example:
        >>> from abplayground import stats
        >>> stats.always_valid_boundary(2, tau=2.8).z.round(2)
        array([3.09, 3.04])
    """
    information = schedule(looks)
    fraction(alpha, "alpha")
    positive(tau, "tau")
    return Boundary.from_line(information, msprt_line(information**-0.5, tau, alpha))
