"""One metric in one arm against the control: the right test for it, and its Bayesian reading."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from ._inputs import Floats, StatsError
from .beta import beta_posterior
from .checks import Check
from .estimator import compare_moments
from .findings import Finding, Options
from .moments import Moments
from .posterior import normal_posterior
from .reshuffling import reshuffle_pvalue

FEWEST_EVENTS, MOST_SKEW = 10, 0.2
# One user's share of the noise that earns a caution, once there are enough users to tell.
ONE_USERS_SHARE, ENOUGH_USERS = 0.25, 30
EVENTS, ONE_USER = "Enough events", "One user's sway"
BETA_PRIOR = "a flat Beta(1, 1) prior on each rate"


@dataclass(frozen=True)
class Measured:
    """A metric's moments in each arm, with any covariates after it.

    `values` has each arm's users, where they are known. `per_arm` fits a slope for each arm.
    """

    arms: Mapping[str, Moments]
    binary: bool = False
    values: Mapping[str, Floats] | None = None
    per_arm: bool = False
    notes: tuple[str, ...] = ()
    cap: float | None = None


def weigh(name: str, metric: Measured, arm: str, options: Options) -> tuple[Finding, list[Check]]:
    a, b = metric.arms[options.control], metric.arms[arm]
    users, means = (int(a.count), int(b.count)), (float(a.means[0]), float(b.means[0]))
    higher = name not in options.lower_is_better
    finding = Finding(
        name,
        arm,
        options.control,
        users,
        means,
        metric.binary,
        higher,
        notes=metric.notes,
        cap=metric.cap,
    )
    values = None if metric.values is None else (metric.values[options.control], metric.values[arm])
    label = f"{name} ({arm} against {options.control})"
    try:
        # Fisher's test can compare two rates that do not vary, such as 0/5 against 5/5.
        if not (metric.binary and min(users) > 1 and means[0] != means[1]):
            compare_moments(a.select(0), b.select(0))
        if too_few_events(a, b, metric.binary, values):
            test = "Fisher's exact test" if metric.binary else "reshuffling the arms"
            message = (
                f"{label} has too few events, or is too skewed, for a normal interval. Its "
                f"verdict is from {test}, unadjusted."
            )
            return _exact(finding, values), [Check(EVENTS, "caution", message)]
        finding = _normal(finding, a, b, metric.per_arm, options)
    except StatsError as error:
        return replace(finding, problem=str(error)), []
    return finding, _sway(label, values, options.alpha) if values and not metric.binary else []


def too_few_events(
    a: Moments, b: Moments, binary: bool, values: tuple[Floats, Floats] | None = None
) -> bool:
    """Whether the difference is too far from a bell curve for a normal interval."""
    n_a, n_b = float(a.count), float(b.count)
    both = a.select(0).merge(b.select(0))
    mean, spread = both.means[0], math.sqrt(both.products[0, 0] / both.count)
    if binary:
        rarer, third = min(mean, 1 - mean), mean * (1 - mean) * (1 - 2 * mean)
    elif values is not None:
        rarer = sum(map(np.count_nonzero, values)) / both.count
        third = sum((centred := each - mean) ** 2 @ centred for each in values) / both.count
    else:
        return False
    if (binary or rarer < 0.5) and rarer * min(n_a, n_b) < FEWEST_EVENTS:
        return True
    return bool(
        abs(third / spread**3 * (n_b**-2 - n_a**-2)) / (1 / n_a + 1 / n_b) ** 1.5 > MOST_SKEW
    )


def _exact(finding: Finding, values: tuple[Floats, Floats] | None) -> Finding:
    if values is not None and not finding.binary:
        treated = np.repeat([False, True], finding.users)
        shuffles = int(np.clip(5e7 / min(finding.users), 999, 9999))
        pvalue = reshuffle_pvalue(np.concatenate(values), treated, shuffles=shuffles)
        return replace(finding, method="reshuffle", pvalue=pvalue)
    from scipy.stats import fisher_exact  # Slow to import, and seldom needed.

    pvalue = fisher_exact([[yes, users - yes] for yes, users in _counts(finding)]).pvalue
    return _with_beta(replace(finding, method="fisher", pvalue=float(pvalue)))


def _normal(finding: Finding, a: Moments, b: Moments, per_arm: bool, options: Options) -> Finding:
    plain = compare_moments(a.select(0), b.select(0), alpha=options.alpha)
    adjusted = (
        compare_moments(a, b, alpha=options.alpha, per_arm=per_arm) if len(a.means) > 1 else None
    )
    decisive = adjusted if adjusted and options.adjust else plain
    difference = decisive.difference
    if difference.se == 0:
        return replace(finding, problem=" ".join(decisive.notes))
    notes = (*finding.notes, *(adjusted or plain).notes)
    finding = replace(
        finding,
        plain=plain,
        adjusted=adjusted,
        decisive=decisive,
        pvalue=difference.pvalue,
        notes=notes,
    )
    if finding.binary and decisive is plain and math.isinf(options.prior_sd):
        return _with_beta(finding)

    # A small sample's t interval is wider than a normal one, and its posterior must be too.
    se = (difference.high - difference.value) / -ndtri(options.alpha / 2)
    width, prior = math.inf, "a flat prior on the difference"
    if decisive.lift and math.isfinite(options.prior_sd):
        width = options.prior_sd * abs(decisive.baseline)
        prior = (
            f"a normal prior on the lift, centred on 0 with an SD of {100 * options.prior_sd:g}%"
        )
    posterior = normal_posterior(
        difference.value, se, prior_sd=width, higher_is_better=finding.higher_is_better
    )
    return replace(finding, posterior=posterior, prior=prior)


def _counts(finding: Finding) -> list[tuple[int, int]]:
    return [
        (round(mean * users), users)
        for mean, users in zip(finding.means, finding.users, strict=True)
    ]


def _with_beta(finding: Finding) -> Finding:
    a, b = _counts(finding)
    posterior = beta_posterior(*a, *b, higher_is_better=finding.higher_is_better)
    return replace(finding, posterior=posterior, prior=BETA_PRIOR)


def _sway(label: str, values: tuple[Floats, Floats], alpha: float) -> list[Check]:
    """How much of the plain result rests on its most extreme user."""
    if min(map(len, values)) < 3:
        return []
    noise = [(each - each.mean()) ** 2 / len(each) ** 2 for each in values]
    side = int(noise[1].max() > noise[0].max())
    share = noise[side].max() / (noise[0].sum() + noise[1].sum())
    usual = f"In {label}, the most extreme user makes {share:.0%} of the noise."
    if share < 0.05:
        return [Check(ONE_USER, "passed", usual)]
    arms = [Moments.of(each) for each in values]
    before = compare_moments(*arms).difference
    arms[side] = Moments.of(np.delete(values[side], noise[side].argmax()))
    if not (arms[0].varies | arms[1].varies).any():
        return [Check(ONE_USER, "caution", f"{usual} Everyone else has the same value.")]
    after = compare_moments(*arms).difference
    flips = (before.pvalue < alpha) != (after.pvalue < alpha)
    if not flips and (share < ONE_USERS_SHARE or sum(map(len, values)) < ENOUGH_USERS):
        return [Check(ONE_USER, "passed", usual)]
    moved = abs(after.value - before.value) / before.se
    effect = (
        "and a one-look plain test changes its verdict"
        if flips
        else "but a one-look plain test keeps its verdict"
    )
    return [
        Check(
            ONE_USER,
            "caution",
            f"{usual} Without them the difference moves by {moved:.1f} standard errors, {effect}.",
        )
    ]
