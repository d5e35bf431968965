"""Ask whether this is the test's planned end, before any answer is shown."""

import re
from dataclasses import dataclass

import streamlit as st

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


def ask(*, looks_known: bool = False) -> Ending | None:
    """None until there is an answer. Running totals already hold their earlier looks."""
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
            value=None,
            format="%g",
            help=define("MDE", "always-valid p-value") + "\n\nKeep the same value at every look.",
            **fields.kept("mde"),
        )
        return None if mde is None else Ending(stats.Unplanned(mde))
    return _planned(ended=answer == AFTER_LOOKS, looks_known=looks_known)


def _planned(*, ended: bool, looks_known: bool) -> Ending | None:
    size, earlier_looks, line = st.columns([1, 1.3, 1.5])
    users = size.number_input(
        "Planned users, in all arms", 1, 10**12, None, **fields.kept("planned_users")
    )
    typed = (
        ""
        if looks_known
        else earlier_looks.text_input(
            "Users at each earlier look",
            placeholder="10,000; 21,500",
            help=(
                "Separate the looks with semicolons. Count every look at which you might have "
                "stopped."
            ),
            **fields.kept("earlier"),
        )
    )
    with line:
        plan = rules.PLANS[
            fields.select("Line", "line", list(rules.PLANS), next(iter(rules.PLANS)))
            or next(iter(rules.PLANS))
        ]
        scheduled = (
            st.number_input("Equal looks planned", 1, 100, 4, **fields.kept("scheduled"))
            if "spending" not in plan
            else 4
        )
    try:
        earlier = tuple(_whole_numbers(typed or ""))
    except ValueError as error:
        show.say(str(error), "failed")
        return None
    if ended and not (earlier or looks_known):
        show.say(
            "Give the users at each earlier look, or say that this is the only one.", "caution"
        )
        return None
    return None if users is None else Ending(stats.Planned(users, earlier, ended, plan, scheduled))


def _whole_numbers(typed: str) -> list[int]:
    """A comma followed by a space separates two looks. Otherwise it may only group thousands."""
    parts = [part for part in re.split(r";|,?\s+", typed) if part]
    for part in parts:
        if not re.fullmatch(r"[1-9]\d{0,11}|[1-9]\d{0,2}(,\d{3})+", part):
            raise ValueError(
                f"“{part}” is not a number of users. Separate the looks with semicolons."
            )
    return [int(part.replace(",", "")) for part in parts]
