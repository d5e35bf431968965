"""An event log: events that were sent twice, and events from before a user entered the test."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells
from ..numerals import Floats
from . import names
from .profile import Codes, Profile, repeats_in_one_arm
from .rows import Rows
from .timing import has_time_of_day

EVERY_ROW = ""
MOST_EVENTS = 200
# An event that marks entering the test happens to nearly everyone who has an arm.
MOST_USERS = 0.8


@dataclass(frozen=True)
class Exposure:
    """An `event`, or a column of times, says when each id `entered`. NaN is never.

    `earlier` marks the rows before that.
    """

    event: str
    entered: Floats
    earlier: NDArray[np.bool_]


def repeated_rows(rows: Rows, ids: Codes) -> NDArray[np.bool_]:
    """The rows that copy an earlier one in every column, and that are not a second real event."""
    profile, when = rows.profile, _event_time_column(rows)
    times = rows.times(when)
    copies = np.zeros(len(ids), bool)
    is_timed = times is not None and has_time_of_day(times[profile.sampled])
    own = [name for name in profile.names if not names.is_called(name, names.ROW_NUMBER)]
    # An event that is sent again keeps its own time, but is received at another.
    columns = [
        name
        for name in own
        if name != cells.SOURCE and not (is_timed and name != when and profile.kind(name) == "date")
    ]
    columns.sort(key=profile.distinct, reverse=True)
    has_event_id = any(
        profile.holds_ids(name) and profile.distinct(name) > 1.2 * profile.distinct(unit)
        for name in rows.unused()
        if name in own and (unit := rows.roles.unit)
    )
    if times is None and not has_event_id:
        return copies
    # Each column leaves fewer rows that could still be copies.
    left, group = np.arange(len(ids)), ids
    for name in columns:
        codes = pd.factorize(profile.column(name, left), use_na_sentinel=False)[0]
        group = pd.factorize(group * (codes.max() + 1) + codes)[0]
        shared = np.bincount(group)[group] > 1
        left, group = left[shared], group[shared]
        if not len(left):
            return copies
    copies[left] = pd.Series(group).duplicated()
    question = f"{copies.sum():,} rows repeat another in every column. What are they?"
    options = {"once": "The same event, sent twice", "each": "Separate events on the same day"}
    surely = is_timed or has_event_id
    return copies & (surely or rows.interview.ask("repeats", question, options) == "once")


def exposure(rows: Rows, ids: Codes, counts: NDArray[np.bool_]) -> Exposure | None:
    """Ask which event starts a user's test, if that changes which of the rows that `counts` do."""
    when = _event_time_column(rows)
    if (times := rows.times(when)) is None:
        return None

    def starting_at(name: str, moments: Floats, some: Codes | slice) -> Exposure:
        entered = np.full(ids.max() + 1, np.nan)
        np.fmin.at(entered, ids[some], moments[some])
        return Exposure(name, entered, times < entered[ids])

    events, likely = _events(rows)
    ways = {name: partial(starting_at, name, times, happened) for name, happened in events.items()}
    joined, joined_at = rows.roles.joined, rows.times()
    if joined and joined != when and joined_at is not None:
        ways[joined] = partial(starting_at, joined, joined_at, slice(None))
        likely.append(joined)
    found = {name: ways[name]() for name in likely} or {
        name: each
        for name, happened in events.items()
        if len(happened) >= MOST_USERS * (ids.max() + 1)
        and np.mean(~np.isnan((each := ways[name]()).entered)) >= MOST_USERS
    }

    def matters(each: Exposure) -> bool:
        return bool((likely and np.isnan(each.entered).any()) or (each.earlier & counts).any())

    if not any(map(matters, found.values())):
        return found[likely[0]] if likely else None
    options = {name: name for name in [*found, *ways]} | {EVERY_ROW: "None: every row counts"}
    question = "Which event or time shows that a user has entered the test?"
    chosen = rows.interview.ask("exposure", question, options)
    return ways[chosen]() if chosen else None


def _events(rows: Rows) -> tuple[dict[str, Codes], list[str]]:
    """The rows of each event that is no metric; and those events that are likely to be the exposure."""
    if (column := _event_column(rows)) is None:
        return {}, []
    labels = rows.profile.labels(column)
    has_arm = rows.profile.labels(str(rows.roles.arm)).codes >= 0
    with_an_arm = has_arm.sum()
    outcomes = {metric.equals.lower() for metric in rows.roles.metrics if metric.equals}
    rows_of = pd.Series(labels.codes).groupby(labels.codes).indices
    events = {
        event: rows_of[code]
        for code, event in enumerate(labels.names[:MOST_EVENTS])
        if event.lower() not in outcomes
    }
    return events, [
        event
        for event, happened in events.items()
        if names.mentions(event, names.EXPOSURE) or has_arm[happened].sum() == with_an_arm
    ]


def _event_time_column(rows: Rows) -> str | None:
    """The date of joining, unless each user has only one, and other dates differ between their rows."""
    profile, roles = rows.profile, rows.roles
    dates = [name for name in rows.unused() if profile.kind(name) == "date"]
    changing = (
        name
        for name in filter(None, [roles.joined, *dates])
        if _changes_within_a_user(profile, str(roles.unit), name)
    )
    return next(changing, roles.joined)


def _event_column(rows: Rows) -> str | None:
    """The column of labels that changes most often between one user's rows."""
    profile, roles = rows.profile, rows.roles
    named = [metric.column for metric in roles.metrics if metric.equals]
    changes = {
        name: _changes_within_a_user(profile, str(roles.unit), name)
        for name in [*named, *rows.unused()]
        if 1 < profile.distinct(name) <= MOST_EVENTS and profile.kind(name) == "text"
    }
    changing = [name for name in changes if changes[name]]
    return max(changing, key=lambda name: (name in named, changes[name]), default=None)


def _changes_within_a_user(profile: Profile, unit: str, name: str) -> int:
    repeats, same = repeats_in_one_arm(profile.codes(unit), profile.codes(name))
    return repeats - same
