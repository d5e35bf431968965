"""Checks that the coin did its job. They detect a broken test; they do not mend one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, stdtr

from ..display import Result
from ..inputs import Floats, StatsError, finite
from ..moments import Moments
from .holm import holm

FAILS_BELOW, CAUTIONS_BELOW = 0.001, 0.01
type Status = Literal["passed", "caution", "failed", "not checked"]
SAMPLE_RATIO, SPLIT_OVER_TIME, BALANCE = "Sample ratio", "Split over time", "Covariate balance"
TWO_ARMS, SPLIT_ACROSS = "Users in two arms", "Split across groups"
# The share of users in several arms at which leaving them out can bias the rest.
MOST_IN_SEVERAL_ARMS = 0.05


@dataclass(frozen=True, repr=False)
class Check(Result):
    """One check's result, with a sentence that says what it found.

    If it fails, no metric gets a verdict, unless it is `only_for` one metric that is for information.
    """

    name: str
    status: Status
    message: str
    pvalue: float | None = None
    only_for: str | None = None


CARRY_OVER = Check(
    "Carry-over",
    "caution",
    "The arms took turns in time. If an arm's effect lasts into the next block, the difference is "
    "biased. Leave out the start of each block if it might.",
)


def sample_ratio(users: ArrayLike, planned: ArrayLike | Literal["equal"] | None = "equal") -> Check:
    """Whether the arms have their planned sizes, by Pearson's chi-square: Σ (seen - expected)² / expected.

    Args:
        users: Each arm's users.
        planned: Each arm's planned share, "equal", or None if the plan is unknown.

    Example:
        >>> from abplayground import stats
        >>> stats.sample_ratio([950, 50], [95, 5]).status
        'passed'
    """
    counts = finite(users, "users")
    found = " : ".join(f"{count:,.0f}" for count in counts)
    if planned is None:
        return Check(
            SAMPLE_RATIO, "not checked", f"The arms have {found}, and the plan is unknown."
        )
    shares = np.ones_like(counts) if isinstance(planned, str) else finite(planned, "The split")
    if (
        shares.shape != counts.shape
        or (shares <= 0).any()
        or (counts < 0).any()
        or not counts.any()
    ):
        raise StatsError(
            f"The planned split needs a share above 0 for each of {len(counts)} arms, and the "
            "arms need users."
        )
    shares = shares / shares.sum()
    pvalue = _chi_square(counts, counts.sum() * shares, len(counts) - 1)
    plan = " : ".join(f"{100 * share:.3g}" for share in shares)
    status, meaning = _grade(
        pvalue,
        "A coin could do that.",
        "That is unusual for a coin. Check how users were assigned and logged.",
        "Chance would hardly ever give that under this plan: users were lost or misassigned, or "
        "the planned split was another.",
    )
    return Check(
        SAMPLE_RATIO, status, f"The arms have {found}, against a plan of {plan}. {meaning}", pvalue
    )


def split_over_time(users: ArrayLike) -> Check:
    """Whether the arms' shares held through the test, by Pearson's chi-square of independence.

    Args:
        users: The users who joined, with a row for each period in order, and a column an arm.

    Example:
        >>> from abplayground import stats
        >>> stats.split_over_time([[900, 100], [500, 500]]).status
        'failed'
    """
    table = finite(users, "users")
    table = table[:, table.any(axis=0)]
    shares = table.sum(axis=0) / table.sum()
    # Thin periods join their neighbours, since a chi-square needs about five users in each cell.
    periods = [np.zeros_like(shares)]
    for row in table:
        if periods[-1].sum() * shares.min() >= 5:
            periods.append(np.zeros_like(shares))
        periods[-1] += row
    if len(periods) > 1 and periods[-1].sum() * shares.min() < 5:
        periods[-2:] = [periods[-2] + periods[-1]]
    if len(periods) < 2 or len(shares) < 2:
        return Check(SPLIT_OVER_TIME, "not checked", "There are too few users or periods.")
    _, pvalue = same_shares(periods)
    status, message = _grade(
        pvalue,
        f"The arms' shares held over {len(periods)} periods.",
        "The arms' shares moved more than a coin usually moves them. Check for a change in the "
        "split.",
        "The split changed during the test, so the arms hold users from different times, and a gap "
        "between them may be the calendar's. Analyse a period with one split. Or, if these "
        "dates are not those of joining, choose another column.",
    )
    return Check(SPLIT_OVER_TIME, status, message, pvalue)


def split_across(trait: str, users: ArrayLike) -> Check:
    """Check that the arms have the same shares at each level of a trait from before the test."""
    _, pvalue = same_shares(users)
    status, message = _grade(
        pvalue,
        f"The arms have about the same shares along “{trait}”.",
        f"The arms' shares move along “{trait}” more than a coin usually moves them.",
        f"The split changes along “{trait}”, which was known before the test. So the arms hold "
        "different kinds of users, and a gap between them may not be the treatment's. Filter the "
        "rows to a group or a period with one split.",
    )
    return Check(SPLIT_ACROSS, status, message, pvalue)


def covariate_balance(arms: Sequence[Moments], names: Sequence[str]) -> Check:
    """A t test of each covariate in each arm against the control, with Holm's correction over all.

    Args:
        arms: Each arm's moments of the covariates alone, the control first.
        names: The covariates' names.

    Example:
        >>> from abplayground import stats
        >>> arms = stats.by_arm([0, 0, 0, 1, 1, 1], [3, 5, 4, 4, 6, 3])
        >>> stats.covariate_balance(arms, ["visits"]).status
        'passed'
    """
    control, pvalues = arms[0], []
    for arm in arms[1:]:
        count = control.count + arm.count
        separate = control.variances / control.count + arm.variances / arm.count
        pooled = (
            (control.products + arm.products).diagonal()
            / (count - 2)
            * count
            / control.count
            / arm.count
        )
        gap = np.abs(arm.means - control.means)
        gap *= gap > 1e-13 * np.abs(control.means)
        # On a skewed covariate each variance raises false alarms in one direction. The larger is safe.
        with np.errstate(divide="ignore", invalid="ignore"):
            t = np.where(gap > 0, gap / np.sqrt(np.maximum(separate, pooled)), 0)
        pvalues.append(2 * stdtr(count - 2, -t))
    corrected = holm(np.ravel(pvalues)).reshape(len(pvalues), len(names)).min(axis=0)
    pvalue = float(corrected.min())
    limit = FAILS_BELOW if pvalue < FAILS_BELOW else CAUTIONS_BELOW
    moved = ", ".join(dict.fromkeys(np.array(list(names))[corrected < limit]))
    status, message = _grade(
        pvalue,
        "The arms look alike. That does not prove that a covariate came before assignment.",
        f"The arms differ in {moved} by more than a coin usually makes them. If it was measured "
        "after assignment, adjusting for it hides part of the effect: take it out.",
        f"The arms differ in {moved} by more than a coin allows. Either it was measured after "
        "assignment, or the assignment is broken. Do not adjust for it.",
    )
    return Check(BALANCE, status, message, pvalue)


def users_in_several_arms(left_out: int | None, others: float) -> Check:
    if left_out is None:
        return Check(TWO_ARMS, "not checked", "That needs each user's id.")
    if not left_out:
        return Check(TWO_ARMS, "passed", "Every id stayed in one arm.")
    share = left_out / (left_out + others)
    message = (
        f"{left_out:,} id(s), {share:.2%} of all, appear in more than one arm, and were left out."
    )
    if share > MOST_IN_SEVERAL_ARMS:
        doubt = "With so many, the id may not be what was randomised."
        return Check(TWO_ARMS, "failed", f"{message} {doubt}")
    return Check(TWO_ARMS, "caution", message)


def same_shares(table: ArrayLike) -> tuple[Status, float]:
    """The chi-square test that every row of counts divides between the columns alike."""
    counts = finite(table, "The counts")
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    pvalue = _chi_square(counts, expected, df) if df else 1.0
    return _grade(pvalue, "", "", "")[0], pvalue


def _chi_square(counts: Floats, expected: Floats, df: int) -> float:
    return float(chdtrc(df, ((counts - expected) ** 2 / expected).sum()))


def _grade(pvalue: float, passed: str, caution: str, failed: str) -> tuple[Status, str]:
    if pvalue < FAILS_BELOW:
        return "failed", failed
    return ("caution", caution) if pvalue < CAUTIONS_BELOW else ("passed", passed)
