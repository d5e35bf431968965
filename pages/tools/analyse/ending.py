"""Ask whether this is the test's planned end, before any answer is shown."""

import re
from dataclasses import dataclass

import streamlit as st

import data
import stats
from pages.parts import show
from pages.parts.plan_names import PLANS
from pages.parts.settings import Number
from pages.parts.terms import define

from . import fields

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


def ask(totals: data.Looks | None) -> Ending | None:
    """None until there is an answer. Running `totals` already hold their earlier looks."""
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
        hint = f"{likely:g}, by the file" if likely else None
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
