"""A table of running totals, one row a look."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from . import cells
from .dates import moments_in_time
from .errors import DataError
from .numerals import Floats, numbers
from .questions import Answers, Interview
from .suggesting import USERS, named, words

SIDES = (r"c|a|control|ctrl", r"t|b|treatment|test|variant")


@dataclass(frozen=True)
class LookColumns:
    """Each pair names the control's column, then the treatment's.

    `values` are conversions, or means if there are `variances`. `series` has the value that some
    columns must hold, where a table has several tests. Without a `time`, the rows are in order.
    """

    users: tuple[str, str]
    values: tuple[str, str]
    variances: tuple[str, str] | None = None
    time: str | None = None
    series: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Looks:
    """Each array has a row for each arm, and a column a look."""

    users: Floats
    values: Floats
    variances: Floats | None
    notes: tuple[str, ...]


def suggest_pairs(table: pd.DataFrame) -> dict[str, tuple[str | None, ...]]:
    """For users, conversions, means and variances: the likely column of each arm."""
    kinds = {
        "users": USERS,
        "conversions": "conversions?|converted|orders|successes",
        "means": "mean|average|avg",
        "variances": "variance|var",
    }
    return {
        kind: tuple(next(iter(named(named(table.columns, pattern), side)), None) for side in SIDES)
        for kind, pattern in kinds.items()
    }


def suggest_time(table: pd.DataFrame) -> str | None:
    return next(iter(named(table.columns, "time|date|day|week|look")), None)


def suggest_series(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if words(name).endswith(" id")]


def rows_of(table: pd.DataFrame, series: Mapping[str, str]) -> pd.DataFrame:
    for column, value in series.items():
        table = table[cells.labels(table[column]).rows_of(value)]
    return table


def read_looks(table: pd.DataFrame, columns: LookColumns, answers: Answers = None) -> Looks:
    interview, table = Interview.of(answers), rows_of(table, columns.series)
    names = [*columns.users, *columns.values, *(columns.variances or ())]
    if len(set(names)) < len(names):
        raise DataError("Choose a different column for each arm's users and values.")
    if columns.time:
        times = moments_in_time(table[columns.time], interview)
        if len(np.unique(times)) < len(times):
            raise DataError(
                f"“{columns.time}” repeats, so these rows hold several tests. Choose the columns "
                "that tell them apart."
            )
        table = table.iloc[times.argsort()]
    numbered = np.array([numbers(table[name], interview) for name in names])
    whole = ~np.isnan(numbered).any(axis=0)
    if not whole.any():
        raise DataError(
            "No row has all of these numbers. A mean cannot be tested without its variance."
        )
    notes = [f"{(~whole).sum():,} row(s) with a blank were skipped."] if not whole.all() else []
    users, values, variances = np.split(numbered[:, whole], [2, 4])

    if (falls := (np.diff(users) < 0).any(axis=0)).any():
        before, after = users.sum(axis=0)[falls.argmax() :][:2]
        question = (
            f"A running total cannot fall, but an arm's does, as the users go from {before:,.0f} "
            f"to {after:,.0f}. Are these daily counts?"
        )
        options = {
            "daily": "Daily counts of new users: add them up",
            "running": "Running totals: skip a look that adds no users",
        }
        if interview.ask("daily", question, options) == "daily":
            if columns.variances:
                raise DataError(
                    "Daily means cannot be added up here. Export running means and variances."
                )
            users, values = users.cumsum(axis=1), values.cumsum(axis=1)
            notes.append(
                "The daily counts were added up, which needs each user counted on one day only."
            )
    return Looks(users, values, variances if columns.variances else None, tuple(notes))
