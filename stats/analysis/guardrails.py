"""Is a guardrail safe, harmed, or not known? After Schultzberg, Ankargren and Frånberg (2024).

Safety needs no correction between guardrails, since all must pass. It is judged at planned looks,
on the plan's line. Harm is sought at any time, on the always-valid line, and shares α between them.
That line is too high for the one moment of shipping, so a guardrail with no margin also holds a
win back while it is worse on the one-look line.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import betainc, ndtr, ndtri

from ..lifts import contrast_se, critical_t, score_limit
from ..results import Comparison, Estimate, Lift
from ..sequential.characteristics import mde_drift
from ..sequential.looks import Planned
from ..sequential.monitor import z_with_the_same_pvalue
from ..sequential.textbook import msprt_line
from .findings import Finding, Interim, Outcome
from .interim import at_line, at_this_look
from .options import Options


def judge(
    finding: Finding, users: float, options: Options, *, treatments: int, without_margin: int
) -> Finding:
    """Return the finding with its outcome, and with the intervals that decided it.

    `without_margin` counts the guardrails that have figures and no margin.
    """
    if not (tested := finding.tested):
        return replace(finding, outcome="not known")
    for_safety, for_harm = options.alpha / treatments, options.alpha / len(options.guardrails)
    look = at_this_look(finding, users, options, for_safety) if options.looks else None
    safety_line = look.line if look else _one_look_line(for_safety)
    harm_line = _harm_line(tested, look, options, for_harm)
    harm_z = _harm_sign(finding) * float(z_with_the_same_pvalue(tested.difference))
    can_be_safe = finding.margin is not None and math.isfinite(safety_line)
    safety = _intervals_for_safety(finding, safety_line) if can_be_safe else None
    is_harmed = harm_z >= harm_line
    is_safe = safety is not None and _is_safe(finding, safety[1], safety_line)
    if isinstance(plan := options.looks, Planned):
        is_harmed |= (finding.metric, finding.arm) in plan.shown_harmed
        if (finding.metric, finding.arm) in plan.shown_safe:
            is_safe |= not _is_beyond_its_margin(finding, harm_line)
    outcome: Outcome = "safe" if is_safe else "harmed" if is_harmed else "not known"

    if outcome == "harmed" or safety is None:
        line, boundary = harm_line, None
        gap, lift = at_line(finding, line)
    else:
        line, boundary = safety_line, look.boundary if look else None
        gap, lift = safety
    if look:
        look = Interim(
            look.z, line, gap.low, gap.high, is_harmed, look.last, boundary, None, (), lift
        )
    holds_back = outcome == "not known" and _holds_back(finding, harm_z, options, without_margin)
    return replace(
        finding,
        outcome=outcome,
        interim=look,
        judged_difference=gap,
        judged_lift=lift,
        holds_back=holds_back,
    )


def _one_look_line(alpha: float) -> float:
    return -float(ndtri(alpha / 2))


def _harm_line(tested: Comparison, look: Interim | None, options: Options, alpha: float) -> float:
    """Return the z beyond which a guardrail is harmed."""
    if look is None:
        return _one_look_line(alpha)
    # τ is counted in today's standard errors. With a plan it is 2.8 of those at the end.
    if look.boundary:
        tau = mde_drift() * math.sqrt(look.boundary.information[-1])
    else:
        tau = getattr(options.looks, "mde", math.nan) / tested.difference.se
    return float(msprt_line(1.0, tau if 1e-100 < tau < 1e100 else mde_drift(), alpha))


def _holds_back(finding: Finding, harm_z: float, options: Options, without_margin: int) -> bool:
    """Return whether a guardrail with no margin seems too bad for a win to ship now."""
    if finding.margin is not None:
        return False
    chance = float(ndtr(-harm_z))
    if finding.binary:
        chance = min(chance, _chance_of_so_uneven_a_count(finding))
    # Only a planned look can release a win, or daily readings would wait for a lucky day.
    plan = options.looks
    held_earlier = plan.held_back if isinstance(plan, Planned) and plan.between_looks else ()
    seems_worse = 2 * chance <= options.alpha / without_margin
    return seems_worse or (finding.metric, finding.arm) in held_earlier


def _chance_of_so_uneven_a_count(finding: Finding) -> float:
    """Return the chance that a coin deals a rate's rarer outcomes as badly for the treatment.

    The t test cannot see 4 crashes in a tenth of the users against 2 in all the rest, because the
    small arm's own variance is then so large.
    """
    users, rates = np.array(finding.users), np.array(finding.means)
    counts_the_ones = rates @ users <= users.sum() / 2
    events = np.round(users * (rates if counts_the_ones else 1 - rates))
    worse_arm = int(counts_the_ones != finding.higher_is_better)
    # This is the binomial's upper tail, in a form that takes counts of any size.
    share = users[worse_arm] / users.sum()
    return float(betainc(events[worse_arm], events[1 - worse_arm] + 1, share))


def _is_safe(finding: Finding, lift: Lift | None, line: float) -> bool:
    """Return whether harm beyond the margin is ruled out, given the lift at this line."""
    tested = finding.tested
    assert tested and finding.margin
    if lift and math.isfinite(lift.low):
        return _harm_between(finding, lift)[1] < finding.margin
    # The lift has no interval, but the contrast B - (1 ± margin) × A always has one.
    sign, gap = _harm_sign(finding), tested.difference
    past_the_margin = sign * gap.value - finding.margin * abs(tested.baseline)
    se = contrast_se(gap, tested.baseline, tested.baseline_noise, sign * finding.margin)
    passes = bool(past_the_margin + critical_t(line, gap.df) * se < 0)
    if passes and finding.is_plain_rate:
        return sign * _worst_lift_in_a_rate(finding, line) < finding.margin
    return passes


def _intervals_for_safety(finding: Finding, line: float) -> tuple[Estimate, Lift | None]:
    """Return the difference and the lift. A plain rate's lift covers the score test's harm too."""
    gap, lift = at_line(finding, line)
    if lift and math.isfinite(lift.low) and finding.is_plain_rate:
        worst = _worst_lift_in_a_rate(finding, line)
        lift = replace(lift, low=min(lift.low, worst), high=max(lift.high, worst))
    return gap, lift


def _worst_lift_in_a_rate(finding: Finding, line: float) -> float:
    """Return the score test's limit on the side of harm. Few events understate their own noise."""
    return score_limit(finding.means, finding.users, -_harm_sign(finding) * line)


def _is_beyond_its_margin(finding: Finding, line: float) -> bool:
    _, lift = at_line(finding, line)
    return bool(lift and finding.margin and _harm_between(finding, lift)[0] > finding.margin)


def _harm_sign(finding: Finding) -> int:
    """Return 1 if a rise is harm, and -1 if a fall is."""
    return -1 if finding.higher_is_better else 1


def _harm_between(finding: Finding, lift: Lift) -> tuple[float, float]:
    """Return the least and the most harm in an interval, as a share of the baseline."""
    return (-lift.high, -lift.low) if finding.higher_is_better else (lift.low, lift.high)
