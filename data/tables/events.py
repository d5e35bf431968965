"""An event log: events that were sent twice, and events from before a user entered the test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells
from ..numerals import Floats
from . import names
from .profile import Codes, Profile, repeats_in_one_arm
from .rows import Rows

EVERY_ROW = ""
MOST_EVENTS = 200
# An event that marks entering the test happens to nearly everyone who has an arm.
MOST_USERS = 0.8


@dataclass(frozen=True)
class Exposure:
    """`entered` has each id's time of entering, or NaN. `earlier` marks the rows before that."""

    event: str
    entered: Floats
    earlier: NDArray[np.bool_]


def repeated_rows(rows: Rows, ids: Codes) -> NDArray[np.bool_]:
    """The rows that copy an earlier one in every column, and that are not a second real event."""
    profile, times = rows.profile, rows.times()
    copies = np.zeros(len(ids), bool)
    columns = [name for name in profile.names if name != cells.SOURCE]
    columns.sort(key=profile.distinct, reverse=True)
    is_timed = times is not None and bool(np.nansum(times[profile.sampled] % 1))
    has_event_id = any(
        profile.holds_ids(name) and profile.distinct(name) > 1.2 * profile.distinct(unit)
        for name in rows.unused()
        if (unit := rows.roles.unit)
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
    times, column = rows.times(), _event_column(rows)
    if times is None or column is None:
        return None
    events = rows.profile.labels(column)
    has_arm = rows.profile.labels(str(rows.roles.arm)).codes >= 0
    outcomes = {metric.equals.lower() for metric in rows.roles.metrics if metric.equals}
    sizes, users = np.bincount(events.codes + 1)[1:], ids.max() + 1
    found, likely = {}, []
    for code, event in enumerate(events.names):
        is_named = names.mentions(event, names.EXPOSURE)
        if event.lower() in outcomes or not (is_named or sizes[code] >= MOST_USERS * users):
            continue
        happened = events.codes == code
        entered = np.full(users, np.nan)
        np.fmin.at(entered, ids[happened], times[happened])
        carries_the_arm = not has_arm[~happened].any()
        if is_named or np.mean(~np.isnan(entered)) >= MOST_USERS:
            found[event] = Exposure(event, entered, times < entered[ids])
            likely += [event] * (is_named or carries_the_arm)

    def matters(event: str) -> bool:
        some_never_enter = event in likely and np.isnan(found[event].entered).any()
        return bool(some_never_enter or (found[event].earlier & counts).any())

    if not any(map(matters, likely or found)):
        return found[likely[0]] if likely else None
    question = f"Which event in “{column}” shows that a user has entered the test?"
    options = {event: event for event in dict.fromkeys([*likely, *found])}
    options[EVERY_ROW] = "None: every row counts"
    return found.get(rows.interview.ask("exposure", question, options))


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
