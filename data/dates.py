"""Dates in either order, and the periods in which users joined."""

import re
import warnings
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from . import cells, zones
from .date_words import in_english
from .errors import DataError
from .numerals import holds_numbers, numbers
from .questions import Answers, Interview

YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)\b"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
NAMED = rf"(?:[a-z]+,? )?(?:\d\d?[- ]{MONTH}[- ]|{MONTH} \d\d?,? )\d\d"
WRITTEN = re.compile(f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED}")
COMPACT = r"20[0-3]\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:[0-2]\d(?:[0-5]\d){0,2})?"
SINCE_1970 = r"(?:1[3-9]|2[01])\d{8}(?:\d{3}|\d{6}|\d{9}|\.\d{1,6})?"
UNITS = {10: "s", 13: "ms", 16: "us", 19: "ns"}
# What databases write for a time that never came.
NO_TIME = ("0000-00-00", "0001-01-01", "1970-01-01")
MOST_PERIODS = 30
A_MONDAY = date(2020, 1, 6)
# A stray date lies over this many days from the rest, and has under this share of their rows.
LONGEST_PAUSE, STRAY_SHARE = 3, 0.02


def holds_dates(column: pd.Series) -> bool:
    """Written dates, or numbers that can only be dates: 20260301, or the seconds since 1970."""
    if column.dtype.kind in "Mb":
        return column.dtype.kind == "M"
    words = _filled(column)
    return _are_written(words) or _are_foreign(words) or bool(_number_style(words))


def zones_of(column: pd.Series) -> set[str]:
    """Return the zones of a column of dates. A time since 1970 is in UTC, and a day's date in none."""
    if _number_style(_filled(column)) in UNITS.values():
        return {zones.UTC}
    return {zones.NO_ZONE} if zones.are_midnights(column) else zones.written_in(column)


def _are_written(words: list[str]) -> bool:
    return sum(map(bool, map(WRITTEN.match, words))) > len(words) / 2


def _are_foreign(words: list[str]) -> bool:
    rewritten = [plain for word in words[:30] if (plain := in_english(word)) != word]
    return len(rewritten) > len(words[:30]) / 2 and _are_written(rewritten)


def _filled(column: pd.Series) -> list[str]:
    words = (str(cell).strip().lower() for cell in cells.sample(column, 300).tolist())
    return [word.removesuffix(".0") for word in words if word not in cells.MISSING]


def _number_style(words: list[str]) -> str | None:
    """COMPACT, or the unit of a time since 1970. Ids may be as long, but span no test's length."""
    if words and all(re.fullmatch(COMPACT, word) for word in words):
        return COMPACT
    if not words or not all(re.fullmatch(SINCE_1970, word) for word in words):
        return None
    values = np.array(words, float)
    digits = len(str(int(values.max())))
    hours = np.ptp(values) / 10 ** (digits - 10) / 3600
    return UNITS.get(digits) if 12 < hours < 24 * 1000 else None


def dates(column: pd.Series, answers: Answers = None) -> pd.Series:
    if column.dtype.kind == "M":
        return column
    if (style := _number_style(_filled(column))) in UNITS.values():
        since = pd.to_datetime(numbers(column), unit=style, errors="coerce")
        return pd.Series(since, column.index, name=column.name)
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")) * (column.dtype == "str"):
        with suppress(pa.ArrowInvalid):  # ISO dates, the usual case, need no more than this.
            pc.cast(pa.array(column.head(1)), kind)
            parsed = np.asarray(pc.cast(pa.array(column), kind))
            return pd.Series(parsed, column.index, name=column.name, copy=False)
    codes, distinct = pd.factorize(cells.text(column))
    typed = pd.Series(distinct)
    if style == COMPACT:  # As much of the time of day as there is.
        typed = typed.mask(typed.str.fullmatch(COMPACT), typed.str.ljust(14, "0"))
    elif _are_foreign(_filled(column)):
        typed = typed.map(in_english)
    blank = typed.str.lower().isin(cells.MISSING) | typed.str.startswith(NO_TIME)
    days = (
        typed[typed.str.match(YEAR_LAST)].str.replace(r"[ T].*", "", regex=True).drop_duplicates()
    )
    first, second = days.str.extract(YEAR_LAST).astype(int).to_numpy().T
    day_first = bool((first > 12).any())
    if day_first and (second > 12).any():
        raise DataError(
            f"Column “{column.name}” mixes dates that start with the day and with the month."
        )
    if (first != second).any() and max(first.max(), second.max()) <= 12:
        where = cells.locate(
            column, int((codes == days.index[(first != second).argmax()]).argmax())
        )
        options = {"day": "The day", "month": "The month"}
        day_first = (
            Interview.of(answers).ask("dates", f"{where}. Which comes first?", options) == "day"
        )
    parsed = pd.Series(pd.NaT, typed.index, "datetime64[us, UTC]")
    year_first = typed.str.match(f"(?:{YEAR_FIRST}|{COMPACT})")
    with warnings.catch_warnings(action="ignore"):
        for chosen, order in ((year_first, False), (~year_first & ~blank, day_first)):
            for form in (None, "mixed"):  # One format for all is far quicker, and usually enough.
                left = chosen & parsed.isna()
                parsed[left] = pd.to_datetime(
                    typed[left], errors="coerce", dayfirst=order, utc=True, format=form
                ).dt.as_unit("us")
    if (wrong := (parsed.isna() & ~blank).to_numpy()).any():
        raise DataError(f"{cells.locate(column, int(wrong[codes].argmax()))}, which is not a date.")
    return pd.Series(parsed.dt.tz_localize(None).to_numpy()[codes], column.index, name=column.name)


def moments_in_time(column: pd.Series, answers: Answers = None) -> NDArray[np.float64]:
    """Numbers that put the rows in order: days since a Monday for dates, and first appearance for labels.

    A time with a zone becomes UTC, unless it is only a day's date.
    """
    if holds_dates(column):
        column = zones.on_their_own_clock(column) if zones.are_midnights(column) else column
        moments = pd.to_datetime(dates(column, answers), utc=True).dt.tz_localize(None).to_numpy()
        days = (moments - np.datetime64(A_MONDAY)) / np.timedelta64(1, "D")
        for never in map(date.fromisoformat, NO_TIME[1:]):
            days[days == (never - A_MONDAY).days] = np.nan
        return days
    if holds_numbers(column):
        return numbers(column, answers)
    codes = cells.labels(column).codes
    return np.where(codes < 0, np.nan, codes)


def time_of_day(column: pd.Series) -> NDArray[np.float64]:
    """As a share of the day. A cell that holds none is midnight."""
    codes, typed = pd.factorize(cells.text(column))
    parts = typed.str.lower().str.extract(r"(\d+):?(\d+)?:?([\d.]+)? ?([ap])?")
    hours, minutes, seconds = parts[[0, 1, 2]].astype(float).fillna(0).to_numpy().T
    hours = np.where(parts[3].isna(), hours, hours % 12 + 12 * (parts[3] == "p"))
    return ((hours + minutes / 60 + seconds / 3600) / 24)[codes]


def first_and_last(times: NDArray[np.float64]) -> tuple[date, date]:
    """Return the first and the last day among the `moments_in_time` of a column of dates."""
    kept = without_strays(times)
    return as_date(kept.min()), as_date(kept.max())


def as_date(time: float) -> date:
    return A_MONDAY + timedelta(int(np.floor(time)))


def without_strays(times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the times that are known, apart from a few that lie far from the rest."""
    times = times[np.isfinite(times)]
    days = np.floor(times).astype(int)
    days -= days.min()
    rows = np.bincount(days)
    used = np.flatnonzero(rows)
    stretch = np.cumsum(np.diff(used, prepend=0) > LONGEST_PAUSE)
    sizes = np.bincount(stretch, rows[used])
    kept = used[sizes[stretch] >= STRAY_SHARE * sizes.max()]
    return times if len(kept) == len(used) else times[(days >= kept[0]) & (days <= kept[-1])]


def with_first_day(looks: NDArray[np.float64]) -> NDArray[np.float64]:
    """Running totals begin before their first row, by as long as the second row follows it."""
    times = np.unique(looks)
    first_gap = times[1] - times[0] if len(times) > 1 else 1
    return np.append(times[0] - first_gap + 1, times)


def periods(times: NDArray[np.float64]) -> NDArray[np.intp]:
    """Number whole days in order, joining neighbours if there are very many. A blank is -1."""
    codes, days = pd.factorize(np.floor(times))
    period = days.argsort().argsort() * min(len(days), MOST_PERIODS) // max(len(days), 1)
    return np.append(period, -1)[codes]
