"""Ratio metrics, such as clicks per visit, where the coin was tossed for users and not visits."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import StatsError, finite, floats
from .cuped import by_arm
from .estimator import compare_moments
from .moments import Moments
from .results import Comparison


def compare_ratio(
    numerator: ArrayLike,
    denominator: ArrayLike,
    treated: ArrayLike,
    pre_numerator: ArrayLike | None = None,
    pre_denominator: ArrayLike | None = None,
    *,
    alpha: float = 0.05,
) -> Comparison:
    """Compare total over total by the delta method; with the earlier ratio, by its CUPED.

    Each array has one value a user. A user with a blank history adds nothing to the earlier ratio.
    """
    columns = [finite(numerator, "The numerator"), finite(denominator, "The denominator")]
    if pre_numerator is not None and pre_denominator is not None:
        top = floats(pre_numerator, "pre_numerator")
        bottom = floats(pre_denominator, "pre_denominator")
        if top.shape != bottom.shape:
            raise StatsError(
                f"The earlier columns differ in shape: {top.shape} and {bottom.shape}."
            )
        columns += [np.where(np.isnan(top + bottom), 0, each) for each in (top, bottom)]
    elif pre_numerator is not None or pre_denominator is not None:
        raise StatsError("Give both pre_numerator and pre_denominator, or neither.")
    a, b = (linearise(arm, len(columns) // 2) for arm in by_arm(treated, *columns))
    return compare_moments(a, b, alpha=alpha)


def linearise(arm: Moments, ratios: int = 1) -> Moments:
    """Replace each leading pair of columns by their ratio, with the delta method's covariances."""
    for top in range(ratios):
        numerator, denominator = arm.means[..., top], arm.means[..., top + 1]
        if np.any(denominator == 0):
            raise StatsError("A denominator adds up to 0 in one arm, so that arm has no ratio.")
        means = np.delete(arm.means, top + 1, axis=-1)
        means[..., top] = numerator / denominator
        slopes = np.delete(np.eye(arm.means.shape[-1]), top + 1, axis=0) * np.ones_like(
            means[..., None]
        )
        slopes[..., top, top] = 1 / denominator
        slopes[..., top, top + 1] = -numerator / denominator**2
        covariance = slopes @ arm.covariance @ slopes.mT
        # Where every user has the same ratio, the terms cancel and leave only rounding.
        real = covariance[..., top, top] > 1e-12 * arm.variances[..., top] / denominator**2
        covariance[..., top, :] *= real[..., None]
        covariance[..., :, top] *= real[..., None]
        arm = Moments(arm.count, means, covariance)
    return arm
