"""From figures to each metric's outcome, and from those to one decision for each arm."""

from collections.abc import Sequence
from dataclasses import replace

from ..sequential.looks import Planned, Unplanned
from . import guardrails
from .checks import SPLIT_ACROSS, SPLIT_OVER_TIME, Check
from .findings import Decision, Finding, Outcome
from .holm import holm
from .interim import at_this_look, with_prospects
from .options import Options


def with_outcomes(
    findings: Sequence[Finding], checks: Sequence[Check], users: float, options: Options
) -> list[Finding]:
    """Correct for the number of comparisons and of looks, and give each finding its outcome.

    The primary metric's arms are one family of comparisons, and the metrics for information another.
    """
    primary = findings[0]
    treatments = max(len({each.arm for each in findings}), options.planned_treatments)
    failed = [check for check in checks if check.status == "failed"]
    void = {check.only_for for check in failed}
    without_margin = len(
        {each.metric for each in findings if each.role == "guardrail" and each.margin is None}
    )
    judged = {}
    for role in ("primary", "guardrail", "information"):
        family = [each for each in findings if each.role == role]
        pvalues = [
            each.pvalue if each.tested and each.metric not in void else 1.0 for each in family
        ]
        pvalues += [1.0] * (treatments - len(family) if role == "primary" else 0)
        for finding, pvalue in zip(family, holm(pvalues).tolist(), strict=False):
            own = replace(
                options, looks=options.looks and _looks_for(finding, primary, options.looks)
            )
            if role == "guardrail":
                finding = guardrails.judge(
                    finding, users, own, treatments=treatments, without_margin=without_margin
                )
            else:
                finding = _test(replace(finding, family=len(pvalues)), pvalue, users, own)
            judged[finding.metric, finding.arm] = finding
    return [_after_failed_checks(judged[each.metric, each.arm], failed) for each in findings]


def decide(findings: Sequence[Finding], options: Options) -> Decision:
    """One arm's decision, from its findings. The first rule that fits decides."""
    primary = findings[0]
    outcomes = {each.metric: each.outcome for each in findings if each.role == "guardrail"}
    with_margins = [name for name, margin in options.guardrails.items() if margin is not None]
    if "harmed" in outcomes.values() or primary.outcome == "worse":
        return "do not ship"
    if primary.outcome == "no verdict":
        return "no verdict"
    are_safe = all(outcomes.get(name) == "safe" for name in with_margins)
    if primary.outcome == "better" and are_safe and not any(each.holds_back for each in findings):
        return "ship"
    if primary.interim is None or primary.interim.last:
        return "inconclusive"
    return "give up" if primary.interim.futile else "carry on"


def _test(finding: Finding, corrected: float, users: float, options: Options) -> Finding:
    if finding.tested and options.looks:
        # Holm's correction needs one look. Over many, the family shares alpha equally.
        alpha = options.alpha / finding.family
        look = at_this_look(finding, users, options, alpha)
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
    """Return the finding with no verdict, if any of these checks bears on its metric."""
    its_own = (check for check in failed if check.only_for in (None, finding.metric))
    if not (names := list(dict.fromkeys(check.name for check in its_own))):
        return finding
    problem = finding.problem or (
        f"The check on {' and '.join(names).lower()} failed, so a gap between the arms may have "
        "another cause than the change."
    )
    finding = replace(
        finding, problem=problem, posterior=None, outcome="no verdict", holds_back=False
    )
    if SPLIT_OVER_TIME not in names and SPLIT_ACROSS not in names:
        return finding
    # The arms hold users from different times or groups, so even the figures would mislead.
    figures = dict.fromkeys(
        ("tested", "plain", "adjusted", "interim", "judged_difference", "judged_lift")
    )
    return replace(finding, corrected=float("nan"), adjustment="Plain", notes=(), **figures)  # type: ignore[arg-type]


def _looks_for(
    finding: Finding, primary: Finding, looks: Planned | Unplanned
) -> Planned | Unplanned:
    """The MDE and the recorded z are the primary metric's."""
    if finding.role == "primary":
        return looks
    if isinstance(looks, Planned):
        return replace(looks, drift=None, futility=None, earlier_z={})
    if not finding.tested:
        return looks
    # Another metric is tuned for the same number of standard errors.
    in_standard_errors = looks.mde / primary.tested.difference.se if primary.tested else 1
    return Unplanned(min(in_standard_errors * finding.tested.difference.se, 1e300))
