"""Ask whether this is the test's planned end, before any answer is shown."""

import re
from dataclasses import dataclass

import streamlit as st

import data
import stats
from pages.parts import rules, show
from pages.parts.terms import define

from . import fields

ONLY_LOOK = "Yes, and this is the only look"
AFTER_LOOKS = "Yes, after earlier looks"
PLANNED = "No, it has a planned size"
UNPLANNED = "No, and there is no plan"


@dataclass(frozen=True)
class Ending:
    """`looks` is None for a test that is read once, at its end."""

    looks: stats.Planned | stats.Unplanned | None


def answer_with(answer: str | None) -> None:
    st.session_state["ending"] = answer


def ask(totals: data.Looks | None = None) -> Ending | None:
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
        return Ending(None)
    if answer == UNPLANNED:
        mde = st.number_input(
            "Your MDE, in the primary metric's units (one point of a rate is 0.01)",
            0.0,
            1e15,
            value=None,
            format="%g",
            help=define("MDE", "always-valid p-value") + "\n\nKeep the same value at every look.",
            **fields.kept("mde"),
        )
        return None if mde is None else Ending(stats.Unplanned(mde))
    return _planned(ended=answer == AFTER_LOOKS, totals=totals)


def _planned(*, ended: bool, totals: data.Looks | None) -> Ending | None:
    size, earlier_looks, line = st.columns([1, 1.3, 1.5])
    users = size.number_input(
        "Planned users, in all arms", 1, 10**12, None, **fields.kept("planned_users")
    )
    with line:
        usual = next(iter(rules.PLANS))
        plan = rules.PLANS[fields.select("Line", "line", list(rules.PLANS), usual) or usual]
        scheduled = 4
        if "spending" not in plan:
            scheduled = st.number_input(
                "Equal looks planned", 1, 100, 4, **fields.kept("scheduled")
            )
    try:
        with earlier_looks:
            earlier = (
                () if totals else _list("Users at each earlier look", "earlier", "10,000; 21,500")
            )
        elapsed = _elapsed(len(earlier), ended, totals)
    except ValueError as error:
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
        return Ending(stats.Planned(users, earlier, ended, plan, scheduled, elapsed))
    show.say(prompt, "caution")
    return None


def _elapsed(earlier: int, ended: bool, totals: data.Looks | None) -> tuple[float, ...] | None:
    """The share of the planned days at each look: empty without dates, and None until given."""
    length, earlier_looks, this_look = st.columns([1, 1.3, 1.5])
    if st.toggle("The plan has no last day, only a number of users", **fields.kept("undated")):
        return ()
    planned = length.number_input("Planned days", 1, 10_000, None, **fields.kept("planned_days"))
    with earlier_looks:
        days = _list("Day of each earlier look", "earlier_days", "7; 14") if earlier else ()
    likely = totals.likely_last_day if totals else None
    today: float | None = planned
    if not ended:
        label = "Day of the latest row" if totals else "Day of this look"
        hint = f"{likely:g}, by the dates" if likely else None
        typed = this_look.number_input(
            label, 1, 10_000, None, placeholder=hint, **fields.kept("day")
        )
        today = typed or likely
    if planned is None or today is None or len(days) != earlier:
        return None
    return tuple(day / planned for day in (totals.days(today) if totals else (*days, today)))


def _list(label: str, key: str, example: str) -> tuple[int, ...]:
    advice = "Separate the looks with semicolons. Count every look at which you might have stopped."
    typed = st.text_input(label, placeholder=example, help=advice, **fields.kept(key))
    return tuple(_whole_numbers(typed or ""))


def _whole_numbers(typed: str) -> list[int]:
    """A comma followed by a space separates two looks. Otherwise it may only group thousands."""
    parts = [part for part in re.split(r";|,?\s+", typed) if part]
    for part in parts:
        if not re.fullmatch(r"[1-9]\d{0,11}|[1-9]\d{0,2}(,\d{3})+", part):
            raise ValueError(f"“{part}” is not a whole number. Separate the looks with semicolons.")
    return [int(part.replace(",", "")) for part in parts]
