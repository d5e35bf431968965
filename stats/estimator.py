"""The one estimator: Welch's test on the metric, minus what the covariates predict.

`cuped/textbook.py` has the same adjustment in three lines. This file adds several covariates,
batches of tests, the cost of fitting θ, and the noise in the lift's baseline.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from .inputs import Floats, Number, StatsError, finite, fraction
from .lifts import fieller
from .moments import Moments, outer, per_matrix
from .results import BaselineNoise, Comparison, Estimate

# A share of a variance that is smaller than this is rounding.
ROUNDING = 1e-11


def compare_moments(
    a: Moments,
    b: Moments,
    *,
    alpha: float = 0.05,
    theta: ArrayLike | None = None,
    per_arm: bool = False,
    equal_variances: bool = False,
) -> Comparison:
    """Compare arm B with arm A by the t test of Y - θX (Deng, Xu, Kohavi and Walker, 2013).

    This is the bare formula. `compare` and `analyse_summaries` also check that it is valid.

    Args:
        a: The control's moments: the metric, then any covariates.
        b: The treatment's.
        alpha: The interval covers 1 - alpha.
        theta: Fixed slopes. By default they are fitted, and the interval pays for the fitting.
        per_arm: Fit each arm its own slopes, about the covariates' pooled mean (Lin, 2013).
        equal_variances: Pool the arms' variances, which is Student's test and not Welch's.

    Example:
        >>> from abplayground import stats
        >>> a, b = stats.Moments.of_rate(100, 1000), stats.Moments.of_rate(120, 1000)
        >>> round(stats.compare_moments(a, b).difference.pvalue, 3)
        0.153
    """
    _check(a, b, alpha)
    n_a, n_b = a.count * 1.0, b.count * 1.0
    share_a, share_b = n_a / (n_a + n_b), n_b / (n_a + n_b)
    gap = b.means - a.means
    if theta is None:
        slopes, rank, inflation, bias = _fit_slopes(a, b)
        if per_arm:  # The same estimate as one slope, which leans towards the smaller arm's.
            share = np.asarray(share_a)[..., None]
            slopes, bias = share * _fit_slopes(b, b)[0] + (1 - share) * _fit_slopes(a, a)[0], 0
    else:
        slopes = np.broadcast_to(finite(theta, "theta"), gap[..., 1:].shape)
        rank = inflation = bias = 0
    residual_df = n_a + n_b - 2 - rank
    if np.any(residual_df < 1):
        raise StatsError(f"There are too few users to fit {np.max(rank)} slope(s).")
    covariance_a, covariance_b = a.covariance, b.covariance
    if equal_variances:
        covariance_a = covariance_b = (a.products + b.products) / per_matrix(n_a + n_b - 2)

    # The adjusted metric, Y - theta X, is the columns times these weights.
    weights = np.concatenate([np.ones_like(gap[..., :1]), -slopes], axis=-1)
    with_a, with_b = np.matvec(covariance_a, weights), np.matvec(covariance_b, weights)
    variance_a, variance_b = np.vecdot(weights, with_a) / n_a, np.vecdot(weights, with_b) / n_b
    plain_a, plain_b = covariance_a[..., 0, 0] / n_a, covariance_b[..., 0, 0] / n_b
    plain, adjusted = plain_a + plain_b, variance_a + variance_b
    if np.any(np.minimum(variance_a, variance_b) < -1e-6 * plain):
        raise StatsError("These covariances are impossible: they need a correlation beyond 1.")

    with np.errstate(divide="ignore", invalid="ignore"):
        varies = adjusted > ROUNDING * plain
        cost_of_fitting = (n_a + n_b - 2) / residual_df * (1 + inflation)
        variance = varies * (np.abs(adjusted) * cost_of_fitting + bias**2)
        df_a, df_b = (arm.count - 1 if arm.df is None else arm.df for arm in (a, b))
        welch_df = 1 / ((variance_a / adjusted) ** 2 / df_a + (variance_b / adjusted) ** 2 / df_b)
        df = np.where(varies & (not equal_variances), welch_df, df_a + df_b)
        # The floor keeps a small arm from paying in full for slopes that the large arm fitted.
        df = np.minimum(np.maximum(df - rank, df / 2), residual_df)
        critical = -stdtrit(df, alpha / 2)
        value = np.vecdot(weights, gap)
        value = np.where(varies | (value**2 > ROUNDING * plain), value, 0.0)[()]
        se = np.sqrt(variance)
        pvalue = np.where(value == 0, 1.0, 2 * stdtr(df, -np.abs(value) / se))
        reach = critical * se
        difference = Estimate.of(value, se, value - reach, value + reach, pvalue, df)

        # The baseline is everyone's mean minus B's share of the effect. Written so, its variance
        # includes that of the covariates' pooled mean, which a large lift cannot do without.
        baseline = a.means[..., 0] + share_b * (gap[..., 0] - value)
        mean_variance = share_a**2 * plain_a + share_b**2 * plain_b
        mean_with_value = (with_b[..., 0] - with_a[..., 0]) / (n_a + n_b)
        noise = BaselineNoise(
            variance=mean_variance - 2 * share_b * mean_with_value + share_b**2 * variance,
            covariance=mean_with_value - share_b * variance,
        )
        usable = np.where(a.means[..., 0] == 0, np.nan, baseline)
        lift = fieller(difference, usable, noise, critical)
        cut = 1 - variance / plain

    arms = a.count, b.count, a.means[..., 0][()], b.means[..., 0][()]
    if gap.ndim > 1:
        return Comparison(difference, lift, baseline, slopes, cut, *arms, noise)
    has_lift = not np.isnan(lift.value)
    notes = _notes(a, slopes.size - rank if theta is None else 0, varies, has_lift)
    shown = lift if has_lift else None
    return Comparison(difference, shown, float(baseline), slopes, float(cut), *arms, noise, notes)


def _fit_slopes(a: Moments, b: Moments) -> tuple[Floats, Number, Number, Number]:
    """Return θ, the covariates' rank, the variance inflation from imbalance, and a pooled θ's bias."""
    gap = b.means - a.means
    if gap.shape[-1] == 1:
        return gap[..., 1:], 0, 0, 0
    within = a.products + b.products
    # Scaling first lets one threshold tell a repeated covariate from one in small units.
    size = np.sqrt(within.diagonal(axis1=-2, axis2=-1))
    scale = outer(1 / np.where(a.varies | b.varies, size, np.inf)[..., 1:])
    eigenvalues, eigenvectors = np.linalg.eigh(within[..., 1:, 1:] * scale)
    distinct = eigenvalues > ROUNDING
    inverse = (
        eigenvectors / np.where(distinct, eigenvalues, np.inf)[..., None, :]
    ) @ eigenvectors.mT
    inverse *= scale

    slopes = np.matvec(inverse, within[..., 1:, 0])
    imbalance = np.matvec(inverse, gap[..., 1:]) / np.asarray(1 / a.count + 1 / b.count)[..., None]
    inflation = np.vecdot(gap[..., 1:], imbalance)
    rank = distinct.sum(axis=-1)
    # A lone covariate gets the classic Cov(Y, X) / Var(X) over both arms, which is this much
    # more. It absorbs about 1/n of a real effect, so several keep their within-arm slopes.
    effect = (rank == 1) * (gap[..., 0] - np.vecdot(slopes, gap[..., 1:])) / (1 + inflation)
    return slopes + imbalance * effect[..., None], rank, inflation, effect * inflation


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


def _notes(a: Moments, redundant: int, varies: bool, has_lift: bool) -> tuple[str, ...]:
    notes = []
    if redundant:
        notes.append(f"Ignored {redundant} covariate(s): constant, or a repeat of the others.")
    if not varies:
        notes.append(
            "The covariate explains everything, so no noise is left to test against. "
            "It is probably the metric itself, and not a measure from before the test."
        )
    if not has_lift:
        cause = "is 0" if a.means[0] == 0 else "cannot be told from 0"
        notes.append(f"There is no lift in percent, because the control's mean {cause}.")
    return tuple(notes)
