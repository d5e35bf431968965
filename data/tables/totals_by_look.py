"""A table of running totals, one row a look."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from .. import cells
from ..dates import first_and_last, holds_dates, moments_in_time, with_first_day
from ..errors import DataError
from ..numerals import Floats, holds_numbers, numbers
from ..questions import Answers, Interview
from .names import USERS, named, words
from .profile import Profile
from .summary_rows import sum_rows
from .timing import likely_dates

STEPS = {"day": 1, "day number": 1, "week": 7, "week number": 7}
SIDES = (r"c|a|control|ctrl", r"t|b|treatment|test|variant")


@dataclass(frozen=True)
class LookColumns:
    """Each pair names the control's column, then the treatment's.

    `values` are conversions, or means if there are `variances`. `series` has the value that some
    columns must hold, where a table has several tests. Without a `time`, the rows are in order.

    With a row for each time and arm, `arms` has the arm column, the control and the treatment, and
    each pair names one column twice. `as_sd` says that the `variances` hold SDs.
    """

    users: tuple[str, str]
    values: tuple[str, str]
    variances: tuple[str, str] | None = None
    time: str | None = None
    series: Mapping[str, str] = field(default_factory=dict)
    arms: tuple[str, str, str] | None = None
    as_sd: bool = False


@dataclass(frozen=True)
class Looks:
    """Each array has a row for each arm, and a column a look.

    `times` puts the looks in order, and counts days if they are `dated`. `days_in_a_step` is 1 or 7
    if they are the numbers of the test's days or weeks.
    """

    users: Floats
    values: Floats
    variances: Floats | None
    notes: tuple[str, ...]
    times: Floats
    dated: bool
    days_in_a_step: int = 0

    @property
    def likely_last_day(self) -> float | None:
        is_known = (self.dated and len(self.times) > 1) or self._counts_from_the_start
        return float(self._since_start[-1]) if is_known else None

    @property
    def dates(self) -> tuple[date, date] | None:
        """The first and the last day that the totals seem to cover."""
        return (
            first_and_last(with_first_day(self.times))
            if self.dated and self.likely_last_day
            else None
        )

    def at(self, looks: list[int]) -> Looks:
        """Only these looks."""
        spread = None if self.variances is None else self.variances[:, looks]
        users, values = self.users[:, looks], self.values[:, looks]
        return replace(self, users=users, values=values, variances=spread, times=self.times[looks])

    def days(self, last_day: float) -> list[float]:
        """The day of the test at each look, given that of the last."""
        if not self.dated:
            return (last_day * self._since_start / self._since_start[-1]).tolist()
        if last_day <= (span := self.times[-1] - self.times[0]):
            raise DataError(f"The dates span {span:g} days, so the last is after day {last_day:g}.")
        return (last_day - (self.times[-1] - self.times)).tolist()

    @property
    def _since_start(self) -> Floats:
        if self._counts_from_the_start:
            return (self.times + (self.times[0] == 0)) * self.days_in_a_step
        return self.times - with_first_day(self.times)[0] + 1

    @property
    def _counts_from_the_start(self) -> bool:
        """Weeks 10, 11 and 12 would be the year's, and not the test's."""
        return bool(
            self.days_in_a_step and self.times[0] >= 0 and with_first_day(self.times)[0] <= 1
        )


def suggest_pairs(
    table: pd.DataFrame, *, row_an_arm: bool = False
) -> dict[str, tuple[str | None, ...]]:
    """For users, conversions, means and spreads: the likely column of each arm."""
    kinds = {
        "users": USERS,
        "conversions": "conversions?|converted|orders|purchases|successes",
        "means": "mean|average|avg",
        "variances": "variance|var",
        "SDs": "sd|std|stdev|stddev|deviation",
    }
    pairs: dict[str, tuple[str | None, ...]] = {}
    for kind, pattern in kinds.items():
        names = named(table.columns, pattern)
        if row_an_arm:
            pairs[kind] = (next(iter(names), None),) * 2
            continue
        control = next(iter(named(names, SIDES[0])), None)
        pairs[kind] = (
            control,
            next((name for name in named(names, SIDES[1]) if name != control), None),
        )
    return pairs


def suggest_time(table: pd.DataFrame) -> str | None:
    dated = likely_dates(Profile(table), set())
    return next(iter(dated or named(table.columns, "time|date|day|week|look")), None)


def suggest_series(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if words(name).endswith(" id")]


def rows_of(table: pd.DataFrame, series: Mapping[str, str]) -> pd.DataFrame:
    for column, value in series.items():
        table = table[cells.labels(table[column]).rows_of(value)]
    return table


def read_looks(table: pd.DataFrame, columns: LookColumns, answers: Answers = None) -> Looks:
    r"""Running totals as the arrays that `stats.follow_totals` takes.

    Args:
        table: One row a look.
        columns: What its columns hold.
        answers: Replies to the questions that `Unanswered` raises, by their key.

    Example:
        >>> from abplayground import data
        >>> table = data.read_table(b"na,nb,ya,yb\n50,50,5,6\n90,90,9,14\n", "looks.csv")
        >>> data.read_looks(table, data.LookColumns(("na", "nb"), ("ya", "yb"))).values[1]
        array([ 6., 14.])
    """
    interview, table = Interview.of(answers), rows_of(table, columns.series)
    if columns.arms:
        table, columns = _side_by_side(table, columns, *columns.arms)
    names = [*columns.users, *columns.values, *(columns.variances or ())]
    if len(set(names)) < len(names):
        raise DataError("Choose a different column for each arm's users and values.")
    counts = columns.variances is None
    sums = sum_rows(
        Profile(table), names, np.zeros(len(table), np.intp), interview, running=not counts
    )
    table = table[~sums]
    notes = [f"{sums.sum()} row(s) of totals were left out."] * bool(sums.any())
    times = np.arange(len(table), dtype=float)
    if columns.time:
        times = moments_in_time(table[columns.time], interview)
        if len(np.unique(times)) < len(times):
            raise _several_tests(columns.time)
        table, times = table.iloc[times.argsort()], np.sort(times)
    numbered = np.array([numbers(table[name], interview) for name in names])
    whole = ~np.isnan(numbered).any(axis=0) & ~np.isnan(times)
    if not whole.any():
        raise DataError(
            "No row has all of these numbers. A mean cannot be tested without its variance."
        )
    notes += [f"{(~whole).sum():,} row(s) with a blank were skipped."] if not whole.all() else []
    users, values, variances = np.split(numbered[:, whole], [2, 4])
    variances = variances**2 if columns.as_sd else variances
    if _are_daily(np.vstack([users, values]) if counts else users, interview):
        if not counts:
            raise DataError(
                "Daily means cannot be added up here. Export running means and variances."
            )
        users, values = users.cumsum(axis=1), values.cumsum(axis=1)
        notes.append(
            "The daily counts were added up, which needs each user counted on one day only."
        )
    dated = bool(columns.time) and holds_dates(table[columns.time])
    is_numbered = columns.time and not dated and holds_numbers(table[columns.time])
    step = STEPS.get(words(columns.time or ""), 0) if is_numbered else 0
    spread = None if counts else variances
    return Looks(users, values, spread, tuple(notes), times[whole], dated, step)


def _side_by_side(
    table: pd.DataFrame, columns: LookColumns, arm: str, *labels: str
) -> tuple[pd.DataFrame, LookColumns]:
    """From a row for each time and arm to a row for each time."""
    time = columns.time
    if time is None:
        raise DataError("With a row for each arm, choose the column that holds the look's time.")
    used = [pair[0] for pair in (columns.users, columns.values, columns.variances) if pair]
    if len({arm, time, *used}) < len(used) + 2:
        raise DataError(
            "Choose a different column for the arm, the time, the users and the values."
        )
    control, treatment = (
        rows_of(table, {arm: label})[[time, *used]].rename(
            columns={name: f"{name} in {label}" for name in used}
        )
        for label in labels
    )
    if control[time].duplicated().any() or treatment[time].duplicated().any():
        raise _several_tests(time)
    users, values, *spread = ((f"{name} in {labels[0]}", f"{name} in {labels[1]}") for name in used)
    wide = control.join(treatment.set_index(time), on=time)
    wide.attrs = table.attrs
    return wide, replace(columns, users=users, values=values, variances=next(iter(spread), None))


def _several_tests(time: str) -> DataError:
    return DataError(
        f"“{time}” repeats, so these rows hold several tests. Choose the columns that tell them "
        "apart."
    )


def _are_daily(counts: Floats, interview: Interview) -> bool:
    """Daily counts of growing traffic also rise, so the question stays in view even if none falls."""
    options = {
        "running": "Running totals: each row includes the earlier ones",
        "daily": "Daily counts of new users: add them up",
    }
    falls = np.argwhere(np.diff(counts) < 0)
    if not len(falls):
        return interview.ask("daily", "What does each row count?", options, "running") == "daily"
    column, look = falls[0]
    before, after = counts[column, look : look + 2]
    question = (
        f"A running total cannot fall, but one goes from {before:,.0f} to {after:,.0f}. Are these "
        "daily counts?"
    )
    return interview.ask("daily", question, options) == "daily"
