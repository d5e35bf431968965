"""One finding at one look of a test that has several."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from ..inputs import StatsError, finite
from ..lifts import intervals_at_line, within_a_rates_range
from ..results import Estimate, Lift
from ..sequential.futility import chance_of_winning, futility_line
from ..sequential.looks import Planned, Unplanned
from ..sequential.monitor import z_with_the_same_pvalue
from .findings import Finding, Interim
from .options import Options


def at_this_look(finding: Finding, users: float, options: Options, alpha: float) -> Interim:
    """The monitor's view. Of the earlier looks it knows the sizes, and any z that was recorded."""
    looks = options.looks
    assert looks and finding.tested
    now = finding.tested.difference
    sizes, recorded = looks.before(finding.arm)
    earlier = finite(sizes, "The earlier looks")
    estimates = [Estimate.unknown(z, 2 * ndtr(-abs(z))) for z in recorded]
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
        lift=at_line(finding, line)[1],
        path=np.append(seen.z[:-1], z),
        decided=seen.decided,
    )


def at_line(finding: Finding, line: float) -> tuple[Estimate, Lift | None]:
    """Return the difference and the lift, with intervals that reach as far as this line."""
    assert finding.tested
    gap, lift = intervals_at_line(finding.tested, line)
    return gap, within_a_rates_range(lift) if finding.is_plain_rate else lift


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
