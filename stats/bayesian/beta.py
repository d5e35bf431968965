"""The beta-binomial posterior of two conversion rates, by quadrature."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, betaln, digamma, expit, ndtri, xlog1py, xlogy, zeta

from ..inputs import Floats, StatsError, counts
from .posterior import Posterior

# The tanh-sinh rule for an average over a distribution's quantiles. Its points crowd towards 0
# and 1, so it is as exact for 0 conversions out of 1 as for a million users.
_STEPS = np.linspace(-3, 3, 41)
QUANTILES = expit(np.pi * np.sinh(_STEPS))
WEIGHTS = np.cosh(_STEPS) * QUANTILES * QUANTILES[::-1]
WEIGHTS /= WEIGHTS.sum()


class Beta(NamedTuple):
    """A belief about one rate: the prior's counts, plus the users who did and did not convert."""

    yes: float
    no: float

    @classmethod
    def after(cls, converted: float, users: float, prior: tuple[float, float] = (1, 1)) -> Beta:
        return cls(prior[0] + converted, prior[1] + users - converted)

    @property
    def mean(self) -> float:
        return self.yes / (self.yes + self.no)

    @property
    def variance(self) -> float:
        return self.mean * (1 - self.mean) / (self.yes + self.no + 1)

    def quantile(self, share: ArrayLike) -> Floats:
        return betaincinv(*self, share)

    def below(self, rate: ArrayLike) -> Floats:
        return betainc(*self, np.minimum(rate, 1))

    def density(self, rate: Floats) -> Floats:
        inside = (rate > 0) & (rate < 1)
        rate = np.where(inside, rate, self.mean)
        log = xlogy(self.yes - 1, rate) + xlog1py(self.no - 1, -rate) - betaln(*self)
        return np.exp(log) * inside

    def log_moments(self) -> tuple[float, float]:
        """The mean and variance of the rate's logarithm."""
        total = self.yes + self.no
        return digamma(self.yes) - digamma(total), zeta(2, self.yes) - zeta(2, total)


def gap_density(a: Beta, b: Beta, gap: Floats) -> Floats:
    """The density of B's rate minus A's, averaged over whichever belief is the sharper."""
    if a.variance <= b.variance:
        return b.density(a.quantile(QUANTILES) + gap[..., None]) @ WEIGHTS
    return gap_density(b, a, -gap)


def beta_posterior(
    converted_a: float,
    users_a: float,
    converted_b: float,
    users_b: float,
    *,
    prior: tuple[float, float] = (1, 1),
    higher_is_better: bool = True,
) -> Posterior:
    """Each rate's posterior is Beta(a + conversions, b + non-conversions), for a Beta(a, b) prior.

    The losses are in rate units. The median and the interval are the lift's.

    Args:
        converted_a: A's users who converted.
        users_a: All of A's users.
        converted_b: B's users who converted.
        users_b: All of B's users.
        prior: The prior's a and b, for both arms. The default is flat.
        higher_is_better: False swaps the chance and the losses, and never the interval.

    Example:
        >>> from abplayground import stats
        >>> round(stats.beta_posterior(100, 1000, 120, 1000).chance_b_better, 3)
        0.923
    """
    counts(converted_a, users_a, "A")
    counts(converted_b, users_b, "B")
    if len(prior) != 2 or not all(0.05 <= each < math.inf for each in prior):
        raise StatsError(f"The prior needs two numbers, each 0.05 or more, not {prior}.")
    a, b = Beta.after(converted_a, users_a, prior), Beta.after(converted_b, users_b, prior)

    # Averaging over the sharper belief leaves the other's distribution smooth between the points.
    swapped = b.log_moments()[1] < a.log_moments()[1]
    ratio = _Ratio(a, b) if swapped else _Ratio(b, a)
    ahead, lead, lag = ratio.race()
    low, median, high = (math.exp(ratio.log_quantile(share)) for share in (0.025, 0.5, 0.975))
    if swapped:
        low, median, high = 1 / high, 1 / median, 1 / low
    if swapped == higher_is_better:
        ahead, lead, lag = 1 - ahead, lag, lead

    density = partial(_lift_density, ratio, swapped)
    thin = min(converted_a, converted_b) < 5 * prior[0]
    thin |= min(users_a - converted_a, users_b - converted_b) < 5 * prior[1]
    warning = "An arm has so little data that the prior decides much of this. Try another prior."
    notes = (warning,) if thin else ()
    return Posterior(ahead, lead, lag, median - 1, low - 1, high - 1, "lift", density, notes)


def _lift_density(ratio: _Ratio, swapped: bool, lift: ArrayLike) -> Floats:
    times = np.maximum(1 + np.asarray(lift, dtype=float), 1e-100)
    return ratio.density(1 / times) / times**2 if swapped else ratio.density(times)


class _Ratio:
    """The distribution of one rate over another, whose belief is the sharper."""

    def __init__(self, top: Beta, bottom: Beta) -> None:
        self.top, self.bottom = top, bottom
        self.rates = bottom.quantile(QUANTILES)

    def race(self) -> tuple[float, float, float]:
        """The chance that the top rate is the higher, its expected lead, and its expected lag."""
        top, bottom, rates = self.top, self.bottom, self.rates
        if bottom.mean > 0.5:  # Near 1 a float cannot tell rates apart, so race the other outcome.
            top, bottom = Beta(top.no, top.yes), Beta(bottom.no, bottom.yes)
            rates = bottom.quantile(QUANTILES)
        behind = top.below(rates)
        lag = WEIGHTS @ (rates * behind - top.mean * Beta(top.yes + 1, top.no).below(rates))
        lead = lag + (top.mean - bottom.mean)
        ahead = min(max(1 - float(WEIGHTS @ behind), 0.0), 1.0)
        lead, lag = max(float(lead), 0.0), max(float(lag), 0.0)
        return (ahead, lead, lag) if top is self.top else (1 - ahead, lag, lead)

    def below(self, times: float) -> float:
        rates, share = self.rates, 1.0
        if times * rates[-1] > 1:  # No rate passes 1: integrate up to that corner, not across it.
            share = float(self.bottom.below(1 / times))
            rates = self.bottom.quantile(share * QUANTILES)
        return 1 - share + share * float(WEIGHTS @ self.top.below(times * rates))

    def log_quantile(self, share: float) -> float:
        (top_mean, top_spread), (mean, spread) = self.top.log_moments(), self.bottom.log_moments()
        centre, sd, goal = top_mean - mean, math.sqrt(top_spread + spread), ndtri(share)

        def miss(sds: float) -> float:
            return ndtri(min(max(self.below(math.exp(centre + sds * sd)), 1e-15), 1 - 1e-15)) - goal

        # On this scale the ratio is nearly normal, so the secant method lands in a step or two.
        before, missed = goal, miss(goal)
        sds = goal - missed
        for _ in range(4):
            if abs(sds) > 6 or (now := miss(sds)) == missed:
                break
            if abs(now) < 1e-8:
                return centre + sd * sds
            before, missed, sds = sds, now, sds - now * (sds - before) / (now - missed)
        # Failing that: by Cantelli's inequality, any distribution has the quantile between these.
        limits = -math.sqrt((1 - share) / share), math.sqrt(share / (1 - share))
        return centre + sd * scipy.optimize.brentq(miss, *limits, xtol=1e-8)

    def density(self, times: Floats) -> Floats:
        return self.top.density(times[..., None] * self.rates) @ (WEIGHTS * self.rates)
