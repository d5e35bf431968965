"""A table of past tests, one row a test."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import cells
from ..numerals import Floats, numbers
from ..questions import Answers, Interview

SUMMARY = rf"{cells.TOTAL}|average|avg|mean|median"
UNITS = {"percent": "2.5 for 2.5%", "share": "0.025 for 2.5%"}


def read_past_tests(table: pd.DataFrame, columns: Sequence[str], answers: Answers = None) -> Floats:
    """An array for each of these columns of lifts, as shares.

    A row with a blank is left out, and so is one that sums up the others.
    """
    interview = Interview.of(answers)
    is_summary = table.apply(lambda column: cells.text(column).str.fullmatch(SUMMARY, case=False))
    # A label that many rows have is no summary's. It may name the kind of metric.
    tests = table[~is_summary.loc[:, is_summary.sum() <= 3].any(axis=1)]
    values = np.array([_shares(tests[name], interview) for name in columns])
    return values[:, np.isfinite(values).all(axis=0)]


def _shares(column: pd.Series, interview: Interview) -> Floats:
    values = numbers(column, interview)
    if cells.text(column).str.contains("%").any():
        return values
    unit = interview.ask("unit", "How does the file write a percentage?", UNITS)
    return values / 100 if unit == "percent" else values
