"""Rows that each count many users: a day's, a segment's, or everyone's so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells
from ..dates import moments_in_time, periods
from ..errors import DataError
from ..numerals import Floats, holds_numbers, numbers
from ..questions import Interview
from .roles import Roles
from .rows import ADDS_UP, Rows, says_total
from .suggesting import USERS, named
from .units import row_values

# Daily counts that rise this many times running are probably running totals.
SUSPICIOUS_RISES = 5


def read_totals(
    rows: Rows, roles: Roles, interview: Interview, *, running: bool
) -> tuple[dict[str, Any], list[str]]:
    """The arrays, and what was assumed and decided."""
    column = _users_column(rows.table, roles, interview)
    if roles.covariates or any(
        each.equals is not None or each.per not in (None, column) for each in roles.metrics
    ):
        raise DataError(
            "Totals cannot give CUPED, a ratio or a text metric. Those need a row for each user."
        )
    counted = [column, roles.metrics[0].column]
    rows.drop(sum_rows(rows.table, counted, rows.arms.codes, interview, running=running), ADDS_UP)
    users = numbers(rows.table[column], interview)
    _check_counts(rows.table[column], users, np.inf)
    times = moments_in_time(rows.table[roles.joined], interview) if roles.joined else None
    latest = _latest_if_running(users, rows.arms.codes, times, interview, running=running)
    if latest is not None:
        rows.drop(~latest, "that a later running total includes")
        users, times = users[latest], None

    metrics = {}
    notes = [
        f"Each row is taken as the totals of its {column}, each counted once and converting at "
        "most once."
    ]
    for metric in roles.metrics:
        (counts,), blanks = row_values(rows.table, replace(metric, per=None), rows.arms, interview)
        _check_counts(rows.table[metric.column], np.nan_to_num(counts), users)
        metrics[metric.name] = counts
        notes += blanks
    joined = None if times is None else periods(times)
    return {"arm": rows.arms.codes, "metrics": metrics, "users": users, "joined": joined}, notes


def sum_rows(
    table: pd.DataFrame,
    counts: Sequence[str],
    arm: NDArray[np.intp],
    interview: Interview,
    *,
    running: bool = False,
) -> NDArray[np.bool_]:
    """Rows that repeat the others: those that say Total, and any that equal the rest of their arm."""
    marked = np.zeros(len(table), bool)
    for _, column in table.items():
        said = says_total(column)
        marked |= said & ~said.all()
    values = pd.DataFrame({name: numbers(table[name], interview) for name in counts})[~marked]
    by_arm = values.groupby(arm[~marked])
    equal = (2 * values == by_arm.transform("sum")).all(axis=1) & (by_arm.transform("size") > 2)
    # The third of three even running totals is also the sum of the other two.
    if (
        equal.any()
        and not running
        and (len(values) > 3 * by_arm.ngroups or not values.iloc[:, 0].is_monotonic_increasing)
    ):
        where = cells.locate(table[counts[0]], equal.idxmax())
        options = {"total": "A total: leave it out", "own": "Users of its own"}
        if (
            interview.ask("sum", f"{where}, the sum of the other rows. What is that row?", options)
            == "total"
        ):
            marked[equal.index[equal]] = True
    return marked


def _users_column(table: pd.DataFrame, roles: Roles, interview: Interview) -> str:
    taken = {roles.arm, roles.joined, *(metric.column for metric in roles.metrics)}
    options = [name for name in table.columns if name not in taken and holds_numbers(table[name])]
    if not options:
        raise DataError(
            "Totals need a column that counts each row's users, and this table has none."
        )
    likely = named(options, USERS)
    question = "Which column counts each row's users? Each user must be counted in one row only."
    return interview.ask(
        "users", question, {name: name for name in options}, likely[0] if len(likely) == 1 else None
    )


def _latest_if_running(
    users: Floats,
    arm: NDArray[np.intp],
    times: Floats | None,
    interview: Interview,
    *,
    running: bool,
) -> NDArray[np.bool_] | None:
    """Each arm's last row, if the rows are running totals."""
    order = pd.DataFrame(
        {"arm": arm, "time": np.arange(len(arm)) if times is None else times, "users": users}
    )
    order = order.sort_values("time", kind="stable")
    steps = order.groupby("arm").users.diff().dropna()
    one_series = (steps >= 0).all() and not order.duplicated(["arm", "time"]).any()
    if running and not one_series:
        raise DataError(
            "These are not running totals of one series: an arm's users fall, or it has two rows "
            "for one date. If they are by segment, keep only the last date's rows, and read "
            "those as totals."
        )
    if (
        not running
        and one_series
        and len(steps) >= SUSPICIOUS_RISES * order.arm.nunique()
        and (steps > 0).all()
    ):
        options = {
            "new": "No: each row has new users only",
            "running": "Yes: use each arm's last row",
        }
        running = (
            interview.ask(
                "rising", "The users rise in every row. Are these running totals?", options
            )
            == "running"
        )
    return np.isin(np.arange(len(arm)), order.groupby("arm").tail(1).index) if running else None


def _check_counts(column: pd.Series, counts: Floats, most: Any) -> None:
    wrong = ~((counts >= 0) & (counts <= most) & (counts == np.round(counts)))
    if wrong.any():
        raise DataError(
            f"{cells.locate(column, int(wrong.argmax()))}, which is not a count of that row's "
            "users. Totals can only compare rates: an amount such as revenue needs a row a user, "
            "or a typed mean and SD."
        )
