"""The one estimator: Welch's test on the metric, less what the covariates predict.

Deng, Xu, Kohavi and Walker (2013) for CUPED; Fieller (1954) for the lift's interval.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ._inputs import Floats, Number, StatsError, finite, fraction
from .moments import Moments, outer
from .results import Comparison, Estimate

# A share of a variance that is smaller than this is rounding.
NOTHING = 1e-11


def compare_moments(
    a: Moments,
    b: Moments,
    *,
    alpha: float = 0.05,
    theta: ArrayLike | None = None,
    per_arm: bool = False,
) -> Comparison:
    """Compare arm B with arm A. With no covariate this is Welch's test.

    The slopes are fitted, and the interval pays for the fitting, unless `theta` fixes them.
    `per_arm` fits each arm its own, about the covariates' pooled mean (Lin, 2013).
    """
    _check(a, b, alpha)
    n_a, n_b = a.count * 1.0, b.count * 1.0
    gap = b.means - a.means
    if theta is None:
        slopes, fitted, leverage, shrinkage = _fit_slopes(a, b)
        if per_arm:  # The same estimate as one slope, which leans towards the smaller arm's.
            share = np.asarray(n_a / (n_a + n_b))[..., None]
            slopes, shrinkage = share * _fit_slopes(b, b)[0] + (1 - share) * _fit_slopes(a, a)[0], 0
    else:
        slopes = np.broadcast_to(finite(theta, "theta"), gap[..., 1:].shape)
        fitted = leverage = shrinkage = 0
    spare = n_a + n_b - 2 - fitted
    if np.any(spare < 1):
        raise StatsError(f"There are too few users to fit {np.max(fitted)} slope(s).")

    # The adjusted metric, Y - theta X, is the columns times these weights.
    weights = np.concatenate([np.ones_like(gap[..., :1]), -slopes], axis=-1)
    with_a, with_b = np.matvec(a.covariance, weights), np.matvec(b.covariance, weights)
    noise_a, noise_b = np.vecdot(weights, with_a) / n_a, np.vecdot(weights, with_b) / n_b
    plain_a, plain_b = a.covariance[..., 0, 0] / n_a, b.covariance[..., 0, 0] / n_b
    plain, noise = plain_a + plain_b, noise_a + noise_b
    if np.any(np.minimum(noise_a, noise_b) < -1e-6 * plain):
        raise StatsError("These covariances are impossible: they need a correlation beyond 1.")

    with np.errstate(divide="ignore", invalid="ignore"):
        noisy = noise > NOTHING * plain
        variance = noisy * (np.abs(noise) * (n_a + n_b - 2) / spare * (1 + leverage) + shrinkage**2)
        welch = np.where(noisy, noise**2 / (noise_a**2 / (n_a - 1) + noise_b**2 / (n_b - 1)), spare)
        # The floor keeps a small arm from paying in full for slopes that the large arm fitted.
        freedom = np.minimum(np.maximum(welch - fitted, welch / 2), spare)
        critical = -stdtrit(freedom, alpha / 2)
        value = np.vecdot(weights, gap)
        value = np.where(noisy | (value**2 > NOTHING * plain), value, 0.0)[()]
        se = np.sqrt(variance)
        pvalue = np.where(value == 0, 1.0, 2 * stdtr(freedom, -np.abs(value) / se))
        difference = _estimate(value, se, value - critical * se, value + critical * se, pvalue)

        # The baseline is everyone's mean less B's share of the effect. Written so, its noise
        # includes that of the covariates' pooled mean, which a large lift cannot do without.
        share_a, share_b = n_a / (n_a + n_b), n_b / (n_a + n_b)
        baseline = a.means[..., 0] + share_b * (gap[..., 0] - value)
        mean_noise = share_a**2 * plain_a + share_b**2 * plain_b
        mean_with_value = (with_b[..., 0] - with_a[..., 0]) / (n_a + n_b)
        lift = _fieller(
            difference,
            baseline=np.where(a.means[..., 0] == 0, np.nan, baseline),
            baseline_noise=mean_noise - 2 * share_b * mean_with_value + share_b**2 * variance,
            covariance=mean_with_value - share_b * variance,
            critical=critical,
        )
        cut = 1 - variance / plain

    if gap.ndim > 1:
        return Comparison(difference, lift, baseline, slopes, cut, a.count, b.count)
    has_lift = not np.isnan(lift.value)
    notes = _notes(a, slopes.size - fitted if theta is None else 0, noisy, has_lift)
    shown = lift if has_lift else None
    return Comparison(
        difference, shown, float(baseline), slopes, float(cut), a.count, b.count, notes
    )


def _fit_slopes(a: Moments, b: Moments) -> tuple[Floats, Number, Number, Number]:
    """The slopes; how many are distinct; the arms' distance in them; the effect that they absorb."""
    gap = b.means - a.means
    if gap.shape[-1] == 1:
        return gap[..., 1:], 0, 0, 0
    within = a.products + b.products
    # Scaling first lets one threshold tell a repeated covariate from one in small units.
    size = np.sqrt(within.diagonal(axis1=-2, axis2=-1))
    scale = outer(1 / np.where(a.varies | b.varies, size, np.inf)[..., 1:])
    strengths, directions = np.linalg.eigh(within[..., 1:, 1:] * scale)
    distinct = strengths > NOTHING
    inverse = (directions / np.where(distinct, strengths, np.inf)[..., None, :]) @ directions.mT
    inverse *= scale

    slopes = np.matvec(inverse, within[..., 1:, 0])
    pull = np.matvec(inverse, gap[..., 1:]) / np.asarray(1 / a.count + 1 / b.count)[..., None]
    leverage = np.vecdot(gap[..., 1:], pull)
    fitted = distinct.sum(axis=-1)
    # A lone covariate gets the classic Cov(Y, X) / Var(X) over both arms, which is this much
    # more. It absorbs about 1/n of a real effect, so several keep their within-arm slopes.
    effect = (fitted == 1) * (gap[..., 0] - np.vecdot(slopes, gap[..., 1:])) / (1 + leverage)
    return slopes + pull * effect[..., None], fitted, leverage, effect * leverage


def _fieller(
    difference: Estimate,
    *,
    baseline: Number,
    baseline_noise: Number,
    covariance: Number,
    critical: Number,
) -> Estimate:
    """The lifts L for which `difference - L * |baseline|` could be zero; NaN if they are endless."""
    size, covariance = np.abs(baseline), np.sign(baseline) * covariance
    squared = size**2 - critical**2 * baseline_noise
    linear = difference.value * size - critical**2 * covariance
    constant = difference.value**2 - (critical * difference.se) ** 2
    bounded = np.where(squared > 0, 1.0, np.nan)
    reach = np.sqrt(np.maximum(linear**2 - squared * constant, 0)) * bounded
    lift = difference.value / size * bounded
    noise = difference.se**2 - 2 * lift * covariance + lift**2 * baseline_noise
    se = np.sqrt(np.maximum(noise, 0)) / size
    low, high = (linear - reach) / squared, (linear + reach) / squared
    return _estimate(lift, se, low, high, difference.pvalue)


def _estimate(*numbers: Number) -> Estimate:
    return Estimate(*(numbers if numbers[0].ndim else map(float, numbers)))


def _check(a: Moments, b: Moments, alpha: float) -> None:
    fraction(alpha, "alpha")
    if a.means.shape != b.means.shape:
        raise StatsError(f"The arms' means differ in shape: {a.means.shape} and {b.means.shape}.")
    for name, arm in (("control", a), ("treatment", b)):
        if not (fewest := np.min(arm.count)) >= 2:
            raise StatsError(
                f"The {name} has {fewest:g} user(s). An arm needs at least 2, to show its spread."
            )
        if not arm.is_finite or arm.variances.min() < 0:
            raise StatsError(f"The {name} needs finite means, and variances of 0 or more.")
    if not (a.varies | b.varies)[..., 0].any():
        raise StatsError(
            "Within each arm every user has the same value, so the noise cannot be measured."
        )


def _notes(a: Moments, redundant: int, noisy: bool, has_lift: bool) -> tuple[str, ...]:
    notes = []
    if redundant:
        notes.append(f"Ignored {redundant} covariate(s): constant, or a repeat of the others.")
    if not noisy:
        notes.append(
            "The covariate explains everything, so no noise is left to test against. "
            "It is probably the metric itself, and not a measure from before the test."
        )
    if not has_lift:
        cause = "is 0" if a.means[0] == 0 else "cannot be told from 0"
        notes.append(f"There is no lift in percent, because the control's mean {cause}.")
    return tuple(notes)
