"""The first question: who was in the test? Only a plain table of users answers it unasked."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import DataError
from . import names
from .grouping import Flags, Groups
from .model import Units
from .rows import MANY, Rows
from .timing import likely_dates
from .values import times_the_primary_metric

KEY, QUESTION = "exposure", "Who was in the test?"
EVERY_ID, ANOTHER_TABLE, MORE_THAN_LISTED = "", "(another table)", "(more than are listed)"
ROWS_WITH_AN_ARM = "(a row with an arm)"
ALWAYS_OFFERED = {
    EVERY_ID: "Everyone listed here",
    ANOTHER_TABLE: "The ids in another table",
    MORE_THAN_LISTED: "More users than are listed here",
}
# A column with more labels than this holds pages or products. Events with numbers have fewer still.
MOST_EVENTS, MOST_EVENT_CODES = 500, 10
# Enough rows of returning users to see which columns change between one user's rows.
ROWS_COMPARED = 20_000


@dataclass(frozen=True)
class Event:
    """A kind of row in a log: those with this label in a column, or else with any label in it."""

    column: str
    label: str | None

    @property
    def words(self) -> str:
        return "row that names an arm" if self.label is None else f"“{self.label}”"

    def rows(self, table: Rows) -> Flags:
        labels = table.profile.labels(self.column)
        return labels.codes >= 0 if self.label is None else labels.rows_of(self.label)


def changing_columns(units: Units) -> list[str]:
    """Return the columns that differ between one unit's rows. Those describe events, and not units."""
    profile, groups = units.table.profile, units.groups
    if not groups.repeat:
        return []
    returning = groups.sizes > 1
    wanted = int(np.ceil(ROWS_COMPARED / groups.sizes[returning].mean()))
    rows, some = groups.some(wanted, among=returning)
    return [name for name in profile.names if _changes(profile.column(name, rows), some)]


def _changes(column: pd.Series, groups: Groups) -> bool:
    return bool(groups.vary(pd.factorize(column)[0].astype(float)).any())


def kinds_of_event(table: Rows, changing: list[str]) -> dict[str, Event]:
    """Return every event that could mark entering the test, by the answer that names it."""
    profile, roles = table.profile, table.roles
    outcomes = {(each.column, each.equals.lower()) for each in roles.metrics if each.equals}
    usable = {*table.unused(), *(column for column, _ in outcomes)}
    most_labels = {"text": MOST_EVENTS, "number": MOST_EVENT_CODES, "date": 0}
    columns = [
        name
        for name in changing
        if name in usable and profile.distinct(name) <= most_labels[profile.kind(name)]
    ]
    columns.sort(key=lambda name: (profile.kind(name) != "text", name not in roles.outcomes))
    events: dict[str, Event] = {}
    for column in columns:
        for label in profile.labels(column).names[:MOST_EVENTS]:
            is_clear = profile.kind(column) == "text" and label not in [*events, *profile.names]
            if (column, label.lower()) not in outcomes:
                events[label if is_clear else f"{column} is {label}"] = Event(column, label)
    if roles.arm in changing and (profile.labels(roles.arm).codes < 0).any():
        events[ROWS_WITH_AN_ARM] = Event(roles.arm, None)
    return events


def may_be_orders(table: Rows) -> bool:
    """Return whether the rows look like orders, which leave out everyone who bought nothing."""
    profile, metrics = table.profile, table.roles.metrics
    if not metrics or metrics[0].is_count or profile.kind(metrics[0].column) != "number":
        return False
    amounts = table.numbers(metrics[0].column)[profile.sampled]
    if np.mean(np.nan_to_num(amounts) == 0) > MANY:
        return False
    ids = [
        name
        for name in filter(None, [table.roles.unit, *table.unused()])
        if not names.is_called(name, names.ROW_NUMBER)
        and (name == table.roles.unit or profile.holds_ids(name) or _is_named_id(table, name))
    ]
    return len(ids) > 1 or any(names.mentions(name, names.METRIC) for name in ids)


def _is_named_id(table: Rows, name: str) -> bool:
    """Return whether a column is an id by its name, in a table too short to tell from its values."""
    return names.mentions(name, "id") and table.profile.distinct(name) == len(table.profile.sampled)


def ask_who(
    table: Rows, events: dict[str, Event], *, is_log: bool, has_events: bool, has_sizes: bool
) -> str:
    """Return the answer: one of `ALWAYS_OFFERED`, a key of `events`, or a column of times."""
    roles = table.roles
    if has_sizes:
        return MORE_THAN_LISTED
    dates = likely_dates(table.profile, {roles.arm, roles.unit, *roles.outcomes})
    options = {EVERY_ID: "The ids in the first table" if has_events else ALWAYS_OFFERED[EVERY_ID]}
    for key, event in events.items():
        is_label = key == event.label
        options[key] = f"Those who did {event.words}" if is_label else _those_with(key, event)
    options |= {name: f"Those with a time in “{name}”" for name in dates}
    if not has_events:
        options |= ALWAYS_OFFERED
    # A time that some users lack may be that of an exposure, which those never reached.
    has_gaps = any(
        table.profile.filled(name) < 1 - MANY and not times_the_primary_metric(table, name)
        for name in dates
    )
    is_plain = not roles.arm or not (is_log or has_gaps)
    answer = table.interview.ask(KEY, QUESTION, options, EVERY_ID if is_plain else None)
    if answer == ANOTHER_TABLE:
        raise DataError(
            "That needs both tables. Pass the one with the ids and their arms first, and this one "
            "as `events`."
        )
    if answer == MORE_THAN_LISTED:
        raise DataError("That needs each arm's size. Pass users={arm: size, ...}.")
    return answer


def _those_with(key: str, event: Event) -> str:
    return f"Those with a {event.words}" if event.label is None else f"Those where {key}"


def only_the_exposed(units: Units, answer: str, events: dict[str, Event]) -> Units:
    """Return the units that the answer names."""
    table = units.table
    if answer in ALWAYS_OFFERED:
        return units
    if answer in events:
        marked, words = events[answer].rows(table), events[answer].words
    else:
        marked, words = ~np.isnan(table.times(answer)), f"“{answer}”"
    return units.leave_out(~units.groups.have(marked), f"of users with no {words}")
