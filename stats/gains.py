"""What a covariate is worth: in variance, in users and in days."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, Number, StatsError, finite, floats, one_per_user
from .cuped import covariate_columns, fill_blanks
from .estimator import compare_moments
from .moments import Moments


def correlation(y: ArrayLike, covariate: ArrayLike) -> float:
    """Rho, among the users who have both values."""
    y, covariate = floats(y, "The metric"), floats(covariate, "The covariate")
    one_per_user(y=y, covariate=covariate)
    (both,) = Moments.of_groups([np.isfinite(y + covariate)], [y, covariate])
    if not both.varies.all():
        raise StatsError("A correlation needs two columns that both vary.")
    return float(np.clip(both.covariance[0, 1] / np.sqrt(both.variances).prod(), -1, 1))


def explained(y: ArrayLike, covariates: ArrayLike) -> float:
    """The share of the variance that CUPED would cut on these users, with no test running."""
    y = floats(y, "The metric")
    columns, _ = fill_blanks(covariate_columns(covariates, len(y)))
    (users,) = Moments.of_groups([np.isfinite(y)], [y, *columns])
    return max(compare_moments(users, users).variance_reduction, 0.0)


def variance_cut(rho: Number) -> Number:
    """The share of the variance, and so of the users, that CUPED saves."""
    if np.any(np.abs(rho) > 1):
        raise StatsError(f"rho must lie between -1 and 1, not {rho}.")
    return rho**2


def users_needed(users: Number, cut: Number) -> Number:
    """The users (or, at a steady intake, the days) that keep a plain test's precision."""
    return users * (1 - cut)


def day_of_same_width(widths: ArrayLike, target: float) -> float | None:
    """When daily interval widths first come down to `target`, read between the days."""
    widths = finite(widths, "widths")
    if not (widths <= target).any():
        return None
    day = int((widths <= target).argmax())
    if day == 0:
        return 1.0
    return day + float((widths[day - 1] - target) / (widths[day - 1] - widths[day]))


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
