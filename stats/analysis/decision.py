"""From figures to each metric's outcome, and from those to one decision for each arm."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..sequential.looks import Planned, Unplanned
from . import guardrails
from .checks import SPLIT_OVER_TIME, Check
from .findings import Decision, Finding, Outcome
from .holm import holm
from .interim import at_this_look, with_prospects
from .options import Measured, Options


def with_outcomes(
    findings: Sequence[Finding],
    metrics: Mapping[str, Measured],
    checks: Sequence[Check],
    users: float,
    options: Options,
) -> list[Finding]:
    """Correct for the number of comparisons and of looks, and give each finding its outcome.

    The primary metric's arms are one family of comparisons, and the metrics for information another.
    """
    primary = findings[0]
    treatments = max(len({each.arm for each in findings}), options.planned_treatments)
    judged = {}
    for role in ("primary", "guardrail", "information"):
        family = [each for each in findings if each.role == role]
        pvalues = [each.pvalue if each.tested else 1.0 for each in family]
        pvalues += [1.0] * (treatments - len(family) if role == "primary" else 0)
        for finding, pvalue in zip(family, holm(pvalues).tolist(), strict=False):
            metric = metrics[finding.metric]
            own = replace(
                options, looks=options.looks and _looks_for(finding, primary, options.looks)
            )
            if role == "guardrail":
                finding = guardrails.judge(finding, metric, users, own, treatments)
            else:
                finding = _test(replace(finding, family=len(pvalues)), pvalue, metric, users, own)
            judged[finding.metric, finding.arm] = finding
    failed = [check for check in checks if check.status == "failed"]
    in_order = [judged[each.metric, each.arm] for each in findings]
    return [_after_failed_checks(each, failed) for each in in_order] if failed else in_order


def decide(findings: Sequence[Finding], options: Options) -> Decision:
    """One arm's decision, from its findings. The first rule that fits decides."""
    primary = findings[0]
    outcomes = {each.metric: each.outcome for each in findings if each.role == "guardrail"}
    with_margins = [name for name, margin in options.guardrails.items() if margin is not None]
    if "harmed" in outcomes.values() or primary.outcome == "worse":
        return "do not ship"
    if primary.outcome == "no verdict":
        return "no verdict"
    if primary.outcome == "better" and all(outcomes.get(name) == "safe" for name in with_margins):
        return "ship"
    if primary.interim is None or primary.interim.last:
        return "inconclusive"
    return "give up" if primary.interim.futile else "carry on"


def _test(
    finding: Finding, corrected: float, metric: Measured, users: float, options: Options
) -> Finding:
    if finding.tested and options.looks:
        # Holm's correction needs one look. Over many, the family shares alpha equally.
        alpha = options.alpha / finding.family
        look = at_this_look(finding, metric, users, options, alpha)
        finding = replace(
            finding, interim=with_prospects(look, options.looks, finding.higher_is_better, alpha)
        )
    elif finding.tested:
        finding = replace(finding, corrected=corrected)
    return replace(finding, outcome=_outcome(finding, options.alpha))


def _outcome(finding: Finding, alpha: float) -> Outcome:
    look = finding.interim
    if finding.problem:
        return "no verdict"
    if look.crossed if look else finding.corrected < alpha:
        rose = (look.path[look.decided] if look else finding.difference) > 0
        return "better" if rose == finding.higher_is_better else "worse"
    return "carry on" if look and not look.last else "no evidence"


def _after_failed_checks(finding: Finding, failed: Sequence[Check]) -> Finding:
    names = list(dict.fromkeys(check.name for check in failed))
    problem = finding.problem or (
        f"The check on {' and '.join(names).lower()} failed, so a gap between the arms may have "
        "another cause than the change."
    )
    finding = replace(finding, problem=problem, posterior=None, outcome="no verdict")
    if SPLIT_OVER_TIME not in names:
        return finding
    # The arms hold users from different times, so even the figures would mislead.
    figures = dict.fromkeys(("tested", "plain", "adjusted", "interim", "judged_lift"))
    return replace(finding, corrected=float("nan"), adjustment="Plain", notes=(), **figures)  # type: ignore[arg-type]


def _looks_for(
    finding: Finding, primary: Finding, looks: Planned | Unplanned
) -> Planned | Unplanned:
    """The MDE and the recorded z are the primary metric's."""
    if finding.role == "primary":
        return looks
    if isinstance(looks, Planned):
        return replace(looks, drift=None, futility=None, earlier_z={})
    if not finding.decisive:
        return looks
    # Another metric is tuned for the same number of standard errors.
    in_standard_errors = looks.mde / primary.decisive.difference.se if primary.decisive else 1
    return Unplanned(min(in_standard_errors * finding.decisive.difference.se, 1e300))
