"""A table of past tests, one row a test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import cells
from ..errors import DataError
from ..numerals import PERCENT_OR_SHARE, Floats, numbers
from ..questions import Answers, Interview
from .names import named

SUMMARY = rf"{cells.TOTAL}|average|avg|mean|median"
LIFT, LOW, HIGH = r"lift|uplift|effect", r"low|lower|lo|lb", r"high|upper|hi|ub"
STANDARD_ERROR = r"se|stderr|sem|(std|standard) err(or)?"
NOISE = rf"{STANDARD_ERROR}|error|margin|moe"
# How many standard errors an interval reaches each way, by its level in percent.
REACH = {"95": 1.96, "90": 1.645, "99": 2.576, "80": 1.282}


class PastColumns(NamedTuple):
    """The columns of a lift, and of either its noise or the two ends of its interval."""

    lift: str | None
    noise: str | None = None
    low: str | None = None
    high: str | None = None


class PastTests(NamedTuple):
    """The lifts and their standard errors, as shares. `left_out` names the rows that lack a figure."""

    lifts: Floats
    se: Floats
    left_out: list[str]


def suggest_columns(columns: Sequence[str]) -> PastColumns:
    """Return the likely columns. The lift's is found last, since the others may mention it too."""
    unused, found = list(columns), {}
    for role, hint in {"low": LOW, "high": HIGH, "noise": NOISE, "lift": LIFT}.items():
        found[role] = next(iter(named(unused, hint)), None)
        unused = [name for name in unused if name != found[role]]
    return PastColumns(**found)


def read_past_tests(
    table: pd.DataFrame, columns: PastColumns, answers: Answers = None
) -> PastTests:
    """Return each test's lift and standard error. A row that sums up the others is no test."""
    interview = Interview.of(answers)
    names = [columns.lift, *([columns.noise] if columns.noise else [columns.low, columns.high])]
    if None in names:
        raise DataError("Choose the lift, and its standard error or both ends of its interval.")
    if len(set(names)) < len(names):
        raise DataError("A column can have only one role. Choose another column for each.")
    is_summary = table.apply(lambda column: cells.text(column).str.fullmatch(SUMMARY, case=False))
    # A label that many rows have is no summary's. It may name the kind of metric.
    tests = table[~is_summary.loc[:, is_summary.sum() <= 3].any(axis=1)]
    lifts, *spread = (_shares(tests[name], interview) for name in names)
    if columns.noise:
        se = spread[0] / _in_standard_errors(columns.noise, interview)
    else:
        low, high = spread
        if (outside := (lifts < low) | (lifts > high)).any():
            cell = cells.locate(tests[columns.lift], int(outside.argmax()))
            raise DataError(f"{cell}, which is outside its own interval. Check the columns.")
        se = (high - low) / 2 / _interval_in_standard_errors(str(columns.low), interview)
    is_whole = np.isfinite(lifts + se)
    left_out = [_name_row(tests, int(at), names) for at in np.flatnonzero(~is_whole)]
    return PastTests(lifts[is_whole], se[is_whole], left_out)


def _shares(column: pd.Series, interview: Interview) -> Floats:
    """Return a column of percentages as shares. A number with no percent sign gets a question."""
    typed = cells.text(column)
    has_sign = typed.str.contains("[%％]").to_numpy()
    values = numbers(typed.str.replace("[%％]|^(±|\\+/?-)", "", regex=True), interview)
    if (is_bare := ~has_sign & (np.abs(values) > 0)).any():
        question = f"{cells.locate(column, int(is_bare.argmax()))}, with no percent sign."
        question += " How does the file write such a percentage?"
        has_sign = has_sign | (interview.ask("unit", question, PERCENT_OR_SHARE) == "percent")
    return np.where(has_sign, values / 100, values)


def _in_standard_errors(column: str, interview: Interview) -> float:
    """Ask what a column of noise holds. Its name fills in the answer only if it leaves no doubt."""
    options = {"se": "A standard error"}
    options |= {level: f"A margin of error: the ± of the {level}% interval" for level in REACH}
    likely = "se" if named([column], STANDARD_ERROR) else None
    kind = interview.ask(f"noise:{column}", f"What does “{column}” hold?", options, likely)
    return REACH.get(kind, 1.0)


def _interval_in_standard_errors(low_end: str, interview: Interview) -> float:
    """Ask for the interval's level. It starts at 95%, unless the column's name gives another."""
    options = {level: f"{level}%" for level in REACH}
    likely = next((level for level in REACH if level in low_end), "95")
    return REACH[interview.ask(f"level:{low_end}", "Which interval is it?", options, likely)]


def _name_row(tests: pd.DataFrame, position: int, figures: Sequence[str | None]) -> str:
    """Return a row's place in the file, with its first cell unless that is one of its figures."""
    label = "" if tests.columns[0] in figures else str(tests.iloc[position, 0]).strip()[:40]
    place = cells.row_in_words(tests.index, position)
    return f"{label} ({place})" if label else place
