"""The third question: what counts? An event does from its unit's entry, until the window ends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..dates import LONGEST_PAUSE, as_date, without_strays
from ..errors import DataError
from ..numerals import Floats, typed_number
from ..questions import Interview
from . import precision
from .grouping import Flags, Rule
from .model import Events, Units
from .roles import Metric
from .rows import Rows

KEY, QUESTION = "window", "Within how many days of entering does an event count?"
ALL_EVENTS = "all"
USUAL_DAYS = (1, 2, 3, 4, 5, 6, 7, 14, 21, 28, 30)


def in_words(days: float) -> str:
    return "Any time after" if math.isinf(days) else f"{days:g} day{'' if days == 1 else 's'}"


def options_with(typed: str | None) -> dict[str, str]:
    """Return the usual windows by their answers, and any other that the user has typed."""
    options = {ALL_EVENTS: in_words(math.inf)} | {str(days): in_words(days) for days in USUAL_DAYS}
    return options if not typed or typed in options else options | {typed: typed}


@dataclass(frozen=True)
class Placed:
    """Masks of a metric's rows: those that count, and those from before their unit entered."""

    counts: Flags | bool = True
    earlier: Flags | None = None


def ask_window(interview: Interview, given: float | None, obstacle: str | None) -> float:
    """Return the window in days. If an `obstacle` says why there can be none, all events count."""
    if given is None:
        options = options_with(interview.answer(KEY))
        answer = interview.ask(KEY, QUESTION, options, ALL_EVENTS if obstacle else None)
        number = answer.strip().removesuffix("days")
        given = math.inf if answer == ALL_EVENTS else typed_number(number, whole=False)
    if not isinstance(given, int | float | np.number) or not given >= 0:
        raise DataError(f"A window is a number of days, from 0 up, and not {given!r}.")
    if obstacle and math.isfinite(given):
        raise DataError(f"A window of {in_words(given)} cannot be used. {obstacle}")
    return float(given)


def time_column(table: Rows, metric: Metric) -> str | None:
    """Return the column that times a metric. A date that is counted when filled in times itself."""
    times_itself = metric.filled and table.profile.kind(metric.column) == "date"
    return metric.column if times_itself else table.event_time


def check_comparable(units: Units, table: Rows, column: str) -> None:
    """Refuse to compare a date with a day's number, or anything with a label."""
    entry = str(units.table.roles.joined)
    kinds = units.table.profile.kind(entry), table.profile.kind(column)
    if kinds == ("number", "number"):
        units.table.note(f"The numbers in “{column}” are taken as days.")
    elif kinds != ("date", "date"):
        raise DataError(
            f"The times in “{column}” cannot be compared with those of entering, in “{entry}”. "
            "Both must be dates, or both numbers of days."
        )


def only_ended_windows(units: Units, days: float, timed: Sequence[Floats], tick: float) -> Units:
    """Return the units whose window has ended. Among the others, converting sooner would look like more.

    `timed` has the times of all the events, and `tick` the coarsest tick of those that count.
    """
    if units.entered is None or math.isinf(days):
        return units
    end = _end_of_the_data(units.table, units.entered, np.concatenate(timed))
    ticks = np.maximum(precision.entry_ticks(units.entered), tick)
    is_open = precision.days_between(units.entered, end, ticks) < days
    until = f"The data end on {_day(units.table, end)}"
    if is_open.all():
        raise DataError(
            f"{until}, so no user has had {in_words(days)} yet. Choose a shorter window, or wait."
        )
    if is_open.any():
        units.table.note(
            f"{until}, so {is_open.sum():,} users have not had {in_words(days)} yet, and are left out."
        )
    return units.leave_out(is_open, "of users whose window has not ended")


def _end_of_the_data(table: Rows, entered: Floats, times: Floats) -> float:
    """Return the last time in the data, unless the events stop well before it."""
    last = float(np.fmax.reduce(times, initial=float(np.fmax.reduce(entered))))
    usual = float(without_strays(times).max()) if np.isfinite(times).any() else last
    if np.floor(last) - np.floor(usual) <= LONGEST_PAUSE:
        return last
    ends = {_day(table, end): end for end in (usual, last)}
    question = "Nearly all the events end on {}, but the last date is {}. When do the data end?"
    return ends[table.interview.ask("last day", question.format(*ends), {day: day for day in ends})]


def _day(table: Rows, time: float) -> str:
    is_date = table.profile.kind(str(table.roles.joined)) == "date"
    return str(as_date(time)) if is_date else f"day {time:g}"


def place(
    units: Units, events: Events, metric: Metric, columns: Sequence[Floats], rule: Rule, days: float
) -> Placed:
    """Compare the time of each of a metric's events with its unit's time of entering."""
    table, column = events.table, time_column(events.table, metric)
    if units.entered is None or column is None:
        if math.isfinite(days):
            table.note(f"“{metric.name}” has no times, so the window does not cut it.")
        return Placed()
    # A zero adds nothing to a sum, so most rows of a log need no comparing.
    matter = np.any([~np.isnan(each) & ((each != 0) | (rule == "mean")) for each in columns], 0)
    rows = np.flatnonzero(matter & (events.groups.of_row >= 0))
    unit, times = events.groups.of_row[rows], table.times(column)[rows]
    untimed = np.isnan(times)
    treatment = _ask_about_untimed(table, metric, column, untimed) if untimed.any() else "count"
    if treatment == "all":
        return Placed()
    tick = np.maximum(precision.ticks(times), precision.entry_ticks(units.entered)[unit])
    elapsed = precision.days_between(units.entered[unit], times, tick)
    is_earlier, is_late = elapsed < 0, elapsed > days
    if is_earlier.any():
        table.note(
            f"{is_earlier.sum():,} events of “{metric.name}” came before their user entered."
        )
    if is_late.any():
        table.note(f"{is_late.sum():,} events of “{metric.name}” came after {in_words(days)}.")
    counts, earlier = np.ones(len(matter), bool), np.zeros(len(matter), bool)
    counts[rows[is_earlier | is_late | (untimed & (treatment == "out"))]] = False
    earlier[rows[is_earlier]] = True
    return Placed(counts, earlier if is_earlier.any() else None)


def _ask_about_untimed(table: Rows, metric: Metric, column: str, untimed: Flags) -> str:
    question = (
        f"{untimed.sum():,} values of “{metric.name}” have no time in “{column}”. What counts?"
    )
    options = {
        "out": "Only those with a time",
        "count": "Those count too",
        "all": "All its values: that column is not this metric's time",
    }
    return table.interview.ask(f"untimed:{metric.name}", question, options)
