"""CUPED for a change that only the treatment records meeting (Deng, Yuan and Salama-Manteau, 2021)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from ..estimator import compare_moments
from ..inputs import Flags, Floats, StatsError, arm_flags, finite, flags, floats
from ..moments import Moments
from ..results import Comparison, Estimate
from .covariates import Covariates

# Keeps the fit finite when a covariate repeats another, or tells exactly who triggers.
RIDGE = 1e-8
ASSUMPTION = (
    "This assumes that, given the covariates, users who trigger would do no better untreated than "
    "the rest. The zero check often misses a breach, so read the all-user estimate too."
)


@dataclass(frozen=True, kw_only=True, repr=False)
class TriggerComparison(Comparison):
    """The effect over all users. `all_users` is the plain comparison, which assumes nothing.

    `zero_check` compares the untriggered treatment users with their weighted match in the control.
    """

    all_users: Comparison
    zero_check: Estimate

    def _estimates(self) -> dict[str, Estimate | None]:
        others = {"all users, plain": self.all_users.difference, "zero check": self.zero_check}
        return super()._estimates() | others


def one_sided_trigger(
    y: ArrayLike,
    treated: ArrayLike,
    triggered: ArrayLike,
    covariates: ArrayLike,
    *,
    alpha: float = 0.05,
) -> TriggerComparison:
    """CUPED whose covariate is a gap that should be zero (Deng, Yuan and Salama-Manteau, 2021).

    That gap is between B's untriggered users, and A's users weighted by their chance of not
    triggering. All but `treated` may have a leading batch axis.

    Args:
        y: The metric, with one value a user.
        treated: True for each user in B.
        triggered: True for each user who met the change. It is read in B alone.
        covariates: What predicts who triggers.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import data, stats
        >>> test = data.scenarios.triggers(0.1, False, seed=1)
        >>> y, met, x = (test[name][:, 0].ravel() for name in ["y", "triggered", "activity"])
        >>> result = stats.one_sided_trigger(y, [False] * 1000 + [True] * 1000, met, x)
        >>> result.difference.se < result.all_users.difference.se / 2
        True
    """
    y = finite(y, "The metric")
    treated = arm_flags(treated)
    marks = floats(triggered, "triggered")
    if y.shape != marks.shape or y.shape[-1:] != treated.shape:
        raise StatsError("The metric, treated and triggered each need one value a user.")
    in_a, in_b = np.flatnonzero(~treated), np.flatnonzero(treated)
    y_a, y_b, hit = y.take(in_a, -1), y.take(in_b, -1), flags(marks.take(in_b, -1), "triggered")
    all_users = compare_moments(Moments.of(y_a), Moments.of(y_b), alpha=alpha)
    if min(hit.sum(axis=-1).min(), (~hit).sum(axis=-1).min()) < 2:
        raise StatsError("The treatment needs at least 2 users who triggered, and 2 who did not.")
    x = _design(covariates, y.shape)
    x_a, x_b = x.take(in_a, -1), x.take(in_b, -1)

    slopes, curvature = _fit_logistic(x_b, hit)
    chance_a, chance_b = expit(np.vecmat(slopes, x_a)), expit(np.vecmat(slopes, x_b))
    # Each user's influence on their arm's weighted mean: it averages to that mean, with its noise.
    matched, part_a = _weighted_mean(y_a, 1 - chance_a)
    untriggered, part_b = _weighted_mean(y_b, (~hit).astype(float))
    # The treatment's users also chose the control's weights, so they carry that noise too.
    sensitivity = np.matvec(x_a, chance_a * part_a) / len(in_a)
    fitting = np.vecmat(np.linalg.solve(curvature, sensitivity[..., None])[..., 0], x_b) * (
        hit - chance_b
    )
    a, b = Moments.of(y_a, matched + part_a), Moments.of(y_b, untriggered + part_b + fitting)

    covariance = a.covariance / a.count + b.covariance / b.count
    zero_check = compare_moments(a.select(1), b.select(1), alpha=alpha).difference
    result = compare_moments(
        a, b, alpha=alpha, theta=covariance[..., 0, 1:] / covariance[..., 1, 1:]
    )
    notes = [*result.notes, ASSUMPTION]
    if y.ndim == 1 and zero_check.pvalue < alpha:
        notes.insert(0, "The zero check failed: trust the all-user estimate, and not this one.")
    fields = vars(replace(result, notes=tuple(notes), covariates=("the untriggered gap",)))
    return TriggerComparison(**fields, all_users=all_users, zero_check=zero_check)


def _design(covariates: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """A row of ones, then a standardised row for each covariate."""
    if len(shape) == 1:
        columns = Covariates.of(covariates, shape[0]).filled().columns
    else:
        columns = list(np.moveaxis(finite(covariates, "A covariate").reshape(*shape, -1), -1, 0))
    scaled = [
        (x - x.mean(axis=-1, keepdims=True)) / (x.std(axis=-1, keepdims=True) + 1e-300)
        for x in columns
    ]
    return np.stack([np.ones(shape), *scaled], axis=-2)


def _fit_logistic(x: Floats, hit: Flags) -> tuple[Floats, Floats]:
    """Newton's method, in short steps. Returns the slopes, and the likelihood's curvature."""
    users = hit.shape[-1]
    slopes = np.zeros(x.shape[:-1])
    slopes[..., 0] = logit(hit.mean(axis=-1))
    for _ in range(200):
        chance = expit(np.vecmat(slopes, x))
        curvature = (x * (chance * (1 - chance))[..., None, :]) @ x.mT / users + RIDGE * np.eye(
            x.shape[-2]
        )
        gradient = np.matvec(x, hit - chance) / users - RIDGE * slopes
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        size = np.abs(step).max(axis=-1, keepdims=True)
        slopes += step / np.maximum(size / 2, 1)
        if size.max() < 1e-4:
            return slopes, curvature
    raise StatsError("The chance of triggering could not be fitted. Try fewer covariates.")


def _weighted_mean(y: Floats, weights: Floats) -> tuple[Floats, Floats]:
    weights = weights / weights.mean(axis=-1, keepdims=True)
    mean = (weights * y).mean(axis=-1, keepdims=True)
    return mean, weights * (y - mean)
