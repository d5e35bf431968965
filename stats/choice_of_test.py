"""Which test is valid for these two arms? Every comparison of users' data is made here.

Welch's test needs the difference to follow a bell curve. It does not when events are rare, or when
a skewed metric meets arms of unequal size: a small arm that misses the large values then has a low
mean and a low variance together, which looks like strong evidence.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .estimator import compare_moments
from .exact_tests import fisher_pvalue, reshuffle_pvalue
from .inputs import Flags, Floats
from .moments import Moments
from .results import Comparison, Estimate, Method

FEWEST_EVENTS = 10
# Limits on the difference's skewness. Beyond the first, only an exact test will do. Beyond the
# second, the small arm's variance is doubted, and sooner in the far tails that many looks use.
MOST_SKEW, DOUBTFUL_SKEW, DOUBTFUL_OVER_LOOKS = 0.2, 0.1, 0.05
# The variance of an arm this small is doubted too, if the other is much larger.
SMALL_ARM, MUCH_LARGER = 50, 1.5
# More orders raise a variance in step with the mean, and dearer orders with its square. Where events
# are too few to tell which, the power lies half-way (Tweedie, 1984).
MORE_ORDERS, MORE_OR_DEARER = 1, 1.5
TEST_NAMES = {"fisher": "Fisher's exact test", "reshuffle": "reshuffling the arms"}
WIDENED = (
    "The smaller arm may not show its true spread, so the interval is wider than Welch's. It "
    "allows for that arm being as varied as the other."
)


@dataclass(frozen=True)
class Rows:
    """The users behind two arms' moments. The metric's column comes first, then the covariates'."""

    columns: Sequence[Floats]
    in_a: Flags
    in_b: Flags

    def adjusted(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each arm's values of Y - θX. With no θ, they are the metric's own."""
        y = self.columns[0]
        for slope, x in zip(theta, self.columns[1:], strict=False):
            y = y - slope * x
        return y[self.in_a], y[self.in_b]


def valid_comparison(
    a: Moments,
    b: Moments,
    rows: Rows | None = None,
    *,
    binary: bool,
    alpha: float = 0.05,
    per_arm: bool = False,
    many_looks: bool = False,
) -> Comparison:
    """`compare_moments` where Welch's test holds, and otherwise the test that does."""
    smaller, larger = sorted([float(a.count), float(b.count)])
    # The difference's skewness is the metric's own, times this.
    imbalance = (smaller**-2 - larger**-2) / (1 / smaller + 1 / larger) ** 1.5 if smaller else 0
    mean, variance = _pooled(a, b)
    rate_skew = abs(1 - 2 * mean) / math.sqrt(variance) if binary and variance > 0 else 0
    needs_fisher = binary and (
        min(mean, 1 - mean) * smaller < FEWEST_EVENTS or rate_skew * imbalance > MOST_SKEW
    )
    if needs_fisher and smaller > 1 and variance > 0 and not (a.varies | b.varies)[0]:
        return _fisher(a, b)  # It alone can compare 0 of 5 with 5 of 5.
    t_test = partial(compare_moments, alpha=alpha, per_arm=per_arm)
    welch = t_test(a, b)
    if welch.difference.se == 0:
        return welch
    if needs_fisher:
        return _fisher(a, b)

    doubtful = DOUBTFUL_OVER_LOOKS if many_looks else MOST_SKEW if binary else DOUBTFUL_SKEW
    if binary and not welch.theta.size:
        skew = rate_skew * imbalance
    elif rows:
        # No sample is skewed by more than √n, so nearly equal arms need no pass over the rows.
        may_matter = imbalance * math.sqrt(smaller + larger) > doubtful
        skew = abs(_skewness(*rows.adjusted(welch.theta))) * imbalance if may_matter else 0
        if skew > MOST_SKEW or (not binary and _has_few_events(rows, mean, variance, smaller)):
            careful = [t_test(*arms).difference.pvalue for arms in _caught_up(a, b, MORE_OR_DEARER)]
            return _with_exact_pvalue(welch, "reshuffle", max([_reshuffled(welch, rows), *careful]))
    else:
        # An amount with a positive mean is taken to be as skewed as a gamma distribution, and
        # the covariates to explain none of its skew.
        assumed = rate_skew if binary else 2 * math.sqrt(variance) / mean if mean > 0 else 0
        skew = assumed * imbalance / min(1 - welch.variance_reduction, 1) ** 1.5

    if skew <= doubtful and not (smaller < SMALL_ARM and larger > MUCH_LARGER * smaller):
        return welch
    others = [t_test(a, b, equal_variances=True)]
    others += [t_test(*arms) for arms in _caught_up(a, b, MORE_ORDERS) if not binary]
    widest = max(welch, *others, key=lambda each: each.difference.half_width)
    return widest if widest is welch else replace(widest, notes=(WIDENED, *widest.notes))


def _pooled(a: Moments, b: Moments) -> tuple[float, float]:
    """The metric's mean and variance over both arms."""
    users, gap = max(a.count + b.count, 1), b.means[0] - a.means[0]
    share_b = b.count / users
    within = ((a.count - 1) * a.covariance[0, 0] + (b.count - 1) * b.covariance[0, 0]) / users
    return a.means[0] + share_b * gap, within + share_b * (1 - share_b) * gap**2


def _caught_up(a: Moments, b: Moments, power: float) -> list[tuple[Moments, Moments]]:
    """If the smaller arm is behind: both arms, with the variance it would have at the other's mean.

    Pooling or reshuffling lends it the large arm's prices. It may have fewer, dearer orders instead.
    """
    small, large = (a, b) if a.count < b.count else (b, a)
    if not (0 < small.means[0] < large.means[0] and small.count < large.count):
        return []
    covariance = small.covariance.copy()
    covariance[0, 0] *= (large.means[0] / small.means[0]) ** power
    raised = Moments(small.count, small.means, covariance, small.df)
    return [(raised, b) if small is a else (a, raised)]


def _skewness(*arms: Floats) -> float:
    """Of the users' values about their own arm's mean, so that a real effect is not skew."""
    residuals = np.concatenate([values - values.mean() for values in arms])
    squares = residuals * residuals
    return float(squares @ residuals / len(residuals) / squares.mean() ** 1.5)


def _has_few_events(rows: Rows, mean: float, variance: float, smaller_arm: float) -> bool:
    """Whether most users have 0, and the smaller arm expects too few who do not."""
    enough = min(FEWEST_EVENTS / smaller_arm, 0.5)
    # The share who are not 0 is at least mean² / E[Y²], which usually saves counting them.
    if mean**2 >= enough * (variance + mean**2):
        return False
    return bool(np.mean(rows.columns[0][rows.in_a | rows.in_b] != 0) < enough)


def _fisher(a: Moments, b: Moments) -> Comparison:
    (rate_a, users_a), (rate_b, users_b) = ((float(arm.means[0]), int(arm.count)) for arm in (a, b))
    pvalue = fisher_pvalue(round(rate_a * users_a), users_a, round(rate_b * users_b), users_b)
    seen = Estimate.without_interval(rate_b - rate_a)
    unadjusted = Comparison(seen, None, rate_a, np.empty(0), 0.0, users_a, users_b, rate_a, rate_b)
    return _with_exact_pvalue(unadjusted, "fisher", pvalue)


def _reshuffled(welch: Comparison, rows: Rows) -> float:
    a, b = rows.adjusted(welch.theta)
    return reshuffle_pvalue(np.append(a, b), np.repeat([False, True], [len(a), len(b)]))


def _with_exact_pvalue(result: Comparison, method: Method, pvalue: float) -> Comparison:
    gap, baseline = result.difference.value, result.baseline
    notes = [
        "There are too few events, or the values are too skewed, for a normal interval. "
        f"The p-value is from {TEST_NAMES[method]}."
    ]
    has_lift = result.mean_a != 0 and baseline != 0
    if not has_lift:
        notes.append("There is no lift in percent, because the control's mean is 0.")
    return replace(
        result,
        difference=Estimate.without_interval(gap, pvalue),
        lift=Estimate.without_interval(gap / abs(baseline), pvalue) if has_lift else None,
        method=method,
        notes=tuple(notes),
    )
