"""From figures to outcomes. `_outcome` is the only place where a verdict is made."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..inputs import StatsError, finite
from ..results import Estimate
from ..sequential.looks import Planned, Unplanned
from .checks import SPLIT_OVER_TIME, Check
from .findings import Finding, Interim, Outcome
from .holm import holm
from .options import Options


def decide(
    findings: Sequence[Finding], checks: Sequence[Check], users: float, options: Options
) -> list[Finding]:
    """Correct for the number of comparisons and of looks, and give each finding its outcome.

    The primary metric's arms are one family of comparisons, and all the other metrics another.
    """
    primary = findings[0]
    families = [
        [each for each in findings if (each.metric == primary.metric) == is_primary]
        for is_primary in (True, False)
    ]
    failed = [check for check in checks if check.status == "failed"]
    decided = []
    for family in families:
        corrected = holm([each.pvalue if each.tested else 1.0 for each in family])
        for finding, pvalue in zip(family, corrected.tolist(), strict=True):
            finding = replace(finding, family=len(family))
            if finding.tested and options.looks:
                # Holm's correction needs one look. Over many, the family shares alpha equally.
                looks = _in_this_metrics_units(options.looks, finding, primary)
                interim = _interim(
                    finding.tested.difference, users, looks, options.alpha / len(family)
                )
                finding = replace(finding, interim=interim)
            elif finding.tested:
                finding = replace(finding, corrected=pvalue)
            finding = _after_failed_checks(finding, failed) if failed else finding
            decided.append(replace(finding, outcome=_outcome(finding, options.alpha)))
    return decided


def _outcome(finding: Finding, alpha: float) -> Outcome:
    look = finding.interim
    if finding.problem:
        return "no verdict"
    if look.crossed if look else finding.corrected < alpha:
        return "better" if (finding.difference > 0) == finding.higher_is_better else "worse"
    return "carry on" if look and not look.last else "no evidence"


def _after_failed_checks(finding: Finding, failed: Sequence[Check]) -> Finding:
    names = list(dict.fromkeys(check.name for check in failed))
    problem = finding.problem or (
        f"The check on {' and '.join(names).lower()} failed, so a gap between the arms may have "
        "another cause than the change."
    )
    if SPLIT_OVER_TIME not in names:
        return replace(finding, problem=problem, posterior=None)
    # The arms hold users from different times, so even the figures would mislead.
    seen = finding.metric, finding.arm, finding.control, finding.users, finding.means
    return Finding(*seen, finding.binary, finding.higher_is_better, finding.cap, problem=problem)


def _in_this_metrics_units(
    looks: Planned | Unplanned, finding: Finding, primary: Finding
) -> Planned | Unplanned:
    """The MDE is the primary metric's. Another is tuned for the same number of standard errors."""
    if isinstance(looks, Planned) or finding.metric == primary.metric or not finding.decisive:
        return looks
    in_standard_errors = looks.mde / primary.decisive.difference.se if primary.decisive else 1
    return Unplanned(min(in_standard_errors * finding.decisive.difference.se, 1e300))


def _interim(now: Estimate, users: float, looks: Planned | Unplanned, alpha: float) -> Interim:
    """The monitor's view of this look. Of the earlier looks, only the sizes are known."""
    earlier = finite(looks.earlier if isinstance(looks, Planned) else (), "The earlier looks")
    estimates = Estimate.stack([Estimate.without_interval()] * len(earlier) + [now])
    followed = looks.follow(estimates, np.append(earlier, users), alpha)
    if followed.looks[-1] < len(earlier):
        raise StatsError(
            "There are fewer users now than at an earlier look, so this look is skipped. Check "
            "the counts."
            if users < earlier.max()
            else "An earlier look had reached the planned end. It was the last, and its verdict "
            "stands."
        )
    skipped = [
        f"Earlier look {look + 1} was skipped, because it adds no information."
        for look in sorted(set(range(len(earlier))) - set(followed.looks))
    ]
    seen = followed.monitoring
    z, line, low, high = (float(each[-1]) for each in (seen.z, seen.line, seen.low, seen.high))
    notes = (*skipped, *followed.notes)
    return Interim(
        z, line, low, high, seen.crossed, followed.last, seen.boundary, seen.after, notes
    )
