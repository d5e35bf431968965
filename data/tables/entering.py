"""The second question: when did they enter? And, for events, when did each one happen?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..dates import periods
from . import names, precision, ramps, values
from .exposure import Event
from .grouping import Flags
from .model import Units
from .rows import Rows
from .timing import MOSTLY_FILLED, likely_dates, may_be_entry

KEY, QUESTION = "joined", "When did they enter?"
EVENT_TIME, NOT_KNOWN = "event time", ""
UNKNOWN = "Not known"


def ask_event_time(
    table: Rows, *, is_log: bool, changing: Sequence[str] = (), entry: str | None = None
) -> None:
    """Settle which column says when each row's event happened. `entry` is known to be another time."""
    dates = _dates(table)
    columns = dates or [name for name in _whole_numbers(table) if name in changing]
    likely = [name for name in columns if name in changing] or [
        name
        for name in dates
        if (is_log and not changing) or values.times_the_primary_metric(table, name)
    ]
    if likely != [entry] or not changing:
        likely = [name for name in likely if name != entry]
    is_plain = len(likely) == 1 and likely[0] in dates
    usual = likely[0] if is_plain else None if likely else NOT_KNOWN
    options = {name: name for name in [*likely, *columns]} | {NOT_KNOWN: UNKNOWN}
    options |= _any_column(table, table.parsing.answer(EVENT_TIME))
    question = "Which column says when each event happened?"
    table.event_time = table.parsing.ask(EVENT_TIME, question, options, usual) or None


def _dates(table: Rows) -> list[str]:
    return likely_dates(table.profile, {table.roles.arm, table.roles.unit})


def _whole_numbers(table: Rows) -> list[str]:
    """Return the columns that could number the days, in a log that has no dates."""
    profile = table.profile
    return [
        name
        for name in table.unused()
        if profile.distinct(name) > 2
        and all(map(str.isdigit, profile.first_values(name)))
        and not profile.holds_ids(name)
    ]


def _any_column(table: Rows, name: str | None) -> dict[str, str]:
    """Return the option for a column that the user named, whatever it looks like."""
    return {name: name} if name is not None and name in table.profile.names else {}


def with_entry(
    units: Units, who: str, events: dict[str, Event], timed: Sequence[tuple[Rows, str]]
) -> Units:
    """Return the units with their times of entering, if known. `timed` has the events' columns of times."""
    table, event_time, is_timed = units.table, units.table.event_time, bool(timed)
    events = events if event_time else {}
    outcomes = table.roles.outcomes
    columns = _dates(table) or (_whole_numbers(table) if is_timed else [])
    columns = [name for name in columns if name not in outcomes]
    if not units.groups.repeat or who in events:
        columns = [name for name in columns if name != event_time]
    if who in events or who in columns:
        usual: str | None = who
    else:
        usual = _likely_entry(units, columns, is_timed=is_timed)
    options = {key: f"At their first {each.words}" for key, each in events.items()}
    first = "first " if units.groups.repeat else ""
    options |= {name: f"At their {first}“{name}”" for name in columns}
    answer = ask_entry(table, options, usual)
    if answer == event_time and who in events:
        answer = who
    if answer == NOT_KNOWN:
        return units
    column = str(event_time) if answer in events else answer
    table.roles = replace(table.roles, joined=column)
    if is_timed:
        precision.settle_zones([(table, column), *timed])
    marked = events[answer].rows(table) if answer in events else slice(None)
    entered = units.groups.least(table.times(column), marked)
    units = replace(units, entered=entered)
    if is_timed and np.isnan(entered).any() and _never_entered(table, np.isnan(entered)):
        return units.leave_out(np.isnan(entered), "of users with no time of entering")
    return units


def _never_entered(table: Rows, has_no_time: Flags) -> bool:
    question = f"{has_no_time.sum():,} users have no time of entering. Were they in the test?"
    options = {"out": "No: leave them out", "in": "Yes: count all their events"}
    return table.interview.ask("no entry", question, options) == "out"


def ask_entry(table: Rows, options: dict[str, str], usual: str | None) -> str:
    """Return the answer to the question. A column in the roles has already answered it."""
    named = table.roles.joined or table.interview.answer(KEY)
    options = _any_column(table, named) | options | {NOT_KNOWN: UNKNOWN}
    if table.roles.joined:
        return table.roles.joined
    return table.interview.ask(KEY, QUESTION, options, usual)


def _likely_entry(units: Units, columns: list[str], *, is_timed: bool) -> str | None:
    """Return an answer that is safe to fill in, or None if the user must choose."""
    table = units.table
    if not table.roles.arm:
        return next(iter(columns), NOT_KNOWN)
    if is_timed and columns:
        # The answer decides which events count, so only a name can stand in for the user.
        is_named = len(columns) == 1 and names.mentions(columns[0], names.ENTRY)
        return columns[0] if is_named and columns[0] != table.event_time else None
    likely = next((name for name in columns if may_be_entry(table.profile, name)), NOT_KNOWN)
    if likely == NOT_KNOWN or names.mentions(likely, names.ENTRY):
        return likely
    # A date that goes with the arms is either a ramp, or a later date that the treatment moves.
    period = periods(units.groups.least(table.times(likely)))
    return likely if ramps.shares_hold(period, units.arm) else None


def settle_for_pooled_rows(table: Rows) -> None:
    """Answer the question for rows that are totals or blocks of time: their date says when."""
    dates = likely_dates(table.profile, {table.roles.arm, *table.roles.outcomes})
    likely = next((name for name in dates if table.profile.filled(name) > MOSTLY_FILLED), NOT_KNOWN)
    answer = ask_entry(table, {name: name for name in dates}, likely)
    table.roles = replace(table.roles, joined=answer or None)
