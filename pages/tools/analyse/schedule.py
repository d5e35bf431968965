"""Where some data stand among a plan's looks, and the `stats.Planned` that follows from that."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

import stats
from pages.tools.plan.saved import SavedPlan, Seen

# In gaps between looks: how far short of a look, and how far past it, data still count as that look.
SHORT, SHORT_OF_A_PAST_LOOK, PAST = 0.05, 0.15, 0.3


class Stage(NamedTuple):
    """A look, from 1; or a time `between` that look and the next."""

    look: int
    between: bool = False

    def name(self, plan: SavedPlan) -> str:
        if self.between and self.look == plan.looks:
            return "After the last look"
        if self.between:
            return f"Before look {self.look + 1} of {plan.looks}"
        day = plan.date_of(self.look)
        return f"Look {self.look} of {plan.looks}" + (f" ({day:%a %Y-%m-%d})" if day else "")


def stages(plan: SavedPlan) -> list[Stage]:
    looks = range(plan.looks + 1)
    return [Stage(look, between) for look in looks for between in (False, True)][1:]


def progress(plan: SavedPlan, users: float, dates: tuple[date, date] | None, today: date) -> float:
    """The share of the plan that has passed: by the data's dates, today's date, or their users."""
    # One date for everyone says nothing, and dates far beyond the plan are not those of joining.
    if dates and dates[0] < dates[1]:
        days = (dates[1] - (plan.start or dates[0])).days + 1
        if 0 < days <= 3 * plan.days:
            return days / plan.days
    by_users, by_calendar, short = users / plan.users, 1.0, SHORT
    if plan.start and plan.days and plan.start < today:
        by_calendar, short = min((today - plan.start).days / plan.days, 1), SHORT_OF_A_PAST_LOOK
        # They are today's data, unless their users are nearer to those of the look before.
        if by_users >= by_calendar - 0.5 / max(plan.looks, 4):
            return by_calendar
    return min(max(by_users, math.floor(by_users * plan.looks + short) / plan.looks), by_calendar)


def likely_stage(
    plan: SavedPlan, passed: float, users: float, made: Sequence[Seen], *, keeps_looks: bool
) -> Stage:
    """The first data on or after a look's date are that look.

    Where the link keeps no record, a look that is well past is taken to have been made.
    """
    place = passed * plan.looks + 1e-6
    look = min(int(place), plan.looks)
    if made_with := [each.users for each in made if each.look == look]:
        return Stage(look, between=users > made_with[0])
    is_well_past = not keeps_looks and place - look > PAST and look < plan.looks
    return Stage(look, between=look == 0 or is_well_past)


def as_planned(
    plan: SavedPlan, stage: Stage, users: float, passed: float | None, made: Sequence[Seen] = ()
) -> stats.Planned:
    """Earlier looks with no record are taken as made on schedule, with users arriving steadily."""
    passed = passed or (stage.look + stage.between / 2) / plan.looks
    earlier = range(1, stage.look + stage.between)
    made = [each for each in made if each.look in earlier and each.elapsed < passed]
    known = {each.look: each for each in made}
    elapsed = [known[look].elapsed if look in known else look / plan.looks for look in earlier]
    points = sorted({(0.0, 0.0), (passed, users), *((each.elapsed, each.users) for each in made)})
    times, sizes = np.transpose(points)
    z = {(each.arm, each.look): each.z for each in made if not each.is_of_a_guardrail}
    return stats.Planned(
        plan.users,
        tuple(np.interp(elapsed, times, sizes).round(2).tolist()),
        stage == Stage(plan.looks),
        plan.line,
        plan.looks,
        (*elapsed, passed),
        stage.between,
        plan.drift or None,
        plan.futility if plan.drift else None,
        {arm: tuple(z.get((arm, look), math.nan) for look in earlier) for arm, _ in z},
        tuple((each.safe, each.arm) for each in made if each.safe),
        tuple((each.harmed, each.arm) for each in made if each.harmed),
        held_back=tuple(
            (each.held, each.arm) for each in made if each.held and each.look == stage.look
        ),
    )


def rows_at_looks(plan: SavedPlan, passed: Sequence[float]) -> tuple[list[int], Stage]:
    """Of running totals: the first row on or after each look, and then the latest. Also its stage."""
    looks = np.minimum(np.floor(np.array(passed) * plan.looks + 1e-6), plan.looks).astype(int)
    rows = np.flatnonzero(np.diff(looks, prepend=0) > 0).tolist()
    between = looks[-1] < plan.looks and len(looks) - 1 not in rows
    return rows + [len(looks) - 1] * int(between), Stage(int(looks[-1]), bool(between))
