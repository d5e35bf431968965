"""Ask whether this is the test's planned end, before any answer is shown."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date

import streamlit as st

import data
import stats
from pages.parts import formats, show
from pages.parts.plan_names import PLANS
from pages.parts.settings import Number
from pages.parts.terms import define
from pages.tools.plan.saved import SavedPlan

from . import fields, history, planned, schedule

ONLY_LOOK = "Yes, and this is the only look"
AFTER_LOOKS = "Yes, after earlier looks"
PLANNED = "No, it has a planned size"
UNPLANNED = "No, and there is no plan"
COUNT = Number("", "", 1, 10**12)


@dataclass(frozen=True)
class Ending:
    """`looks` is None for a test that is read once, at its end. `stage` says so in words.

    With a plan, `users` are those so far, `look` has this look's subject and number, and `rows` the
    running totals that count.
    """

    looks: stats.Planned | stats.Unplanned | None
    stage: str
    time_left: str = ""
    users: float = 0
    look: tuple[str, int] | None = None
    rows: list[int] | None = None

    def looks_for(self, options: stats.Options) -> stats.Planned | stats.Unplanned | None:
        """A plan's only look is the usual test, unless guardrails were watched on the way."""
        is_only_look = (
            self.look
            and isinstance(self.looks, stats.Planned)
            and self.looks.ended
            and self.looks.scheduled == 1
        )
        return None if is_only_look and not options.guardrails else self.looks


def answer_with(answer: str | None) -> None:
    fields.put("ending", answer)


def ask(
    subject: str,
    users: float = 0,
    dates: tuple[date, date] | None = None,
    totals: data.Looks | None = None,
    scope: str = "",
) -> Ending | None:
    """None until there is an answer. Running `totals` already hold their earlier looks."""
    if (plan := planned.current()) is None:
        return _with_no_link(totals)
    if (plan := _with_real_start(plan, totals.dates if totals else dates)) is None:
        return None
    if totals:
        return _totals_by_plan(plan, totals)
    return _by_plan(plan, subject, users, dates, scope)


def _with_no_link(totals: data.Looks | None) -> Ending | None:
    answers = [ONLY_LOOK, AFTER_LOOKS, PLANNED, UNPLANNED]
    answer = fields.choice(
        "Is this the planned end of the test?",
        "ending",
        {each: each for each in answers},
        None,
        horizontal=True,
        help=define("peeking", "look"),
    )
    if answer is None:
        show.say(
            "The answer depends on this: a line that is right for one look is too easy for "
            "several.",
            "caution",
        )
        return None
    if answer == ONLY_LOOK:
        return Ending(None, "This is the test's only look.")
    if answer == UNPLANNED:
        mde = fields.number(
            "Your MDE, in the primary metric's units (one point of a rate is 0.01)",
            "mde",
            0.0,
            1e15,
            help=define("MDE", "always-valid") + "\n\nKeep the same value at every look.",
        )
        if mde is None:
            show.say("Give the smallest effect that is worth finding.", "caution")
        return None if mde is None else Ending(stats.Unplanned(mde), "The test has no planned end.")
    return _planned(ended=answer == AFTER_LOOKS, totals=totals)


def _with_real_start(plan: SavedPlan, dates: tuple[date, date] | None) -> SavedPlan | None:
    """Data that start after the plan's first day could be of a late test, or only a part of it."""
    if not dates or not schedule.starts_late(plan, *dates):
        return plan
    late, running = (
        "The test started late",
        "They are running totals, which include the earlier days",
    )
    answer = fields.choice(
        f"The plan starts on {plan.start}, but these data start on {dates[0]}. Why?",
        f"late start:{dates[0]}",
        {each: each for each in (late, running, "The earlier users are missing")},
        None,
    )
    if answer in (late, running):
        return replace(plan, start=dates[0]) if answer == late else plan
    show.say("Each look needs all the users since the test's first day.", "caution")
    return None


def _by_plan(
    plan: SavedPlan, subject: str, users: float, dates: tuple[date, date] | None, scope: str
) -> Ending:
    made = history.current().looks_of(subject)
    in_the_link = [each for each in made if each in history.current().arrived]
    passed = schedule.progress(plan, users, dates, date.today())
    likely = schedule.likely_stage(
        plan, passed, users, in_the_link, keeps_looks=fields.link().was_shared
    )
    stages = {stage.name(plan): stage for stage in schedule.stages(plan)}
    # It is about these data alone, so it is never saved for the next.
    chosen = st.selectbox(
        "Which look is this?",
        list(stages),
        list(stages.values()).index(likely),
        help="Each look counts once. If you have read this one already, choose the line after it.",
        **fields.kept(f"stage{scope}:{likely}"),
    )
    stage = stages[chosen]
    looks = schedule.as_planned(plan, stage, users, passed if stage == likely else None, made)
    return Ending(looks, f"{chosen}.", _time_left(plan, looks), users, (subject, stage.look))


def _totals_by_plan(plan: SavedPlan, totals: data.Looks) -> Ending:
    passed = [schedule.progress(plan, users, None, date.min) for users in totals.users.sum(axis=0)]
    if totals.dates and plan.days:
        # Rows from before the plan's first day show that the test began earlier.
        last_day = max(
            schedule.days_so_far(plan, *totals.dates), totals.times[-1] - totals.times[0] + 1
        )
        passed = [day / plan.days for day in totals.days(last_day)]
    rows, stage = schedule.rows_at_looks(plan, passed)
    looks = schedule.as_planned(plan, stage, 1, None)
    looks = replace(looks, earlier=(), elapsed=tuple(float(passed[row]) for row in rows))
    words = f"The latest row is: {stage.name(plan)}."
    return Ending(looks, words, _time_left(plan, looks), totals.users[:, -1].sum(), rows=rows)


def _time_left(plan: SavedPlan, looks: stats.Planned) -> str:
    weeks = math.ceil(round((1 - looks.elapsed[-1]) * plan.days / 7, 1))
    return f"The plan has {formats.plural(weeks, 'week')} left, at most." if weeks > 0 else ""


def _planned(*, ended: bool, totals: data.Looks | None) -> Ending | None:
    size, earlier_looks, line = st.columns([1, 1.3, 1.5])
    with size:
        users = fields.number("Planned users, in all arms", "planned_users", 1, 10**12)
    with line:
        usual = next(iter(PLANS))
        plan = PLANS[fields.select("Line", "line", list(PLANS), usual) or usual]
        scheduled = 4
        if "spending" not in plan:
            scheduled = fields.number("Equal looks planned", "scheduled", 1, 100, 4)
    try:
        with earlier_looks:
            earlier = (
                () if totals else _list("Users at each earlier look", "earlier", "10,000; 21,500")
            )
        elapsed = _elapsed(len(earlier), ended, totals)
    except data.DataError as error:
        show.say(str(error), "failed")
        return None
    if ended and not (earlier or totals):
        prompt = "Give the users at each earlier look, or say that this is the only one."
    elif users is None:
        prompt = "Give the planned number of users."
    elif elapsed is None:
        prompt = (
            "Say how far the test is through its planned days. Users who came early are still "
            "converting, so their number alone makes the test look further on than it is."
        )
    else:
        looks = stats.Planned(users, earlier, ended, plan, scheduled, elapsed)
        return Ending(looks, f"The test was planned for {users:,} users.")
    show.say(prompt, "caution")
    return None


def _elapsed(earlier: int, ended: bool, totals: data.Looks | None) -> tuple[float, ...] | None:
    """The share of the planned days at each look: empty without dates, and None until given."""
    length, earlier_looks, this_look = st.columns([1, 1.3, 1.5])
    if fields.switch("The plan has no last day, only a number of users", "undated"):
        return ()
    with length:
        planned = fields.number("Planned days", "planned_days", 1, 10_000)
    with earlier_looks:
        days = _list("Day of each earlier look", "earlier_days", "7; 14") if earlier else ()
    likely = totals.likely_last_day if totals else None
    today: float | None = planned
    if not ended:
        label = "Day of the latest row" if totals else "Day of this look"
        hint = f"{likely:g}, by the dates" if likely else None
        with this_look:
            typed = fields.number(label, "day", 1, 10_000, placeholder=hint)
        today = typed or likely
    if planned is None or today is None or len(days) != earlier:
        return None
    return tuple(day / planned for day in (totals.days(today) if totals else (*days, today)))


def _list(label: str, key: str, example: str) -> tuple[int, ...]:
    advice = "Separate the looks with semicolons. Count every look at which you might have stopped."
    typed = fields.text(label, key, placeholder=example, help=advice)
    return tuple(_whole_numbers(typed))


def _whole_numbers(typed: str) -> list[int]:
    """A space also separates two looks, unless it groups thousands, as in 10 500."""
    parts = [part for part in re.split(r";\s*|,\s+|\s+(?!\d{3}\b)", typed.strip()) if part]
    try:
        return [int(COUNT.read(part)) for part in parts]
    except data.DataError as error:
        raise data.DataError(f"{error} Separate the looks with semicolons.") from None
