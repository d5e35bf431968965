"""What a Bayesian analysis returns, and the normal model for any estimate with a standard error."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from ._inputs import Floats, StatsError, finite, fraction, positive


@dataclass(frozen=True)
class Posterior:
    """`loss_a` is what choosing A is expected to give up, and `loss_b` the same for B.

    `low` to `high` is the 95% credible interval, and `density(x)` draws the same quantity.
    """

    chance_b_better: float
    loss_a: float
    loss_b: float
    median: float
    low: float
    high: float
    density: Callable[[ArrayLike], Floats] = field(repr=False, compare=False)
    notes: tuple[str, ...] = ()


def normal_posterior(
    estimate: float,
    se: float,
    *,
    prior_mean: float = 0,
    prior_sd: float = math.inf,
    higher_is_better: bool = True,
) -> Posterior:
    """Update a normal prior, flat by default. Everything is in the estimate's units."""
    finite([estimate, prior_mean], "The estimate and the prior's mean")
    positive(se, "se")
    if not prior_sd > 0:
        raise StatsError(f"prior_sd must be above 0, not {prior_sd}.")
    trust = 1 / (1 + (se / prior_sd) ** 2)
    mean, sd = trust * estimate + (1 - trust) * prior_mean, se * math.sqrt(trust)
    lead = mean / sd if higher_is_better else -mean / sd
    surprise = abs(estimate - prior_mean) / math.hypot(se, prior_sd)
    conflict = (
        f"The data contradict the prior: they lie {surprise:.1f} SDs apart. "
        "The posterior is a compromise that neither supports."
    )
    reach = float(ndtri(0.975)) * sd
    return Posterior(
        chance_b_better=float(ndtr(lead)),
        loss_a=sd * _shortfall(-lead),
        loss_b=sd * _shortfall(lead),
        median=mean,
        low=mean - reach,
        high=mean + reach,
        density=lambda x: np.exp(-(((np.asarray(x) - mean) / sd) ** 2) / 2) / sd / math.tau**0.5,
        notes=(conflict,) if surprise > 3 else (),
    )


def line_for_chance(chance: float) -> float:
    """Under a flat prior, the z at which the chance that B is better passes `chance`."""
    fraction(chance, "chance")
    return float(ndtri(chance))


def line_for_loss(loss: float, se: ArrayLike) -> Floats:
    """Under a flat prior, the z at which B's expected loss falls under `loss`, for each se."""
    positive(loss, "loss")

    def line(allowed: float) -> float:
        return brentq(lambda z: _shortfall(z) - allowed, -allowed - 1, 40)

    return np.array([line(loss / each) for each in np.atleast_1d(finite(se, "se"))])


def _shortfall(lead: float) -> float:
    """The average of max(0, -x), for x normal about `lead` with an SD of 1."""
    return max(math.exp(-lead * lead / 2) / math.tau**0.5 - lead * float(ndtr(-lead)), 0.0)
