"""A second table, of what happened, joined to the units by their id."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .. import cells
from ..errors import DataError
from ..identifiers import identify
from ..questions import Interview
from .grouping import Groups
from .model import Events, Units
from .names import ROW_NUMBER, is_called, words
from .profile import Codes, Profile
from .roles import Roles
from .rows import Rows

# Its questions' keys start with this, since the two tables may write dates or numbers differently.
PREFIX = "second table "


def share_out(
    first: Profile, second: Profile, roles: Roles, interview: Interview
) -> tuple[Roles, Rows]:
    """Return the roles that stay with the first table, and the rows of the second with theirs."""
    unit = roles.unit or _ask_for_first_id(first, second, roles, interview)
    theirs = tuple(metric for metric in roles.metrics if metric.column in second.names)
    if not theirs:
        raise DataError(
            "No metric comes from the second table, which should say what happened. Its columns "
            f"are {', '.join(map(str, second.names[:30]))}."
        )
    for name in roles.covariates:
        if name in second.names and name not in first.names:
            raise DataError(
                f"The covariate “{name}” must be in the table of who was in the test. Users with "
                "no event would otherwise have none, which itself depends on their arm."
            )
    filters_first = roles.keep is not None and roles.keep[0] in first.names
    own = replace(
        roles,
        unit=unit,
        metrics=tuple(metric for metric in roles.metrics if metric not in theirs),
        keep=roles.keep if filters_first else None,
    )
    other = Roles(None, theirs, keep=None if filters_first else roles.keep)
    own.check(first.table)
    other.check(second.table)
    other = replace(other, unit=_ask_for_id(second, unit, interview.about(PREFIX)))
    return own, Rows(second, other, interview, PREFIX)


def _ask_for_first_id(first: Profile, second: Profile, roles: Roles, interview: Interview) -> str:
    others = [name for name in first.names if name != roles.arm and first.kind(name) != "date"]
    shared = [name for name in others if _same_id(name, second)]
    question = "The two tables are joined by an id. Which column of the first table holds it?"
    usual = shared[0] if len(shared) == 1 else None
    return interview.ask("id", question, {name: name for name in others}, usual)


def _ask_for_id(second: Profile, unit: str, interview: Interview) -> str:
    question = f"Which column of the second table holds the same ids as “{unit}”?"
    options = {name: name for name in second.names}
    return interview.ask("id", question, options, _same_id(unit, second))


def _same_id(unit: str, second: Profile) -> str | None:
    """Return the second table's column of the same name, unless it may only number that table's rows."""
    if is_called(unit, f"id|{ROW_NUMBER}"):
        return None
    return next((name for name in second.names if words(name) == words(unit)), None)


def events_of(units: Units, second: Rows) -> Events:
    """Return the second table's rows as events. Those of anyone outside the test are left out."""
    ours, theirs = (table.profile.column(str(table.roles.unit)) for table in (units.table, second))
    row = _first_match(ours, theirs)
    if (row < 0).any():
        row = _with_respelled_ids(row, ours, theirs, second)
    if (row < 0).all():
        raise DataError(
            f"No id in “{theirs.name}” of the second table is in “{ours.name}” of the first. They "
            f"start with “{theirs.iloc[0]}” and “{ours.iloc[0]}”."
        )
    unit = np.append(units.groups.of_row, -1)[row]
    second.count_left_out(
        (unit < 0).sum(), "in the second table, whose id is not among these users"
    )
    return Events(second, Groups(unit, units.groups.count), is_log=True)


def _first_match(ours: pd.Series, theirs: pd.Series) -> Codes:
    """Return, for each of their ids, a row of ours that has it, or -1."""
    if ours.dtype != theirs.dtype:
        ours, theirs = cells.text(ours), cells.text(theirs)
    ids = identify(pd.concat([ours, theirs]))
    row_of_id = np.full(ids.max() + 2, -1)
    row_of_id[ids[: len(ours)]] = np.arange(len(ours))
    row_of_id[-1] = -1  # A blank id matches nothing.
    return row_of_id[ids[len(ours) :]]


def _with_respelled_ids(row: Codes, ours: pd.Series, theirs: pd.Series, second: Rows) -> Codes:
    """Ask about ids that match but for their case, leading zeros or a ".0", as after a spreadsheet."""

    def bare(ids: pd.Series) -> pd.Series:
        return cells.text(ids).str.lower().str.removesuffix(".0").str.lstrip("0")

    unmatched = np.flatnonzero(row < 0)
    loose = _first_match(bare(ours), bare(cells.at_rows(theirs, unmatched)))
    if (loose < 0).all():
        return row
    example = int((loose >= 0).argmax())
    question = (
        f"{(loose >= 0).sum():,} rows have an id that is spelled differently in the two tables, "
        f"such as “{ours.iloc[loose[example]]}” and “{theirs.iloc[unmatched[example]]}”. Are those "
        "the same user?"
    )
    options = {"same": "Yes: the same user", "other": "No: different users"}
    if second.parsing.ask("spelling", question, options) == "same":
        row[unmatched] = loose
    return row
