"""From each arm's moments to verdicts. Every route ends here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .checks import (
    BALANCE,
    SPLIT_OVER_TIME,
    Check,
    covariate_balance,
    sample_ratio,
    users_in_several_arms,
)
from .decision import decide, with_outcomes
from .evidence import compare_metric
from .findings import Analysis, Finding, Role
from .metric_checks import ONE_USER, blanks_check, finding_checks
from .options import Measured, Options


def analyse_summaries(
    metrics: Mapping[str, Measured],
    options: Options,
    *,
    covariates: Sequence[str] = (),
    users: Mapping[str, float] | None = None,
    in_two_arms: int | None = None,
    checks: Sequence[Check] = (),
) -> Analysis:
    """Analyse a test without its rows: the checks, each comparison, Holm, and any stopping rule.

    Args:
        metrics: Each metric's summaries, by name. The first is the primary one.
        options: How to read the test.
        covariates: The names of the columns after the metric, for the balance check.
        users: Everyone assigned to each arm, measured or not.
        in_two_arms: How many ids were left out for being in several arms, if that is known.
        checks: Any that the caller has already run.

    Example:
        >>> from abplayground import stats
        >>> arms = {"A": stats.Moments.of_rate(100, 1000), "B": stats.Moments.of_rate(130, 1000)}
        >>> metrics = {"conversion": stats.Measured(arms, binary=True)}
        >>> stats.analyse_summaries(metrics, stats.Options("A")).findings[0].outcome
        'better'
    """
    options.check_metrics(list(metrics))
    primary = next(iter(metrics.values()))
    users = users or {arm: moments.count for arm, moments in primary.arms.items()}
    treatments, everyone = options.compared(list(users)), sum(users.values())

    found = [_sample_ratio(users, options), *checks, users_in_several_arms(in_two_arms, everyone)]
    compared = [primary.arms[arm] for arm in (options.control, *treatments)]
    if covariates and min(arm.count for arm in compared) > 1:
        columns = range(1, len(covariates) + 1)
        found.append(covariate_balance([arm.select(*columns) for arm in compared], covariates))
    findings: list[Finding] = []
    metrics = {
        name: replace(each, covariates=each.covariates or covariates)
        for name, each in metrics.items()
    }
    for name, metric in metrics.items():
        role: Role = (
            "guardrail" if name in options.guardrails else "information" if findings else "primary"
        )
        found += blanks_check(name, metric, users, role)
        for arm in treatments:
            finding = compare_metric(name, metric, arm, options)
            findings.append(replace(finding, role=role, margin=options.guardrails.get(name)))
            found += finding_checks(findings[-1], metric, options.alpha)
    found += _remaining_checks(found, metrics)
    if missing := [f"“{name}”" for name in options.guardrails if name not in metrics]:
        found.append(
            Check("Guardrails", "caution", f"There are no figures for {', '.join(missing)}.")
        )
    findings = with_outcomes(findings, found, everyone, options)
    by_arm = {arm: [each for each in findings if each.arm == arm] for arm in treatments}
    decisions = {arm: decide(own, options) for arm, own in by_arm.items()}
    return Analysis(tuple(found), tuple(findings), options, decisions)


def _sample_ratio(users: Mapping[str, float], options: Options) -> Check:
    if not isinstance(options.split, Mapping):
        return sample_ratio(list(users.values()), options.split)
    arms = list({**users, **options.split})
    return sample_ratio(
        [users.get(arm, 0) for arm in arms], [options.split.get(arm, 0) for arm in arms]
    )


def _remaining_checks(found: Sequence[Check], metrics: Mapping[str, Measured]) -> list[Check]:
    """Say of every other check that it found nothing, or why it could not run."""
    is_missing_rows = any(not (metric.binary or metric.members) for metric in metrics.values())
    needs = "That needs a row for each user." if is_missing_rows else "That is for amounts."
    rest = [
        Check(SPLIT_OVER_TIME, "not checked", "That needs the date on which each user joined."),
        Check(BALANCE, "not checked", "There is no covariate to compare."),
        Check(ONE_USER, "not checked", needs),
    ]
    return [check for check in rest if check.name not in {each.name for each in found}]
