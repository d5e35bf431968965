"""From each arm's moments to verdicts: the checks, the comparisons, Holm, and any stopping rule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ._inputs import StatsError, fraction, positive
from .checks import BALANCE, SPLIT_OVER_TIME, Check, covariate_balance, same_shares, sample_ratio
from .evidence import EVENTS, ONE_USER, Measured, weigh
from .findings import Analysis, Finding, Options, Outcome
from .holm import holm
from .monitoring import Planned, planned_look, unplanned_look, z_of

TWO_ARMS, BLANKS = "Users in two arms", "Blank metrics"
# The share of users in several arms at which leaving them out can bias the rest.
MOST_IN_TWO_ARMS = 0.05


def analyse_summaries(
    metrics: Mapping[str, Measured],
    options: Options,
    *,
    covariates: Sequence[str] = (),
    users: Mapping[str, float] | None = None,
    in_two_arms: int | None = None,
    checks: Sequence[Check] = (),
) -> Analysis:
    """Analyse a test without its rows. The first metric is the primary one.

    `covariates` names the columns after the metric, for the balance check. `users` counts everyone
    assigned to each arm, measured or not. `checks` are any that the caller has already run.
    """
    fraction(options.alpha, "alpha")
    primary = next(iter(metrics.values()))
    users = users or {arm: moments.count for arm, moments in primary.arms.items()}
    treatments = list(options.treatments) or [arm for arm in users if arm != options.control]
    for arm in (options.control, *treatments):
        if arm not in users:
            raise StatsError(f"There is no arm “{arm}”. The arms are {', '.join(users)}.")
    if not treatments or options.control in treatments:
        raise StatsError("A test needs a control, and at least one other arm to compare with it.")

    found = [_sample_ratio(users, options), *checks, _two_arms(in_two_arms, sum(users.values()))]
    compared = [primary.arms[arm] for arm in (options.control, *treatments)]
    if covariates and min(arm.count for arm in compared) > 1:
        columns = range(1, len(covariates) + 1)
        found.append(covariate_balance([arm.select(*columns) for arm in compared], covariates))
    found += [check for name, metric in metrics.items() for check in _blanks(name, metric, users)]
    weighed = [
        weigh(name, metric, arm, options) for name, metric in metrics.items() for arm in treatments
    ]
    findings = [finding for finding, _ in weighed]
    found += [check for _, checks_of_one in weighed for check in checks_of_one]
    found += _remaining(found, metrics)

    if any(check.name == SPLIT_OVER_TIME and check.status == "failed" for check in found):
        findings = [
            _withhold(each, "The split changed, so the arms cannot be compared.")
            for each in findings
        ]
    families = findings[: len(treatments)], findings[len(treatments) :]
    decided = [
        each
        for family in families
        for each in _decide(family, findings[0], sum(users.values()), options)
    ]
    return Analysis(tuple(found), tuple(decided), options)


def _sample_ratio(users: Mapping[str, float], options: Options) -> Check:
    if not isinstance(options.split, Mapping):
        return sample_ratio(list(users.values()), options.split)
    arms = list({**users, **options.split})
    return sample_ratio(
        [users.get(arm, 0) for arm in arms], [options.split.get(arm, 0) for arm in arms]
    )


def _two_arms(torn: int | None, others: float) -> Check:
    if torn is None:
        return Check(TWO_ARMS, "not checked", "That needs each user's id.")
    if not torn:
        return Check(TWO_ARMS, "passed", "Every id stayed in one arm.")
    share = torn / (torn + others)
    message = f"{torn:,} id(s), {share:.2%} of all, appear in more than one arm, and were left out."
    if share > MOST_IN_TWO_ARMS:
        return Check(
            TWO_ARMS, "failed", f"{message} With so many, the id may not be what was randomised."
        )
    return Check(TWO_ARMS, "caution", message)


def _blanks(name: str, metric: Measured, users: Mapping[str, float]) -> list[Check]:
    """Leaving out unmeasured users is fair only if the arm did not decide who was measured."""
    table = [
        [metric.arms[arm].count, total - metric.arms[arm].count] for arm, total in users.items()
    ]
    if not any(blank for _, blank in table):
        return []
    status, pvalue = same_shares(table)
    if status == "passed":
        return [Check(BLANKS, status, f"{name} is unmeasured about as often in each arm.", pvalue)]
    message = (
        f"{name} is unmeasured more often in one arm, so the users who remain may not be alike."
    )
    return [Check(BLANKS, status, message, pvalue)]


def _remaining(found: Sequence[Check], metrics: Mapping[str, Measured]) -> list[Check]:
    """Say of every other check that it found nothing, or why it could not run."""
    shapes_known = all(metric.binary or metric.values is not None for metric in metrics.values())
    needs_rows = "That needs a row for each user."
    rest = [
        Check(SPLIT_OVER_TIME, "not checked", "That needs the date on which each user joined."),
        Check(BALANCE, "not checked", "There is no covariate to compare."),
        Check(EVENTS, "passed", "No metric is too rare or too skewed.")
        if shapes_known
        else Check(EVENTS, "not checked", needs_rows),
        Check(
            ONE_USER,
            "not checked",
            "That is for amounts with a normal interval." if shapes_known else needs_rows,
        ),
    ]
    return [check for check in rest if check.name not in {each.name for each in found}]


def _withhold(finding: Finding, problem: str) -> Finding:
    counted = (finding.metric, finding.arm, finding.control, finding.users, finding.means)
    return Finding(
        *counted, finding.binary, finding.higher_is_better, problem=problem, cap=finding.cap
    )


def _decide(
    family: Sequence[Finding], primary: Finding, users: float, options: Options
) -> list[Finding]:
    corrected = holm([1.0 if each.problem else each.pvalue for each in family])
    decided = []
    for finding, pvalue in zip(family, corrected.tolist(), strict=True):
        finding = replace(finding, family=len(family))
        if finding.problem:
            decided.append(finding)
        elif options.looks is None:
            outcome = _direction(finding) if pvalue < options.alpha else "no evidence"
            decided.append(replace(finding, corrected=pvalue, outcome=outcome))
        else:
            decided.append(_at_this_look(finding, primary, users, options))
    return decided


def _at_this_look(finding: Finding, primary: Finding, users: float, options: Options) -> Finding:
    """Holm needs one look, so over many the family shares alpha equally."""
    assert options.looks is not None
    alpha = options.alpha / finding.family
    difference = finding.decisive.difference if finding.decisive else None
    z = z_of(finding.difference, finding.pvalue, difference.se if difference else None)
    if isinstance(options.looks, Planned):
        interim = planned_look(z, difference, users, options.looks, alpha)
    else:
        positive(tau := options.looks.mde, "The MDE")
        if finding.metric != primary.metric and difference:
            # Another metric has other units: tune it for the same number of standard errors.
            tau = difference.se * (tau / primary.decisive.difference.se if primary.decisive else 1)
        interim = unplanned_look(z, difference, tau, alpha)
    outcome = (
        _direction(finding) if interim.crossed else "no evidence" if interim.last else "carry on"
    )
    return replace(finding, interim=interim, outcome=outcome)


def _direction(finding: Finding) -> Outcome:
    return "better" if (finding.difference > 0) == finding.higher_is_better else "worse"
