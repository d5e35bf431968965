"""Ratio metrics, such as clicks per visit, where the coin was tossed for users and not visits."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..choice_of_test import Rows, valid_comparison, values_keep_their_sign
from ..inputs import Floats, StatsError, arm_flags, finite, floats
from ..moments import Moments
from ..results import Comparison
from .comparing import by_arm

# An arm that is worth fewer equal users than this needs a correction for its heavy ones.
ENOUGH_EQUAL_USERS = 200


def compare_ratio(
    numerator: ArrayLike,
    denominator: ArrayLike,
    treated: ArrayLike,
    pre_numerator: ArrayLike | None = None,
    pre_denominator: ArrayLike | None = None,
    *,
    alpha: float = 0.05,
) -> Comparison:
    """Compare total over total, by the delta method (Deng, Knoblich and Lu, 2018).

    Args:
        numerator: Each user's count of what is on top, such as clicks.
        denominator: Each user's count of what is below, such as visits.
        treated: True for each user in B.
        pre_numerator: The numerator before the test, for CUPED. A blank adds nothing to it.
        pre_denominator: The denominator before the test.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import data, stats
        >>> users = data.checkout_v2()
        >>> round(stats.compare_ratio(users.orders, users.visits, users.group == "B").baseline, 2)
        0.37
    """
    treated = arm_flags(treated)
    pairs = [[finite(numerator, "The numerator"), finite(denominator, "The denominator")]]
    if pre_numerator is not None and pre_denominator is not None:
        top = floats(pre_numerator, "pre_numerator")
        bottom = floats(pre_denominator, "pre_denominator")
        if top.shape != bottom.shape:
            raise StatsError(
                f"The earlier columns differ in shape: {top.shape} and {bottom.shape}."
            )
        pairs.append([np.where(np.isnan(top + bottom), 0, each) for each in (top, bottom)])
    elif pre_numerator is not None or pre_denominator is not None:
        raise StatsError("Give both pre_numerator and pre_denominator, or neither.")
    columns = [column for pair in pairs for column in pair]
    a, b = (linearise(arm, len(pairs)) for arm in by_arm(treated, *columns))
    rows = Rows([linearised_values(*pair) for pair in pairs], ~treated, treated)
    keeps_sign = values_keep_their_sign(columns[0])
    result = valid_comparison(a, b, rows, binary=False, keeps_sign=keeps_sign, alpha=alpha)
    return replace(result, covariates=("the earlier ratio",) * result.theta.size)


def linearised_values(numerator: Floats, denominator: Floats) -> Floats:
    """Each user's part in the ratio R, as R + (numerator - R × denominator) / mean denominator."""
    if not denominator.sum():
        raise StatsError("A denominator adds up to 0, so there is no ratio.")
    ratio = numerator.sum() / denominator.sum()
    return ratio + (numerator - ratio * denominator) / denominator.mean()


def linearise(arm: Moments, ratios: int = 1) -> Moments:
    """Replace pairs of columns by their ratio, with the delta method's covariances.

    Near the means, N / D moves like (N - R × D) / mean D, where R is the ratio of the means.

    Args:
        arm: Moments whose first columns are a numerator, then its denominator.
        ratios: How many such pairs come first.

    Example:
        >>> from abplayground import stats
        >>> stats.linearise(stats.Moments.of([1, 2, 3], [4, 4, 7])).means
        array([0.4])
    """
    linear = arm
    for top in range(ratios):
        linear = _delta_method(linear, top)
    return _allow_for_heavy_users(linear, arm) if ratios else arm


def _delta_method(arm: Moments, top: int) -> Moments:
    numerator, denominator = arm.means[..., top], arm.means[..., top + 1]
    if np.any(denominator == 0):
        raise StatsError("A denominator adds up to 0 in one arm, so that arm has no ratio.")
    means = np.delete(arm.means, top + 1, axis=-1)
    means[..., top] = numerator / denominator
    unchanged = np.delete(np.eye(arm.means.shape[-1]), top + 1, axis=0)
    jacobian = unchanged * np.ones_like(means[..., None])
    jacobian[..., top, top] = 1 / denominator
    jacobian[..., top, top + 1] = -numerator / denominator**2
    covariance = jacobian @ arm.covariance @ jacobian.mT
    # Where every user has the same ratio, the terms cancel and leave only rounding.
    real = covariance[..., top, top] > 1e-12 * arm.variances[..., top] / denominator**2
    covariance[..., top, :] *= real[..., None]
    covariance[..., :, top] *= real[..., None]
    return Moments(arm.count, means, covariance)


def _allow_for_heavy_users(linear: Moments, arm: Moments) -> Moments:
    """A user with a share h of the denominator pulls the ratio over, and so hides their own noise.

    The arm is worth 1 / Σh² equal users, which gives the degrees of freedom. Each residual is too
    small by 1 - h. Σh² stands in for h, so that a warehouse's aggregates give the same answer,
    and a third factor covers the heaviest users, whose h is above it.
    """
    users = np.maximum(arm.count, 1)
    squared_shares = (1 + arm.products[..., 1, 1] / users / arm.means[..., 1] ** 2) / users
    heavy = squared_shares > 1 / ENOUGH_EQUAL_USERS
    if not np.any(heavy):
        return linear
    squared_shares = np.minimum(squared_shares, 0.99)
    covariance = linear.covariance.copy()
    # Equal users have Σh² = 1 / n, which the usual n - 1 already allows for.
    beyond_equal = np.maximum(squared_shares - 1 / users, 0)
    covariance[..., 0, 0] /= np.where(heavy, (1 - beyond_equal) ** 3, 1)
    df = np.where(heavy, np.maximum(1 / squared_shares - 1, 1), users - 1)[()]
    return Moments(arm.count, linear.means, covariance, df)
