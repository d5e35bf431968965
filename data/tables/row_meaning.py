"""Is a row a user, part of a larger unit, or a total? A wrong guess gives a confident wrong answer."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells
from ..errors import DataError
from ..numerals import holds_numbers, numbers
from ..questions import Interview
from .roles import Roles
from .suggesting import USERS, named, words

EACH_ROW = ""
MEANINGS = {
    "users": "One user",
    "totals": "The totals of a day or a segment",
    "running": "Running totals, each row including the earlier ones",
}


def meaning_of_a_row(
    table: pd.DataFrame, roles: Roles, arm: NDArray[np.intp], interview: Interview
) -> str:
    """A key of `MEANINGS`. It is asked when the table could be totals, or when the caller says so."""
    if "rows" not in interview.answers and not _looks_like_totals(table, roles, arm):
        return "users"
    return interview.ask("rows", "What does one row stand for?", MEANINGS)


def randomised_unit(
    table: pd.DataFrame, roles: Roles, arm: NDArray[np.intp], interview: Interview
) -> str | None:
    """The unit in `roles`, unless rows cluster in a column that the user says was randomised."""
    if roles.arm is None:
        return roles.unit
    some = cells.sample(table.assign(**{"\0arm": arm}), 20_000)
    if roles.unit:
        some = some.drop_duplicates(roles.unit)
    taken = {roles.arm, roles.unit, "\0arm", *roles.outcomes}
    clusters = [
        name
        for name in some.columns
        if name not in taken and _stays_in_one_arm(some[name], some["\0arm"])
    ]
    if not clusters:
        return roles.unit
    question = (
        f"Rows that share a value of “{clusters[0]}” nearly always share an arm too. What was the "
        "coin tossed for?"
    )
    options = {name: f"Each {name}" for name in clusters} | {
        EACH_ROW: f"Each {roles.unit or 'row'}"
    }
    return interview.ask("unit", question, options) or roles.unit


def _looks_like_totals(table: pd.DataFrame, roles: Roles, arm: NDArray[np.intp]) -> bool:
    if roles.arm is None:
        return False
    some = cells.sample(table)
    # A column called id may only number the rows. A user's id that seldom repeats is proof.
    if roles.unit and words(roles.unit) != "id" and some[roles.unit].nunique() > len(some) / 2:
        return False
    others = [name for name in table.columns if name not in (roles.arm, roles.unit)]
    if len(table) == arm.max() + 1 or any(
        _counts_many(some[name]) for name in named(others, USERS)
    ):
        return True
    if len(table) > 20_000:
        return False
    # One row for each arm and day, each arm and segment, or each arm and both.
    keys = [
        name
        for name in others
        if name not in roles.outcomes and not re.search(r"\b(pair|block|column)\b", words(name))
    ]
    labels = [name for name in keys if name == roles.joined or not holds_numbers(some[name])]
    for chosen in filter(None, [labels, *([name] for name in keys)]):
        cell = table.groupby(chosen, dropna=False, sort=False).ngroup().to_numpy()
        if len(np.unique(cell * (arm.max() + 1) + arm)) == len(table) > 1.3 * (cell.max() + 1):
            return True
    return False


def _counts_many(column: pd.Series) -> bool:
    try:
        values = np.nan_to_num(numbers(column, {"decimal": "."}))
        if (values % 1).any():  # 1.234 may be over a thousand.
            values = np.nan_to_num(numbers(column, {"decimal": ","}))
    except DataError:
        return False
    return bool(not (values % 1).any() and (values >= 20).mean() >= 0.5)


def _stays_in_one_arm(column: pd.Series, arm: pd.Series) -> bool:
    codes, _ = pd.factorize(column.mask(column == "") if column.dtype == "str" else column)
    arms, codes = arm.to_numpy()[codes >= 0], codes[codes >= 0]
    _, first = np.unique(codes, return_index=True)
    repeats, shares = len(codes) - len(first), np.bincount(arm) / len(arm)
    # With only one value in some arm, the column is only the arm by another name.
    if not repeats or np.bincount(arms[first], minlength=len(shares))[shares > 0].min() < 2:
        return False
    same = (arms == arms[first][codes]).sum() - len(first)
    by_chance = float(shares @ shares)
    return bool(same / repeats > 1 - 0.2 * (1 - by_chance) and by_chance**same < 0.07)
