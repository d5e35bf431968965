"""The time zones in which a column's times are written."""

import re

import pandas as pd

from . import cells

NO_ZONE, UTC = "", "UTC"
CLOCK_AND_ZONE = r"(\d\d?:\d\d[\d:.]*(?: ?[AP]M)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)$"


def written_in(column: pd.Series) -> set[str]:
    """Return the zones of some of a column's times: `UTC`, an offset such as "-05:00", or `NO_ZONE`."""
    return {_name(zone) for _, zone in _clocks_and_zones(column)}


def are_midnights(column: pd.Series) -> bool:
    """Return whether a column holds whole days, each written as midnight in a zone."""
    found = _clocks_and_zones(column)
    return bool(found) and all(zone and not clock.strip("0:.") for clock, zone in found)


def on_their_own_clock(column: pd.Series) -> pd.Series:
    """Return the times as their clock showed them, with no zone."""
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None)
    return cells.text(column).str.replace(CLOCK_AND_ZONE, r"\1", regex=True)


def _clocks_and_zones(column: pd.Series) -> list[tuple[str, str]]:
    words = (str(cell).strip() for cell in cells.sample(column, 300).tolist())
    found = (re.search(CLOCK_AND_ZONE, word) for word in words if word.lower() not in cells.MISSING)
    return [(each[1], each[2]) if each else ("", NO_ZONE) for each in found]


def _name(zone: str) -> str:
    return UTC if zone and not zone.strip("ZUTC+-0:") else zone
