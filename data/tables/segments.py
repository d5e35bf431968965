"""Each unit's segment: its category, its quartile of a number, or its week of joining."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import DataError
from ..numerals import Floats
from .model import Units
from .profile import Codes
from .unlisted import NO_TRAITS

# A column with no more different numbers than this holds categories.
FEW_NUMBERS = 20
BLANK = "(blank)"


class Segmentation(NamedTuple):
    """`codes` has each unit's index into `labels`."""

    labels: list[str]
    codes: Codes


def segments(units: Units | None, name: str) -> Segmentation:
    if units is None:
        raise DataError("A breakdown needs a row for each user or event.")
    if units.unlisted:
        raise DataError(f"A breakdown needs a row for every user. {NO_TRAITS}")
    table, profile = units.table, units.table.profile
    if name not in profile.names:
        raise DataError(f"The table of who was in the test has no column “{name}”.")
    if name == table.roles.joined and units.entered is not None:
        return _weeks(units.entered)
    is_amount = profile.kind(name) != "text" and profile.distinct(name) > FEW_NUMBERS
    kinds = None if is_amount else profile.labels(name)
    values = (
        profile.times(name, table.parsing)
        if kinds is None
        else np.where(kinds.codes < 0, np.nan, kinds.codes)
    )
    if units.groups.vary(values).any():
        raise DataError(
            f"“{name}” changes between one user's rows. A segment must be fixed before the test, "
            "or the test itself may decide who is in it."
        )
    own = units.groups.least(values)
    if kinds is None:
        return _quartiles(own, show_values=profile.kind(name) == "number")
    return _with_blanks(kinds.names, own)


def _with_blanks(labels: list[str], codes: Floats) -> Segmentation:
    return Segmentation([*labels, BLANK], np.nan_to_num(codes, nan=len(labels)).astype(np.intp))


def _weeks(days: Floats) -> Segmentation:
    week = (np.floor(days) - np.floor(np.nanmin(days))) // 7
    if np.nanmax(week) > 1000:
        raise DataError("These dates span too many weeks to be those of joining.")
    return _with_blanks([f"joined in week {n + 1}" for n in range(int(np.nanmax(week)) + 1)], week)


def _quartiles(values: Floats, *, show_values: bool) -> Segmentation:
    tops = np.unique(np.nanquantile(values, [0.25, 0.5, 0.75, 1], method="lower"))
    labels = [f"up to {top:,.6g}" for top in tops[:1]]
    labels += [f"over {low:,.6g}, up to {high:,.6g}" for low, high in pairwise(tops)]
    if not show_values:
        labels = [f"part {n} of {len(tops)}, by date" for n in range(1, len(tops) + 1)]
    return _with_blanks(labels, np.where(np.isnan(values), np.nan, tops.searchsorted(values)))
