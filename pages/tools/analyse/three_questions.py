"""The three questions that every table is asked. A guess may fill one in, but never hides it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

import data
from data import limits
from data.tables import entering, exposure, second_table, values, window
from pages.parts import show
from pages.parts.settings import Number
from pages.parts.terms import define

from . import fields, visitor
from .questions import Outcome

SIZE = Number("An arm's size", "", 1, limits.USERS)
WITHIN, EVENT_TIME = "Within how many days?", "Time of each event"
RULE = "How to combine values?"
WHY_IT_MATTERS = {
    exposure.KEY: (
        exposure.QUESTION,
        "A log or a list of orders may leave out the users who did nothing. It may also hold "
        "users who never reached the test.",
    ),
    entering.KEY: (
        entering.QUESTION,
        "Earlier events do not count. The time also shows whether the split between the arms changed.",
    ),
    entering.EVENT_TIME: (
        f"{EVENT_TIME}.",
        "Choose the column that says when each row's event happened.",
    ),
    window.KEY: (
        WITHIN,
        "With a window, every user has the same time to convert. Without one, converting sooner "
        "can look like converting more.",
    ),
}


def who(outcome: Outcome[Any]) -> None:
    tables, asked = visitor.current().tables, outcome.asked.get(exposure.KEY)
    options = dict(asked.options if asked else exposure.ALWAYS_OFFERED)
    if len(tables) > 1:
        options = {
            key: words for key, words in options.items() if key not in exposure.ALWAYS_OFFERED
        }
        options = {exposure.EVERY_ID: f"The ids in {tables[0].name}"} | options
    outcome.menu(exposure.KEY, exposure.QUESTION, options, help=define("exposure"))


def when(outcome: Outcome[Any]) -> None:
    columns = visitor.current().profile.names
    options = _with_every_column(outcome, entering.KEY, columns)
    outcome.menu(entering.KEY, entering.QUESTION, options)


def event_time(outcome: Outcome[Any]) -> None:
    key, columns = event_time_key(), visitor.current().tables[-1].profile.names
    outcome.menu(key, EVENT_TIME, _with_every_column(outcome, key, columns))


def event_time_key() -> str:
    has_second_table = len(visitor.current().tables) > 1
    return (second_table.PREFIX if has_second_table else "") + entering.EVENT_TIME


def _with_every_column(outcome: Outcome[Any], key: str, columns: list[str]) -> dict[str, str]:
    """Return the question's own options, and after them every column that did not look likely."""
    unasked = {entering.NOT_KNOWN: entering.UNKNOWN}
    likely = outcome.asked[key].options if key in outcome.asked else unasked
    return {**likely, **{name: name for name in columns if name not in likely}}


def within(outcome: Outcome[Any]) -> None:
    options = window.options_with(outcome.own.get(window.KEY))
    help = f"{define('window')}\n\nYou can type any number of days."
    outcome.menu(window.KEY, WITHIN, options, accept_new_options=True, help=help)


def rule(outcome: Outcome[Any], metric: data.Metric) -> None:
    """Draw how a user's rows become one value, for a table in which they may be several."""
    if (key := values.rule_key(metric.name)) in outcome.asked:
        outcome.menu(key, RULE, outcome.asked[key].options)


def prompt(outcome: Outcome[Any], metric: data.Metric | None) -> None:
    """Point to the question that is open, and say why it matters."""
    reasons: dict[str, tuple[str, str]] = {**WHY_IT_MATTERS}
    reasons[event_time_key()] = reasons.pop(entering.EVENT_TIME)
    if metric:
        reasons[values.rule_key(metric.name)] = (
            RULE,
            "A user may have several values, or none. Take their sum for revenue, their mean "
            "for a rating or a speed, and “any” to count who did it at all.",
        )
    for key, (question, reason) in reasons.items():
        if outcome.is_open(key):
            show.say(reason, "caution", f"Answer above: {question}")


def sizes(arm: str) -> Mapping[str, float] | None:
    """Ask for each arm's size, and return None until there is one.

    The sizes are never saved, because next week's export has other ones.
    """
    table, found = visitor.current().tables[0], dict[str, float]()
    with st.container(horizontal=True):
        for name in table.profile.labels(arm).names[: limits.ARMS]:
            label, key = f"All users in {fields.as_code(name)}", f"size:{table.number}:{name}"
            typed = st.text_input(label, width=220, **fields.kept(key))
            try:
                found |= {name: SIZE.read(typed)} if typed else {}
            except data.DataError as error:
                show.say(str(error), "failed")
                return None
    if not found:
        advice = "Count everyone who was given that arm, with those who did nothing."
        show.say(advice, "caution", "Type each arm's size.")
    return found or None
