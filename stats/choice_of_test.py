"""The one test for two arms of users. It always gives an interval.

Welch's test needs the difference to follow a bell curve. It does not when events are rare, or when
a skewed metric meets arms of unequal size: a small arm that misses the large values then has a low
mean and a low variance together, which looks like strong evidence. There the variance is worked
out in several ways, and the widest interval is used.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .estimator import compare_moments
from .inputs import Flags, Floats
from .lifts import within_a_rates_range
from .moments import Moments
from .results import Comparison

# Welch's test stands alone while the difference's skewness is within this, even in the far tails
# that many looks and many segments use.
MOST_SKEW = 0.05
# A smaller arm cannot show its own variance with fewer events than this.
FEWEST_EVENTS = 10
# Nor can an arm this small, if the other is much larger.
SMALL_ARM, MUCH_LARGER = 50, 1.5
# An amount keeps its sign if the other sign has under this share of Σ|y|, as a few refunds do.
OTHER_SIGNS_SHARE = 0.05
WIDENED = (
    "An arm may have too few users, events or large values to show its true spread. So the "
    "interval is wider than Welch's."
)


@dataclass(frozen=True)
class Rows:
    """The users behind two arms' moments. The metric's column comes first, then the covariates'."""

    columns: Sequence[Floats]
    in_a: Flags
    in_b: Flags

    def adjusted(self, theta: Floats) -> tuple[Floats, Floats]:
        """Return each arm's values of Y - θX. With no θ, they are the metric's own."""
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
    keeps_sign: bool | None = None,
    alpha: float = 0.05,
    per_arm: bool = False,
) -> Comparison:
    """Return Welch's test where it holds, and elsewhere the t test with the widest interval.

    If `keeps_sign` is None, it is judged from the rows, or else from the moments.
    """
    if binary and (a.means.size == 1 or not (a.varies[0] or b.varies[0])):
        return _compare_rates(a.select(0), b.select(0), alpha)  # No covariate has work to do.
    t_test = partial(compare_moments, alpha=alpha, per_arm=per_arm)
    welch = t_test(a, b)
    if welch.difference.se == 0 or _welch_holds(a, b, binary, rows, welch):
        return welch
    others = [t_test(a, b, equal_variances=True)]
    caught_up = None if binary else _with_small_arm_caught_up(a, b)
    if caught_up and (_keeps_sign(a, b, rows) if keeps_sign is None else keeps_sign):
        others.append(t_test(*caught_up))
    return _widest(welch, *others)


def keeps_its_sign(total: float, total_size: float) -> bool:
    """Return whether nearly all of an amount lies on one side of 0, given Σy and Σ|y|, or their means."""
    other_sign = (total_size - abs(total)) / 2
    return other_sign < OTHER_SIGNS_SHARE * total_size


def values_keep_their_sign(y: Floats) -> bool:
    """Return whether nearly all of an amount lies on one side of 0, given each user's value."""
    return keeps_its_sign(y.sum(), np.abs(y).sum())


def _compare_rates(a: Moments, b: Moments, alpha: float) -> Comparison:
    """Compare two rates with no covariate. Student's test takes the pooled rate's variance."""

    def student() -> Comparison:
        pooled = a.merge(b).covariance
        arms = (Moments(arm.count, arm.means, pooled) for arm in (a, b))
        return compare_moments(*arms, alpha=alpha, equal_variances=True)

    if a.varies[0] or b.varies[0]:
        welch = compare_moments(a, b, alpha=alpha)
        result = welch if _welch_holds(a, b, True, None, welch) else _widest(welch, student())
    else:
        result = student()  # It alone can compare 0 of 5 with 5 of 5.
    return replace(result, lift=within_a_rates_range(result.lift))


def _widest(welch: Comparison, *others: Comparison) -> Comparison:
    widest = max(welch, *others, key=lambda each: each.difference.half_width)
    return welch if widest is welch else replace(widest, notes=(WIDENED, *widest.notes))


def _welch_holds(
    a: Moments, b: Moments, binary: bool, rows: Rows | None, welch: Comparison
) -> bool:
    """Return whether each arm shows its own variance, and the difference is nearly symmetric."""
    smaller, larger = sorted([float(a.count), float(b.count)])
    mean, variance = _pooled(a, b)
    is_lopsided = smaller < SMALL_ARM and larger > MUCH_LARGER * smaller
    has_few_events = binary and min(mean, 1 - mean) * smaller < FEWEST_EVENTS
    if is_lopsided or has_few_events or not (a.varies & b.varies)[0]:
        return False
    # The difference's skewness is the metric's own, times this.
    imbalance = (smaller**-2 - larger**-2) / (1 / smaller + 1 / larger) ** 1.5
    # No sample is skewed by more than √n, so nearly equal arms need no pass over the rows.
    if imbalance * math.sqrt(smaller + larger) <= MOST_SKEW:
        return True
    if rows:
        return abs(_skewness(*rows.adjusted(welch.theta))) * imbalance <= MOST_SKEW
    # With no rows, an amount is taken to be as skewed as a gamma distribution, and the covariates
    # to explain none of the skew.
    sd = math.sqrt(variance)
    skewness = abs(1 - 2 * mean) / sd if binary else 2 * sd / abs(mean) if mean else math.inf
    return skewness / min(1 - welch.variance_reduction, 1) ** 1.5 * imbalance <= MOST_SKEW


def _pooled(a: Moments, b: Moments) -> tuple[float, float]:
    """Return the metric's mean and variance over both arms."""
    users, gap = a.count + b.count, b.means[0] - a.means[0]
    share_b = b.count / users
    within = ((a.count - 1) * a.covariance[0, 0] + (b.count - 1) * b.covariance[0, 0]) / users
    return a.means[0] + share_b * gap, within + share_b * (1 - share_b) * gap**2


def _skewness(*arms: Floats) -> float:
    """Return the values' skewness about their own arm's mean, so that an effect is not skew."""
    residuals = np.concatenate([values - values.mean() for values in arms])
    squares = residuals * residuals
    return float(squares @ residuals / len(residuals) / squares.mean() ** 1.5)


def _with_small_arm_caught_up(a: Moments, b: Moments) -> tuple[Moments, Moments] | None:
    """Return both arms, the smaller with the variance that it would have at the other's mean.

    More orders raise a variance in step with the mean. Student's test lends the small arm the large
    arm's prices, but it may have fewer and dearer orders. Returns None unless the smaller arm lags:
    its mean has the same sign as the other's, and is nearer to 0.
    """
    small, large = (a, b) if a.count < b.count else (b, a)
    if small.count == large.count or not 0 < small.means[0] * large.means[0] < large.means[0] ** 2:
        return None
    # Where refunds cancel the orders, a mean near 0 would raise the variance without end.
    reached = max(abs(small.means[0]), _least_mean_size(small)) / abs(large.means[0])
    covariance = small.covariance.copy()
    covariance[0, 0] /= reached
    raised = Moments(small.count, small.means, covariance, small.df)
    return (raised, b) if small is a else (a, raised)


def _keeps_sign(a: Moments, b: Moments, rows: Rows | None) -> bool:
    """Return whether the amount keeps its sign. With no rows it does, if its moments allow that."""
    if rows:
        return values_keep_their_sign(rows.columns[0][rows.in_a | rows.in_b])
    # A mean of 0.05 with an SD of 1, in 30 users, is impossible with one sign.
    return all(keeps_its_sign(arm.means[0], _least_mean_size(arm)) for arm in (a, b))


def _least_mean_size(arm: Moments) -> float:
    """Return the least that the mean of |y| can be, since Σ|y| is at least √Σy²."""
    return math.sqrt(arm.products[0, 0] + arm.count * arm.means[0] ** 2) / arm.count
