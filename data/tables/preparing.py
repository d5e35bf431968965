"""A table and its columns' roles in; arrays and an account of the rows out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from .. import cells
from ..dates import first_and_last
from ..errors import DataError
from ..questions import Answers, Interview
from . import arms, entering, exposure, second_table, time_blocks
from .model import Units
from .profile import Profile
from .roles import Roles
from .row_meaning import meaning_of_a_row
from .rows import Rows
from .segments import Segmentation, segments
from .stacked import keep_one_part
from .summary_rows import drop_stray_totals
from .totals import read_counted, read_totals
from .units import Measurement, read_blocks, read_units
from .window import ask_window


@dataclass(frozen=True)
class Prepared:
    """`arrays` are the arguments of `stats.Sample`. `left_out` counts rows by their reason.

    `roles` are those that were used, with any id or date that an answer added. `dates` has the
    first and the last day that the data cover, and `window` the days in which an event counted.
    """

    arrays: dict[str, Any]
    rows_in: int
    left_out: dict[str, int]
    assumed: str
    notes: tuple[str, ...]
    roles: Roles
    dates: tuple[date, date] | None
    window: float
    _units: Units | None = field(repr=False, compare=False)

    def segments(self, column: str) -> Segmentation:
        """Return each unit's category, quartile or week of entering."""
        return segments(self._units, column)

    def arm_name(self, label: object) -> str:
        """Return an arm's name among `arms`, from its label in the table: 0, False or "control"."""
        return cells.Labels(np.empty(0, np.intp), self.arrays["arms"], []).name_of(label)

    @property
    def account(self) -> str:
        used = self.rows_in - sum(self.left_out.values())
        reasons = "; ".join(f"{rows:,} {reason}" for reason, rows in self.left_out.items())
        return f"{self.rows_in:,} rows came in, and {used:,} were used." + (
            f" Left out: {reasons}." if reasons else ""
        )


def prepare(
    table: pd.DataFrame | Profile,
    roles: Roles,
    answers: Answers = None,
    *,
    events: pd.DataFrame | Profile | None = None,
    window: float | None = None,
    users: Mapping[Any, float] | None = None,
) -> Prepared:
    r"""Reduce a table to one entry for each randomised unit, or for each row of totals.

    Where the table leaves something open, this raises `Unanswered` with the question.

    Args:
        table: Any DataFrame, or its `Profile`, which makes a second call faster.
        roles: What its columns are for.
        answers: Replies to the questions that `Unanswered` raises, by their key.
        events: A second table, of what happened, which shares the first one's id.
        window: The days after entering in which an event counts, or `math.inf` for all of them.
        users: Each arm's size, where the table leaves out the users who did nothing.

    Example:
        >>> from abplayground import data
        >>> table = data.read_table(b"user_id,arm,orders\n1,A,0\n2,A,3\n3,B,1\n4,B,2\n", "test.csv")
        >>> data.prepare(table, data.Roles("arm", ("orders",), unit="user_id")).account
        '4 rows came in, and 4 were used.'
    """
    profile, interview = Profile.of(table), Interview.of(answers)
    if not roles.metrics:
        raise DataError("Choose at least one metric.")
    if events is not None and users is not None:
        raise DataError("Give `events` or `users`, and not both: each says who was in the test.")
    own_roles, second = roles, None
    if events is None:
        roles.check(profile.table)
    else:
        own_roles, second = second_table.share_out(profile, Profile.of(events), roles, interview)
    rows = Rows(profile, own_roles, interview)
    drop_stray_totals(rows)
    rows.check_number_of_arms()
    found = _read(rows, second, roles, window, users)

    tables = [rows] if second is None else [rows, second]
    notes = [note for each in tables for note in each.profile.table.attrs.get("notes", ())]
    has_dates = found.times is not None and np.isfinite(found.times).any()
    return Prepared(
        arrays={"arms": rows.arms.names, **found.arrays},
        rows_in=sum(each.rows_in for each in tables),
        left_out=dict(sum((Counter(each.left_out) for each in tables), Counter())),
        assumed=found.assumed,
        notes=(*notes, *(note for each in tables for note in each.notes)),
        roles=replace(rows.roles, metrics=roles.metrics, keep=roles.keep),
        dates=first_and_last(found.times) if found.times is not None and has_dates else None,
        window=found.window,
        _units=found.units,
    )


def _read(
    rows: Rows,
    second: Rows | None,
    roles: Roles,
    window: float | None,
    users: Mapping[Any, float] | None,
) -> Measurement:
    """Read the rows as users or events, unless they are totals, or the arms took turns in time."""
    meaning, blocks = "users" if second is not None else meaning_of_a_row(rows), None
    if meaning == "users":
        keep_one_part(rows)
        arms.leave_out_other_treatments(rows)
        arms.settle_labels(rows)
        if (blocks := time_blocks.blocks(rows)) is None:
            return read_units(rows, second, roles.metrics, window, users)
    _answer_for_pooled_rows(rows, window, needs_users=second is not None or users is not None)
    if blocks:
        found = read_blocks(rows, *blocks)
    elif meaning == "counted":
        found = read_counted(rows)
    else:
        found = read_totals(rows, running=meaning == "running")
    is_dated = rows.roles.joined and rows.profile.kind(rows.roles.joined) == "date"
    return found if is_dated else replace(found, times=None)


def _answer_for_pooled_rows(rows: Rows, window: float | None, *, needs_users: bool) -> None:
    """Answer the three questions for totals and blocks of time, which leave little to choose."""
    obstacle = "Totals and blocks of time do not follow each user."
    if needs_users:
        raise DataError(f"{obstacle} So they take neither a second table nor the arms' sizes.")
    everyone = {exposure.EVERY_ID: "Everyone counted here"}
    rows.interview.ask(exposure.KEY, exposure.QUESTION, everyone, exposure.EVERY_ID)
    entering.settle_for_pooled_rows(rows)
    ask_window(rows.interview, window, obstacle)
