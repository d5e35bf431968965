"""One finding at one look of a test that has several."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from ..inputs import StatsError, finite
from ..results import Estimate
from ..sequential.futility import chance_of_winning, futility_line
from ..sequential.looks import Planned, Unplanned
from ..sequential.monitor import z_with_the_same_pvalue
from .evidence import comparison
from .findings import Finding, Interim
from .options import Measured, Options


def at_this_look(
    finding: Finding, metric: Measured, users: float, options: Options, alpha: float
) -> Interim:
    """The monitor's view. Of the earlier looks it knows the sizes, and any z that was recorded."""
    looks = options.looks
    assert looks and finding.tested
    now = finding.tested.difference
    sizes, recorded = looks.before(finding.arm)
    earlier = finite(sizes, "The earlier looks")
    estimates = [Estimate.without_interval(z, 2 * ndtr(-abs(z))) for z in recorded]
    followed = looks.follow(Estimate.stack([*estimates, now]), np.append(earlier, users), alpha)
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
    seen, z = followed.monitoring, float(z_with_the_same_pvalue(now))
    line = math.inf if looks.between_looks else float(seen.line[-1])
    return Interim(
        z,
        line,
        float(seen.low[-1]),
        float(seen.high[-1]),
        seen.crossed,
        followed.last,
        seen.boundary,
        seen.after,
        (*skipped, *followed.notes),
        lift=at_line(finding, metric, options, line)[1],
        path=np.append(seen.z[:-1], z),
        decided=seen.decided,
    )


def at_line(
    finding: Finding, metric: Measured, options: Options, line: float
) -> tuple[Estimate, Estimate | None]:
    """The difference and the lift, with intervals that reach this many standard errors."""
    assert finding.tested
    gap, lift = finding.tested.difference, finding.tested.lift
    if finding.decisive and (alpha := 2 * float(ndtr(-line))) > 1e-300:
        adjusted = finding.adjustment != "Plain"
        wide = comparison(metric, finding.arm, replace(options, alpha=alpha), adjusted=adjusted)
        if wide.lift or not lift:
            return wide.difference, wide.lift and replace(wide.lift, pvalue=math.nan)
        gap = wide.difference
    else:
        gap = Estimate.without_interval(gap.value)
    return gap, lift and Estimate.without_interval(lift.value)


def with_prospects(
    look: Interim, looks: Planned | Unplanned, higher_is_better: bool, alpha: float
) -> Interim:
    """Add the primary metric's planned lines, its chance of winning, and whether to give up."""
    if not isinstance(looks, Planned) or looks.drift is None or look.boundary is None:
        return look
    plan, t = looks.line(alpha), float(look.boundary.information[-1])
    if look.last or look.crossed or t >= 1:
        return replace(look, plan=plan)
    z = look.z if higher_is_better else -look.z
    may_give_up = looks.futility is not None and not looks.between_looks
    futile = may_give_up and z < futility_line(plan, t, looks.drift, looks.futility or 0)
    chance = chance_of_winning(plan, t, z, looks.drift)
    return replace(look, plan=plan, chance=chance, futile=bool(futile))
