"""Intervals for a lift, which is a difference divided by a baseline that is itself noisy."""

import math
from dataclasses import replace

import numpy as np
import scipy
from scipy.special import ndtr, stdtrit

from .inputs import Number
from .results import BaselineNoise, Comparison, Estimate, Lift

# The search for a ratio of two rates runs from e^-40 to e^40, which no real counts can pass.
LOG_RATIO_RANGE = 40


def fieller(difference: Estimate, baseline: Number, noise: BaselineNoise, critical: Number) -> Lift:
    """Return the lifts L for which `difference - L * |baseline|` could be 0 (Fieller, 1954).

    The interval reaches `critical` standard errors. If it has no ends, the lift is NaN.
    """
    size, covariance = np.abs(baseline), np.sign(baseline) * noise.covariance
    squared = size**2 - critical**2 * noise.variance
    linear = difference.value * size - critical**2 * covariance
    constant = difference.value**2 - (critical * difference.se) ** 2
    bounded = np.where(squared > 0, 1.0, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = np.sqrt(np.maximum(linear**2 - squared * constant, 0)) * bounded
        lift = difference.value / size * bounded
        se = contrast_se(difference, baseline, noise, lift) / size
        low, high = (linear - reach) / squared, (linear + reach) / squared
    return Lift.of(lift, se, low, high, difference.pvalue, difference.df)


def contrast_se(
    difference: Estimate, baseline: Number, noise: BaselineNoise, lift: Number
) -> Number:
    """Return the standard error of `difference - lift * |baseline|`, which is B - (1 + lift) A."""
    covariance = np.sign(baseline) * noise.covariance
    variance = difference.se**2 - 2 * lift * covariance + lift**2 * noise.variance
    return np.sqrt(np.maximum(variance, 0))


def critical_t(line: Number, df: Number) -> Number:
    """Return the t that is as rare as a z on this line, or NaN for a line that nothing reaches."""
    tail = ndtr(-line)
    return np.where(tail > 0, -stdtrit(df, tail), np.nan)[()]


def intervals_at_line(result: Comparison, line: float) -> tuple[Estimate, Lift | None]:
    """Return the difference and the lift, with intervals that exclude 0 when z is beyond the line.

    The lift's ends are NaN if the baseline cannot be told from 0 at this line.
    """
    gap, critical = result.difference, float(critical_t(line, result.difference.df))
    gap = replace(gap, low=gap.value - critical * gap.se, high=gap.value + critical * gap.se)
    if result.lift is None:
        return gap, None
    wide = fieller(gap, result.baseline, result.baseline_noise, critical)
    return gap, replace(result.lift, low=wide.low, high=wide.high, pvalue=math.nan)


def within_a_rates_range(lift: Lift | None) -> Lift | None:
    """Return the lift with its interval cut at -100%, since a rate cannot fall further."""
    return replace(lift, low=-1.0) if lift and lift.low < -1 else lift


def score_limit(rates: tuple[float, float], users: tuple[int, int], z: float) -> float:
    """Return the lift in a rate at which the score test gives this z (Koopman, 1984).

    That test takes its variance from the rates that the lift implies, and not from those that were
    seen. A positive z gives the interval's low end, and a negative z its high end.
    """
    (rate_a, rate_b), (users_a, users_b) = rates, users
    events = rate_a * users_a + rate_b * users_b

    def surplus(log_ratio: float) -> float:
        ratio = math.exp(log_ratio)
        # The likeliest rate for A, if B's is `ratio` times it, is a quadratic's smaller root.
        linear = users_a * (1 + rate_a * ratio) + users_b * (ratio + rate_b)
        root = math.sqrt(max(linear**2 - 4 * ratio * (users_a + users_b) * events, 0))
        in_a = 2 * events / (linear + root)
        in_b = ratio * in_a
        variance = in_b * (1 - in_b) / users_b + ratio**2 * in_a * (1 - in_a) / users_a
        return rate_b - ratio * rate_a - z * math.sqrt(max(variance, 0))

    if surplus(-LOG_RATIO_RANGE) <= 0:
        return -1.0
    if surplus(LOG_RATIO_RANGE) >= 0:
        return math.inf
    return math.expm1(scipy.optimize.brentq(surplus, -LOG_RATIO_RANGE, LOG_RATIO_RANGE))
