"""Dates in either order, and the periods in which users joined."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import cells
from .errors import DataError
from .numerals import holds_numbers, numbers
from .questions import Answers, Interview

YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)\b"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
NAMED = rf"(?:[a-z]+,? )?(?:\d\d?[- ]{MONTH}[- ]|{MONTH} \d\d?,? )\d\d"
MOST_PERIODS = 30


def holds_dates(column: pd.Series) -> bool:
    if column.dtype.kind in "Mbiuf":
        return column.dtype.kind == "M"
    words = cells.text(cells.sample(column, 300)).str.lower()
    return bool(
        words[~words.isin(cells.MISSING)].str.match(f"(?:{YEAR_FIRST}|{YEAR_LAST}|{NAMED})").mean()
        > 0.5
    )


def dates(column: pd.Series, answers: Answers = None) -> pd.Series:
    if column.dtype.kind == "M":
        return column
    codes, distinct = pd.factorize(cells.text(column))
    typed = pd.Series(distinct)
    blank = typed.str.lower().isin(cells.MISSING)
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
    year_first = typed.str.match(YEAR_FIRST)
    with warnings.catch_warnings(action="ignore"):
        for chosen, order in ((year_first, False), (~year_first & ~blank, day_first)):
            for style in (None, "mixed"):  # One format for all is far quicker, and usually enough.
                left = chosen & parsed.isna()
                parsed[left] = pd.to_datetime(
                    typed[left], errors="coerce", dayfirst=order, utc=True, format=style
                ).dt.as_unit("us")
    if (wrong := (parsed.isna() & ~blank).to_numpy()).any():
        raise DataError(f"{cells.locate(column, int(wrong[codes].argmax()))}, which is not a date.")
    return pd.Series(parsed.dt.tz_localize(None).to_numpy()[codes], column.index, name=column.name)


def moments_in_time(column: pd.Series, answers: Answers = None) -> NDArray[np.float64]:
    """Numbers that put the rows in order: days for dates, and first appearance for labels."""
    if holds_dates(column):
        days = dates(column, answers).dt.tz_localize(None)
        return ((days - days.min().normalize()) / pd.Timedelta(days=1)).to_numpy()
    if holds_numbers(column):
        return numbers(column, answers)
    codes = cells.labels(column).codes
    return np.where(codes < 0, np.nan, codes)


def periods(times: NDArray[np.float64]) -> NDArray[np.intp]:
    """Number whole days in order, joining neighbours if there are very many. A blank is -1."""
    codes, days = pd.factorize(np.floor(times), sort=True)
    return np.where(codes < 0, -1, codes * min(len(days), MOST_PERIODS) // max(len(days), 1))
