"""The normal model, for any estimate with a standard error."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ..inputs import Floats, StatsError, finite, positive
from .posterior import Posterior
from .textbook import expected_loss, normal_update

# A prior and an estimate that lie further apart than this, in SDs of their gap, disagree.
MOST_SURPRISE = 3


def normal_posterior(
    estimate: float,
    se: float,
    *,
    prior_mean: float = 0,
    prior_sd: float = math.inf,
    higher_is_better: bool = True,
) -> Posterior:
    """Update a normal prior: the data's weight is 1 / (1 + se² / prior_sd²).

    Args:
        estimate: B's effect, as a difference or a lift. The result is in the same units.
        se: Its standard error.
        prior_mean: The centre of the prior.
        prior_sd: Its SD. The default is a flat prior.
        higher_is_better: False swaps the chance and the losses, and never the interval.

    Example:
        >>> from abplayground import stats
        >>> round(stats.normal_posterior(0.0157, 0.0055, prior_sd=0.01).median, 3)
        0.012
    """
    finite([estimate, prior_mean], "The estimate and the prior's mean")
    positive(se, "se")
    if not prior_sd > 0:
        raise StatsError(f"prior_sd must be above 0, not {prior_sd}.")
    mean, sd = normal_update(estimate, se, prior_mean, prior_sd)
    gain = mean if higher_is_better else -mean
    surprise = abs(estimate - prior_mean) / math.hypot(se, prior_sd)
    conflict = (
        f"The data contradict the prior: they lie {surprise:.1f} SDs apart. "
        "The posterior is a compromise that neither supports."
    )
    reach = float(ndtri(0.975)) * sd
    return Posterior(
        chance_b_better=float(ndtr(gain / sd)),
        loss_a=expected_loss(-gain, sd),
        loss_b=expected_loss(gain, sd),
        median=mean,
        low=mean - reach,
        high=mean + reach,
        scale="estimate",
        density=partial(normal_density, mean=mean, sd=sd),
        notes=(conflict,) if surprise > MOST_SURPRISE else (),
    )


def as_lift(posterior: Posterior, baseline: float) -> Posterior:
    """A difference's normal posterior, as a share of the baseline. A NaN baseline gives NaN."""
    median, low, high = (
        x / abs(baseline) for x in (posterior.median, posterior.low, posterior.high)
    )
    density = partial(normal_density, mean=median, sd=(high - median) / float(ndtri(0.975)))
    return replace(posterior, median=median, low=low, high=high, scale="lift", density=density)


def normal_density(x: ArrayLike, mean: float, sd: float) -> Floats:
    return np.exp(-(((np.asarray(x) - mean) / sd) ** 2) / 2) / sd / math.sqrt(math.tau)
