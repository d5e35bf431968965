"""Is a guardrail safe, harmed, or not known? After Schultzberg, Ankargren and Frånberg (2024).

Safety needs no correction between guardrails, since all must pass. It is judged at planned looks,
on the plan's line. Harm is sought at any time, on the always-valid line, and shares α between them.
"""

import math
from dataclasses import replace

from scipy.special import ndtri

from ..results import Estimate
from ..sequential.characteristics import mde_drift
from ..sequential.looks import Planned
from ..sequential.textbook import msprt_line
from .findings import Finding, Interim, Outcome
from .interim import at_line, at_this_look
from .options import Measured, Options


def judge(
    finding: Finding, metric: Measured, users: float, options: Options, treatments: int
) -> Finding:
    """The finding with its outcome, and with the intervals that decided it."""
    if not finding.tested:
        return replace(finding, outcome="not known")
    for_safety, for_harm = options.alpha / treatments, options.alpha / len(options.guardrails)
    look = at_this_look(finding, metric, users, options, for_safety) if options.looks else None
    safety_line = look.line if look else -float(ndtri(for_safety / 2))
    harm_line = _harm_line(finding, look, options, for_harm)
    # The z has the p-value of whichever test is valid, so rare events can show harm too.
    is_beyond = bool(-ndtri(finding.pvalue / 2) >= harm_line)
    is_harmed = is_beyond and not _is_good(finding, finding.difference)
    safety, harm = (at_line(finding, metric, options, line) for line in (safety_line, harm_line))
    was_safe = False
    if isinstance(options.looks, Planned):
        was_safe = (finding.metric, finding.arm) in options.looks.shown_safe
        is_harmed |= (finding.metric, finding.arm) in options.looks.shown_harmed
    best, _ = _harm_between(finding, harm[1])
    _, worst = _harm_between(finding, safety[1])
    margin = math.nan if finding.margin is None else finding.margin
    is_safe = worst < margin or (was_safe and not best > margin)
    outcome: Outcome = "safe" if is_safe else "harmed" if is_harmed else "not known"
    for_harm_only = outcome == "harmed" or finding.margin is None or math.isinf(safety_line)
    (gap, lift), line = (harm, harm_line) if for_harm_only else (safety, safety_line)
    if look:
        shown = None if for_harm_only else look.boundary
        look = Interim(look.z, line, gap.low, gap.high, is_harmed, look.last, shown, None, (), lift)
    return replace(finding, outcome=outcome, interim=look, judged_lift=lift)


def _harm_line(finding: Finding, look: Interim | None, options: Options, alpha: float) -> float:
    """τ is counted in today's standard errors. With a plan it is 2.8 of those at the end."""
    if look is None:
        return -float(ndtri(alpha / 2))
    if look.boundary:
        tau = mde_drift() * math.sqrt(look.boundary.information[-1])
    else:
        se = finding.decisive.difference.se if finding.decisive else math.nan
        tau = getattr(options.looks, "mde", math.nan) / se
    return float(msprt_line(1.0, tau if 1e-100 < tau < 1e100 else mde_drift(), alpha))


def _is_good(finding: Finding, change: float) -> bool:
    return (change > 0) == finding.higher_is_better


def _harm_between(finding: Finding, lift: Estimate | None) -> tuple[float, float]:
    """The least and the most harm in an interval, as a share of the baseline."""
    if lift is None:
        return math.nan, math.nan
    return (-lift.high, -lift.low) if finding.higher_is_better else (lift.low, lift.high)
