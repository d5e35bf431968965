"""One metric in one arm against the control: its estimates, and its Bayesian reading."""

import math
from dataclasses import replace

from scipy.special import ndtri

from ..bayesian.beta import beta_posterior
from ..bayesian.normal import as_lift, normal_posterior
from ..choice_of_test import valid_comparison
from ..inputs import StatsError
from ..results import Comparison
from .findings import Finding
from .options import Measured, Options


def compare_metric(name: str, metric: Measured, arm: str, options: Options) -> Finding:
    """A finding with its figures. Its outcome is left for `decide`."""
    a, b = metric.arms[options.control], metric.arms[arm]
    finding = Finding(
        name,
        arm,
        options.control,
        users=(int(a.count), int(b.count)),
        means=(float(a.means[0]), float(b.means[0])),
        binary=metric.binary,
        higher_is_better=name not in options.lower_is_better,
        cap=metric.cap,
        notes=metric.notes,
        adjusted_by="MLRATE" if metric.per_arm else "CUPED",
    )
    try:
        plain = comparison(metric, arm, options, adjusted=False)
        adjusted = comparison(metric, arm, options, adjusted=True) if a.means[1:].size else None
    except StatsError as error:
        return replace(finding, problem=str(error))
    tested = adjusted if adjusted and options.adjust else plain
    if tested.difference.se == 0:
        return replace(finding, problem=" ".join(tested.notes))
    notes = [note for each in (plain, adjusted) if each for note in each.notes]
    finding = replace(
        finding,
        tested=tested,
        adjustment=finding.adjusted_by if tested.theta.size else "Plain",
        plain=plain,
        adjusted=adjusted,
        notes=tuple(dict.fromkeys([*finding.notes, *notes])),
    )
    # Stopping on a posterior would be peeking too, so only a test with one look gets one.
    return finding if options.looks else _with_posterior(finding, tested, options)


def comparison(metric: Measured, arm: str, options: Options, *, adjusted: bool) -> Comparison:
    a, b = (metric.arms[name] for name in (options.control, arm))
    result = valid_comparison(
        *((a, b) if adjusted else (a.select(0), b.select(0))),
        metric.rows(options.control, arm),
        binary=metric.binary,
        keeps_sign=metric.keeps_sign,
        alpha=options.alpha,
        per_arm=metric.per_arm and adjusted,
    )
    return replace(result, covariates=tuple(metric.covariates[: result.theta.size]))


def _with_posterior(finding: Finding, tested: Comparison, options: Options) -> Finding:
    higher, flat = finding.higher_is_better, math.isinf(options.prior_sd)
    if finding.is_plain_rate and (flat or not tested.lift):
        (rate_a, rate_b), (users_a, users_b) = finding.means, finding.users
        counts = round(rate_a * users_a), users_a, round(rate_b * users_b), users_b
        posterior = beta_posterior(*counts, higher_is_better=higher)
        return replace(finding, posterior=posterior, prior="a flat Beta(1, 1) prior on each rate")
    # A small sample's t interval is wider than a normal one, and its posterior must be too.
    se = tested.difference.half_width / -float(ndtri(options.alpha / 2))
    width, prior = math.inf, "a flat prior on the difference"
    if tested.lift and not flat:
        width = options.prior_sd * abs(tested.baseline)
        prior = (
            f"a normal prior on the lift, centred on 0 with an SD of {100 * options.prior_sd:g}%"
        )
    posterior = normal_posterior(
        tested.difference.value, se, prior_sd=width, higher_is_better=higher
    )
    baseline = tested.baseline if tested.lift else math.nan
    return replace(finding, posterior=as_lift(posterior, baseline), prior=prior)
