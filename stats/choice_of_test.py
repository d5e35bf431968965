"""Which test is valid for these two arms? Every comparison of users' data is made here.

Welch's test needs the difference to follow a bell curve. It does not when events are rare, or when
a skewed metric meets arms of unequal size: a small arm that misses the large values then has a low
mean and a low variance together, which looks like strong evidence.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from .estimator import compare_moments
from .exact_tests import fisher_pvalue, reshuffle_pvalue
from .inputs import Flags, Floats
from .moments import Moments
from .results import Comparison, Estimate, Method

FEWEST_EVENTS = 10
# Limits on the difference's skewness. Beyond the first, only an exact test will do. Beyond the
# others, Student's t must agree with Welch's: without rows, and in the far tails of many looks.
MOST_SKEW, MOST_ASSUMED_SKEW, MOST_SKEW_OVER_LOOKS = 0.2, 0.1, 0.05
# An arm this small shows its own spread poorly, so it also borrows that of a larger arm.
SMALL_ARM, MUCH_LARGER = 50, 1.5
TEST_NAMES = {"fisher": "Fisher's exact test", "reshuffle": "reshuffling the arms"}
STUDENT = (
    "The smaller arm may not show its true spread, so this is Student's t test, which pools the "
    "arms' variances. Here it is more careful than Welch's."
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
    pooled = a.select(0).merge(b.select(0))
    mean, variance = pooled.means[0], pooled.products[0, 0] / max(pooled.count, 1)
    rate_skew = abs(1 - 2 * mean) / math.sqrt(variance) if binary and variance > 0 else 0
    needs_fisher = binary and (
        min(mean, 1 - mean) * smaller < FEWEST_EVENTS or rate_skew * imbalance > MOST_SKEW
    )
    if needs_fisher and smaller > 1 and variance > 0 and not (a.varies | b.varies)[0]:
        return _fisher(a, b)  # It alone can compare 0 of 5 with 5 of 5.
    welch = compare_moments(a, b, alpha=alpha, per_arm=per_arm)
    if welch.difference.se == 0:
        return welch
    if needs_fisher:
        return _fisher(a, b)

    limit = MOST_SKEW_OVER_LOOKS if many_looks else MOST_SKEW if rows else MOST_ASSUMED_SKEW
    if binary and not welch.theta.size:
        skew, limit = rate_skew * imbalance, limit if many_looks else MOST_SKEW
    elif rows:
        # No sample is skewed by more than √n, so nearly equal arms need no pass over the rows.
        may_matter = imbalance * math.sqrt(pooled.count) > limit
        skew = abs(_skewness(*rows.adjusted(welch.theta))) * imbalance if may_matter else 0
        if skew > MOST_SKEW or (not binary and _has_few_events(rows, mean, variance, smaller)):
            return _reshuffled(welch, rows)
    else:
        # An amount with a positive mean is taken to be as skewed as a gamma distribution, and
        # the covariates to explain none of its skew.
        assumed = rate_skew if binary else 2 * math.sqrt(variance) / mean if mean > 0 else 0
        skew = assumed * imbalance / min(1 - welch.variance_reduction, 1) ** 1.5

    if skew > limit or (smaller < SMALL_ARM and larger > MUCH_LARGER * smaller):
        student = compare_moments(a, b, alpha=alpha, per_arm=per_arm, equal_variances=True)
        if student.difference.half_width > welch.difference.half_width:
            return replace(student, notes=(STUDENT, *student.notes))
    return welch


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


def _reshuffled(welch: Comparison, rows: Rows) -> Comparison:
    a, b = rows.adjusted(welch.theta)
    treated = np.repeat([False, True], [len(a), len(b)])
    pvalue = reshuffle_pvalue(np.append(a, b), treated)
    # Reshuffling lends the small arm the large arm's prices. If it has a few dear orders instead,
    # it is often behind by luck. So its own variance, scaled up to the other's mean, must agree.
    small, own, other = (b, welch.mean_b, welch.mean_a)
    if len(a) < len(b):
        small, own, other = a, other, own
    if 0 < own < other:
        variance = welch.difference.se**2 + (other / own - 1) * small.var() / len(small)
        pvalue = max(pvalue, 2 * float(ndtr(-abs(welch.difference.value) / math.sqrt(variance))))
    return _with_exact_pvalue(welch, "reshuffle", pvalue)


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
