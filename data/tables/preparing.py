"""A table and its columns' roles in; arrays and an account of the rows out."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from .. import cells
from ..dates import first_and_last
from ..questions import Answers, Interview
from .profile import Profile
from .roles import Roles
from .row_meaning import meaning_of_a_row
from .rows import Rows
from .segments import Segmentation, segments
from .stacked import keep_one_part
from .summary_rows import drop_stray_totals
from .timing import likely_dates
from .totals import read_counted, read_totals
from .units import read_units

NO_DATE = ""


@dataclass(frozen=True)
class Prepared:
    """`arrays` are the arguments of `stats.Sample`. `left_out` counts rows by their reason.

    `roles` are those that were used, with any id or date that an answer added. `dates` has
    the first and the last day of joining, if the table has dates.
    """

    arrays: dict[str, Any]
    rows_in: int
    left_out: dict[str, int]
    assumed: str
    notes: tuple[str, ...]
    roles: Roles
    dates: tuple[date, date] | None
    _rows: Rows = field(repr=False, compare=False)

    def segments(self, column: str) -> Segmentation:
        """Each unit's category, quartile or week of joining."""
        return segments(self._rows, column)

    def arm_name(self, label: object) -> str:
        """An arm's name among `arms`, from its label as the table holds it: 0, False or "control"."""
        arms = self.arrays["arms"]
        found = cells.Labels(np.arange(len(arms)), arms, []).rows_of(str(label))
        return arms[found.argmax()] if found.any() else str(label)

    @property
    def account(self) -> str:
        used = self.rows_in - sum(self.left_out.values())
        reasons = "; ".join(f"{rows:,} {reason}" for reason, rows in self.left_out.items())
        return f"{self.rows_in:,} rows came in, and {used:,} were used." + (
            f" Left out: {reasons}." if reasons else ""
        )


def prepare(table: pd.DataFrame | Profile, roles: Roles, answers: Answers = None) -> Prepared:
    r"""Reduce a table to one entry for each randomised unit, or for each row of totals.

    Where the table leaves something open, this raises `Unanswered` with the question.

    Args:
        table: Any DataFrame, or its `Profile`, which makes a second call faster.
        roles: What its columns are for.
        answers: Replies to the questions that `Unanswered` raises, by their key.

    Example:
        >>> from abplayground import data
        >>> table = data.read_table(b"user_id,arm,orders\n1,A,0\n2,A,3\n3,B,1\n4,B,2\n", "test.csv")
        >>> data.prepare(table, data.Roles("arm", ("orders",), unit="user_id")).account
        '4 rows came in, and 4 were used.'
    """
    profile, interview = Profile.of(table), Interview.of(answers)
    roles.check(profile.table)
    rows = Rows(profile, _with_any_date(profile, roles, interview), interview)
    drop_stray_totals(rows)
    rows.check_number_of_arms()
    meaning = meaning_of_a_row(rows)
    if meaning == "users":
        keep_one_part(rows)
        arrays, assumed = read_units(rows)
    elif meaning == "counted":
        arrays, assumed = read_counted(rows)
    else:
        arrays, assumed = read_totals(rows, running=meaning == "running")
    notes = (*profile.table.attrs.get("notes", ()), *rows.notes)
    arrays = {"arms": rows.arms.names, **arrays}
    dates = _dates(rows)
    return Prepared(arrays, len(profile), rows.left_out, assumed, notes, rows.roles, dates, rows)


def _dates(rows: Rows) -> tuple[date, date] | None:
    joined = rows.roles.joined
    times = rows.times() if rows.span is None else rows.span
    if times is None or rows.profile.kind(str(joined)) != "date":
        return None
    if rows.joined_at is not None:  # Without events from before the test.
        times = times[times >= np.fmin.reduce(rows.joined_at)]
    return first_and_last(times) if np.isfinite(times).any() else None


def _with_any_date(profile: Profile, roles: Roles, interview: Interview) -> Roles:
    """Dates that nothing uses are used, because a split that changed makes a false effect."""
    if roles.joined or not roles.arm:
        return roles
    dates = likely_dates(profile, {roles.arm, roles.unit, *roles.outcomes})
    if not dates:
        return roles
    options = {name: name for name in dates} | {NO_DATE: "None of them"}
    question = "Which column says when a user joined the test?"
    return replace(roles, joined=interview.ask("joined", question, options, dates[0]) or None)
