"""Read a test that is still running, or that was looked at before its end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ._inputs import Floats, StatsError, finite, positive
from .boundaries import LEAST_GROWTH, SPENDING_PLANS, THE_END, Boundary, boundary
from .early_stop import AfterStopping, after_stopping
from .msprt import always_valid
from .results import Estimate


@dataclass(frozen=True)
class Planned:
    """A test planned for `users` in all its arms, and its users at each `earlier` look.

    `ended` declares this look the planned end, even if it is short of users. The plans `obf` and
    `pocock` were written for `scheduled` equal looks, and are spent at that pace.
    """

    users: float
    earlier: Sequence[float] = ()
    ended: bool = False
    plan: str = "obf_spending"
    scheduled: int = 4

    def line(self, users_now: float, alpha: float) -> tuple[Boundary, list[int]]:
        """The line up to this look, and the indexes of the earlier looks that it had to skip."""
        positive(self.users, "The planned size")
        earlier = finite(self.earlier, "The earlier looks") / self.users
        now = users_now / self.users
        kept = growing_looks(earlier)
        if kept and earlier[kept[-1]] > now:
            raise StatsError(
                "There are fewer users now than at an earlier look, so this look is skipped. "
                "Check the counts."
            )
        if kept and earlier[kept[-1]] == now:
            kept.pop()  # The same look, read again.
        if kept and earlier[kept[-1]] >= THE_END:
            raise StatsError(
                "An earlier look had reached the planned size. It was the last, and its verdict "
                "stands."
            )
        # Looks too close to integrate are moved a hair apart, rather than left without a verdict.
        information = [
            *earlier[kept],
            max(now, earlier[kept[-1]] * (1 + 2 * LEAST_GROWTH)) if kept else now,
        ]
        plan = (
            self.plan
            if self.plan in SPENDING_PLANS
            else boundary(self.scheduled, self.plan, alpha=alpha)
        )
        skipped = [look for look in range(len(earlier)) if look not in kept]
        return boundary(information, plan, alpha=alpha, last=self.ended), skipped


@dataclass(frozen=True)
class Unplanned:
    """A test with no planned size. `mde` is in the primary metric's units."""

    mde: float


@dataclass(frozen=True)
class Interim:
    """This look's z against its line. `low` to `high` is a difference's interval that survives peeking."""

    z: float
    line: float
    low: float = math.nan
    high: float = math.nan
    last: bool = False
    boundary: Boundary | None = None
    after: AfterStopping | None = None
    notes: tuple[str, ...] = ()

    @property
    def crossed(self) -> bool:
        return abs(self.z) >= self.line


def growing_looks(information: Floats) -> list[int]:
    """The looks that add information, up to the first that reaches the planned end."""
    kept: list[int] = []
    for look, now in enumerate(information):
        if now > (information[kept[-1]] * (1 + 2 * LEAST_GROWTH) if kept else 0):
            kept.append(look)
            if now >= THE_END:
                break
    return kept


def z_of(difference: float, pvalue: float, se: float | None = None) -> float:
    """The z with the same p-value, so that a t test or an exact test can meet a line."""
    size = -ndtri(pvalue / 2) if pvalue > 1e-300 else max(abs(difference) / se if se else 0, 37.0)
    return math.copysign(size, difference)


def planned_look(
    z: float, difference: Estimate | None, users_now: float, plan: Planned, alpha: float
) -> Interim:
    line, skipped = plan.line(users_now, alpha)
    edge, information = float(line.z[-1]), float(line.information[-1])
    notes = tuple(
        f"Earlier look {look + 1} was skipped, because it adds no users." for look in skipped
    )
    last = plan.ended or information >= THE_END
    in_steps = line.information * plan.scheduled
    on_schedule = np.allclose(in_steps, np.arange(1, len(in_steps) + 1), rtol=0, atol=0.02)
    if plan.plan not in SPENDING_PLANS and not on_schedule:
        notes += (
            f"The looks so far are off the plan's schedule of {plan.scheduled} equal look(s). So "
            "this line is not the classic one: it spends α at the same pace, read evenly between "
            "the planned looks.",
        )
    if difference is None or math.isinf(edge):
        return Interim(z, edge, last=last, boundary=line, notes=notes)
    se, after = _matching_se(z, difference), None
    if abs(z) >= edge:
        after = after_stopping(line, len(line.z), z, alpha=alpha).scaled(se * information**0.5)
    return Interim(
        z,
        edge,
        difference.value - edge * se,
        difference.value + edge * se,
        last,
        line,
        after,
        notes,
    )


def unplanned_look(z: float, difference: Estimate | None, tau: float, alpha: float) -> Interim:
    if difference is None:
        return Interim(
            z, math.inf, notes=("There are too few events yet for an always-valid interval.",)
        )
    watched = always_valid(difference.value, _matching_se(z, difference), tau, alpha=alpha)
    return Interim(z, float(watched.line[0]), float(watched.low[0]), float(watched.high[0]))


def _matching_se(z: float, difference: Estimate) -> float:
    """The standard error, widened for a small sample just as its z was shrunk."""
    return float(np.abs(difference.value / z)) if abs(z) > 1e-6 else difference.se
