"""Events that were sent twice."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from .. import cells
from ..dates import moments_in_time
from ..errors import DataError
from ..numerals import Floats, numbers
from . import names
from .grouping import Groups
from .model import Events
from .profile import Codes
from .rows import Rows
from .timing import has_time_of_day

# Above this, a float cannot tell neighbouring ids apart.
LARGEST_EXACT = 2**53
# Any large odd number mixes an id's bits with a time's.
MIXER = np.uint64(0x9E3779B97F4A7C15)


def without_repeats(events: Events) -> Events:
    """Return the events without the rows that copy an earlier one, and are no second real event."""
    table, unit = events.table, events.groups.of_row
    if not events.groups.repeat:
        return events
    times = table.times(table.event_time) if table.event_time else None
    is_timed = times is not None and has_time_of_day(times[table.profile.sampled])
    columns = _compared_columns(table, is_timed=is_timed)
    id_columns = [
        name for name in columns if name in table.unused() and table.profile.holds_ids(name)
    ]
    if (
        not id_columns
        and "date" not in map(table.profile.kind, table.profile.names)
        and times is None
    ):
        return events  # With no time and no id, two real events would look the same.
    suspects = np.flatnonzero(unit >= 0) if times is None else _at_the_same_time(unit, times)
    copies = _copies(table, suspects, unit[suspects], columns)
    if not len(copies):
        return events
    rows_once = int((unit >= 0).sum()) - len(copies)
    has_event_id = any(
        len(pd.unique(table.profile.ids(name)[unit >= 0])) == rows_once
        for name in ([] if is_timed else id_columns)
    )
    question = f"{len(copies):,} rows repeat another in every column. What are they?"
    options = {"once": "The same event, sent twice", "each": "Separate events on the same day"}
    if not (is_timed or has_event_id) and table.parsing.ask("repeats", question, options) == "each":
        return events
    table.count_left_out(len(copies), "repeating another row in every column")
    unit = unit.copy()
    unit[copies] = -1
    return replace(events, groups=Groups(unit, events.groups.count))


def _compared_columns(table: Rows, *, is_timed: bool) -> list[str]:
    """Return the columns in which a copy must match. Those that tell most rows apart come first."""
    profile = table.profile
    columns = [
        name
        for name in profile.names
        if name not in (table.roles.arm, table.roles.unit, table.event_time, cells.SOURCE)
        and not names.is_called(name, names.ROW_NUMBER)
        # An event that is sent again keeps its own time, but is received at another.
        and not (is_timed and profile.kind(name) == "date")
    ]
    return [*filter(None, [table.event_time]), *sorted(columns, key=profile.distinct, reverse=True)]


def _at_the_same_time(unit: Codes, times: Floats) -> Codes:
    """Return the rows that may share both their unit and their time. Sorting finds them fastest."""
    keys = unit.astype(np.uint64) * MIXER + times.view(np.uint64)
    in_order = np.sort(keys)
    shared = in_order[1:][in_order[1:] == in_order[:-1]]
    return np.flatnonzero(pd.Index(keys, copy=False).isin(shared) & (unit >= 0))


def _copies(table: Rows, suspects: Codes, group: Codes, columns: list[str]) -> Codes:
    """Return the suspects that match an earlier row of their group. Each column leaves fewer."""
    for name in columns:
        if not len(suspects):
            break
        codes = pd.factorize(_meanings(table, name, suspects), use_na_sentinel=False)[0]
        group = pd.factorize(group * (codes.max() + 1) + codes)[0]
        shared = np.bincount(group)[group] > 1
        suspects, group = suspects[shared], group[shared]
    return suspects[pd.Series(group).duplicated().to_numpy()]


def _meanings(table: Rows, name: str, rows: Codes) -> Floats | Codes:
    """Return what some cells mean, so that $864.83 matches 864.83, and View matches view."""
    if name == table.event_time:
        return table.times(name)[rows]
    column, kind = table.profile.column(name, rows), table.profile.kind(name)
    # The column may not matter otherwise, so an untidy one is compared as text.
    with suppress(DataError):
        if kind == "date":
            return moments_in_time(column, table.parsing.aside())
        if kind == "number":
            values = numbers(column, table.parsing.aside())
            if not (np.abs(values) >= LARGEST_EXACT).any():
                return values
    return cells.labels(column).codes
