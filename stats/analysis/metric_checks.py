"""Checks on one metric: who was measured, and its largest user."""

from collections.abc import Mapping

import numpy as np

from ..choice_of_test import Rows
from ..cuped.comparing import compare
from ..inputs import StatsError
from ..moments import Moments
from .checks import Check, same_shares
from .findings import Finding, Role
from .options import Measured

BLANKS, ONE_USER = "Blank metrics", "One user's sway"
# One user's share of the variance that earns a caution, once there are enough users to tell.
ONE_USERS_SHARE, ENOUGH_USERS = 0.25, 30
# Below this share, one user cannot matter.
HARMLESS_SHARE, UNSEEN_SHARE = 0.05, 0.01


def blanks_check(
    name: str, metric: Measured, users: Mapping[str, float], role: Role
) -> list[Check]:
    """Leaving out unmeasured users is fair only if the arm did not decide who was measured."""
    measured = [metric.arms[arm].count for arm in users]
    blank = [total - count for total, count in zip(users.values(), measured, strict=True)]
    if not any(blank):
        return []
    status, pvalue = same_shares(np.column_stack([measured, blank]))
    if status == "passed":
        return [Check(BLANKS, status, f"{name} is unmeasured about as often in each arm.", pvalue)]
    message = (
        f"{name} is unmeasured more often in one arm, so the users who remain may not be alike."
    )
    if role != "information":
        return [Check(BLANKS, status, message, pvalue)]
    return [Check(BLANKS, status, f"{message} The other metrics are not affected.", pvalue, name)]


def finding_checks(finding: Finding, metric: Measured, alpha: float) -> list[Check]:
    label = f"{finding.metric} ({finding.arm} against {finding.control})"
    rows = metric.rows(finding.control, finding.arm)
    if rows and finding.tested and not metric.binary and min(finding.users) > 2:
        arms = [metric.arms[arm] for arm in (finding.control, finding.arm)]
        if _largest_possible_share(rows, arms) < UNSEEN_SHARE:
            return [Check(ONE_USER, "passed", f"In {label}, no user makes even 1% of the noise.")]
        return [_influence_check(label, rows, alpha)]
    return []


def _largest_possible_share(rows: Rows, arms: list[Moments]) -> float:
    """From the metric's range alone, which spares a large test from sorting out its rows."""
    ends = np.array([np.fmin.reduce(rows.columns[0]), np.fmax.reduce(rows.columns[0])])
    largest = max((((ends - arm.means[0]) / arm.count) ** 2).max() for arm in arms)
    return float(largest / sum(arm.variances[0] / arm.count for arm in arms))


def _influence_check(label: str, rows: Rows, alpha: float) -> Check:
    """How much of the plain result rests on its most extreme user."""
    values = rows.adjusted(np.empty(0))
    variance_parts = np.concatenate([((each - each.mean()) / len(each)) ** 2 for each in values])
    share = variance_parts.max() / variance_parts.sum()
    found = f"In {label}, the most extreme user makes {share:.0%} of the noise."
    if share < HARMLESS_SHARE:
        return Check(ONE_USER, "passed", found)
    y, in_b = np.concatenate(values), np.repeat([False, True], list(map(len, values)))
    extreme = variance_parts.argmax()
    before = compare(y, in_b).difference
    try:
        after = compare(np.delete(y, extreme), np.delete(in_b, extreme)).difference
    except StatsError:
        return Check(ONE_USER, "caution", f"{found} Everyone else has the same value.")
    flips = (before.pvalue < alpha) != (after.pvalue < alpha)
    if not flips and (share < ONE_USERS_SHARE or sum(map(len, values)) < ENOUGH_USERS):
        return Check(ONE_USER, "passed", found)
    moved = abs(after.value - before.value) / before.se
    verdict = "and a one-look plain test changes" if flips else "but a one-look plain test keeps"
    message = f"Without them the difference moves by {moved:.1f} standard errors, {verdict}"
    return Check(ONE_USER, "caution", f"{found} {message} its verdict.")
