"""What a covariate is worth: in variance, in users and in days."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..estimator import compare_moments
from ..inputs import Floats, Number, StatsError, finite, floats, one_per_user
from ..moments import Moments
from .covariates import Covariates


def correlation(y: ArrayLike, covariate: ArrayLike) -> float:
    """ρ = Cov(Y, X) / (SD(Y) × SD(X)), among the users who have both values.

    Args:
        y: The metric, with one value a user.
        covariate: The same users' covariate.

    Example:
        >>> from abplayground import stats
        >>> round(stats.correlation([1, 2, 4], [1, 2, 3]), 2)
        0.98
    """
    y, covariate = floats(y, "The metric"), floats(covariate, "The covariate")
    one_per_user(y=y, covariate=covariate)
    (both,) = Moments.of_groups([np.isfinite(y + covariate)], [y, covariate])
    if not both.varies.all():
        raise StatsError("A correlation needs two columns that both vary.")
    return float(np.clip(both.covariance[0, 1] / np.sqrt(both.variances).prod(), -1, 1))


def explained(y: ArrayLike, covariates: ArrayLike) -> float:
    """The share of the variance that CUPED would cut, with no test running: R², less the fit's cost.

    Args:
        y: The metric, with one value a user.
        covariates: One column, or a row for each user.

    Example:
        >>> from abplayground import data, stats
        >>> users = data.checkout_v2()
        >>> round(stats.explained(users.orders, users.pre_visits), 2)
        0.24
    """
    y = floats(y, "The metric")
    columns = Covariates.of(covariates, len(y)).filled().columns
    (users,) = Moments.of_groups([np.isfinite(y)], [y, *columns])
    return max(compare_moments(users, users).variance_reduction, 0.0)


def variance_cut(rho: Number) -> Number:
    """The share of the variance, and so of the users, that CUPED saves: ρ².

    Args:
        rho: The correlation between the metric and the covariate.

    Example:
        >>> from abplayground import stats
        >>> stats.variance_cut(0.5)
        0.25
    """
    if np.any(np.abs(rho) > 1):
        raise StatsError(f"rho must lie between -1 and 1, not {rho}.")
    return rho**2


def users_needed(users: Number, cut: Number) -> Number:
    """The users who are as precise as a plain test's: users × (1 - cut).

    Args:
        users: The plain test's users, or its days if users arrive steadily.
        cut: The variance cut.

    Example:
        >>> from abplayground import stats
        >>> stats.users_needed(1000, 0.25)
        750.0
    """
    return users * (1 - cut)


def day_of_same_width(widths: ArrayLike, target: float) -> float | None:
    """When daily widths first come down to a target, by linear interpolation. None if they never do.

    Args:
        widths: An interval's width on day 1, day 2, and so on.
        target: The width to reach.

    Example:
        >>> from abplayground import stats
        >>> stats.day_of_same_width([4, 3, 2], 2.5)
        2.5
    """
    widths = finite(widths, "widths")
    if not (widths <= target).any():
        return None
    day = int((widths <= target).argmax())
    if day == 0:
        return 1.0
    return day + float((widths[day - 1] - target) / (widths[day - 1] - widths[day]))


def with_head_start(a: Moments, b: Moments, extra: float) -> Moments:
    """Arm B under other luck: its covariate is `extra` higher, and its metric follows by θ."""
    theta = compare_moments(a, b).theta[0]
    return Moments(b.count, b.means + extra * np.array([theta, 1]), b.covariance)


@dataclass(frozen=True)
class Levelling:
    """The metric's mean in each group of users, and how far its covariate lies from everyone's."""

    users: Floats
    means: Floats
    covariate_gaps: Floats

    def adjusted(self, theta: float) -> Floats:
        return self.means - theta * self.covariate_gaps


def level_by_group(y: ArrayLike, covariate: ArrayLike, group: ArrayLike) -> Levelling:
    """Groups are numbered from 0."""
    covariate, group = finite(covariate, "The covariate"), np.asarray(group)
    users = np.bincount(group).astype(float)
    means = np.bincount(group, finite(y, "The metric")) / users
    return Levelling(users, means, np.bincount(group, covariate - covariate.mean()) / users)
