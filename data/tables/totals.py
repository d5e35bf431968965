"""Rows that each count many users: those with the same values, a day's, or everyone's so far."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells, limits
from ..dates import periods, with_first_day
from ..errors import DataError
from ..numerals import Floats
from ..questions import Interview
from . import arms, ramps, time_blocks
from .grouping import Groups
from .model import Events, Units
from .names import PEOPLE, named
from .profile import first_rows
from .rows import Rows
from .stacked import keep_one_part
from .summary_rows import ADDS_UP, sum_rows
from .units import Measurement, measure_each_row
from .values import cell_values, with_blanks_settled

# Daily counts that rise this many times running are probably running totals.
SUSPICIOUS_RISES = 5


def read_counted(rows: Rows) -> Measurement:
    """Read a frequency table. Rates stay as totals, which take any size. Other rows are repeated."""
    column = _users_column(rows)
    _settle_rows(rows, column)
    (units, arrays), users = measure_each_row(rows), rows.numbers(column)
    if (times := _times(rows)) is not None:
        arrays["joined"] = periods(times)
    checked = {"uneven_splits": ramps.uneven_splits(units, users)}
    metrics = arrays["metrics"]
    assumed = f"Each row is taken as that many users as its {column}, who all have its values."
    are_rates = all(y.ndim == 1 and np.isin(y, (0, 1)).all() for y in metrics.values())
    if are_rates and not arrays["covariates"]:
        counts = {name: y * users for name, y in metrics.items()}
        return Measurement(
            arrays | checked | {"metrics": counts, "users": users}, assumed, times=times
        )
    limits.check("With a row for each user, this table", rows=int(users.sum()))
    each_user = np.repeat(np.arange(len(users)), users.astype(np.intp))
    for key, part in arrays.items():
        if isinstance(part, dict):
            arrays[key] = {name: values[each_user] for name, values in part.items()}
        else:
            arrays[key] = part[each_user]
    return Measurement(arrays | checked, assumed, times=times)


def read_totals(rows: Rows, *, running: bool) -> Measurement:
    """Read the totals of days or segments, or running totals."""
    rows.roles = replace(rows.roles, unit=None)  # Counts that all differ can look like ids.
    roles, column = rows.roles, _users_column(rows)
    if roles.covariates or any(m.is_count or m.per not in (None, column) for m in roles.metrics):
        raise DataError(
            "Totals cannot give CUPED, a ratio or a text metric. Those need a row for each user."
        )
    counted = [column, roles.metrics[0].column]
    sums = sum_rows(
        rows.profile,
        counted,
        rows.arms.codes,
        rows.interview,
        running=running,
        arm_column=roles.arm,
    )
    rows.drop(sums, ADDS_UP)
    _settle_rows(rows, column)
    users, times = rows.numbers(column), _times(rows)
    latest = _latest_if_running(users, rows.arms.codes, times, rows.interview, running=running)
    span = times
    if latest is not None:
        rows.drop(~latest, "that a later running total includes")
        span = None if times is None else with_first_day(times)
        users, times = users[latest], None
    units, metrics = Units.one_for_each_row(rows), {}
    events = Events(rows, units.groups, is_log=False)
    for metric in roles.metrics:
        counted_alone = replace(metric, per=None)
        (counts,) = with_blanks_settled(units, events, counted_alone, [cell_values(rows, metric)])
        _check_counts(rows.profile.column(metric.column), np.nan_to_num(counts), users)
        metrics[metric.name] = counts
    if times is not None and (found := time_blocks.blocks_of_totals(rows, times)):
        block, assumed = found
        blocks, arm = Groups.of(block), units.arm[first_rows(block)]
        in_block = blocks.reduce(users, "sum")
        rates = {name: blocks.reduce(counts, "sum") / in_block for name, counts in metrics.items()}
        return Measurement({"arm": arm, "metrics": rates, "in_turns": True}, assumed, times=span)
    arrays: dict[str, Any] = {"arm": units.arm, "metrics": metrics, "users": users}
    arrays["joined"] = None if times is None else periods(times)
    arrays["uneven_splits"] = ramps.uneven_splits(units, users)
    assumed = (
        f"Each row is taken as the totals of its {column}, each counted once and converting at "
        "most once."
    )
    return Measurement(arrays, assumed, times=span)


def _times(rows: Rows) -> Floats | None:
    return rows.times(rows.roles.joined) if rows.roles.joined else None


def _settle_rows(rows: Rows, column: str) -> None:
    """Leave only one test's rows that have an arm and a count of users."""
    keep_one_part(rows, column)
    _drop_empty_days(rows, column)
    _check_counts(rows.profile.column(column), rows.numbers(column), np.inf)
    arms.settle_labels(rows, rows.numbers(column))
    rows.drop(arms.fill_blanks(rows), arms.NO_ARM)


def _drop_empty_days(rows: Rows, column: str) -> None:
    """A day that one arm lacks goes from every arm, or they would hold users from different days."""
    empty = np.isnan(rows.numbers(column))
    if empty.any():
        empty &= np.isnan(cell_values(rows, rows.roles.metrics[0]))
    if not empty.any():
        return
    place = str(rows.roles.joined or rows.roles.arm)
    named = ", ".join(cells.text(rows.profile.column(place))[empty].unique()[:5])
    if (times := _times(rows)) is not None:
        empty |= np.isin(times, times[empty])
    rows.drop(empty, f"for {named}, where a row has no numbers")


def _users_column(rows: Rows) -> str:
    roles, profile = rows.roles, rows.profile
    taken = {roles.arm, roles.joined, *(metric.column for metric in roles.metrics)}
    options = [
        name for name in profile.names if name not in taken and profile.kind(name) == "number"
    ]
    if not options:
        raise DataError(
            "Totals need a column that counts each row's users, and this table has none."
        )
    # Views or sessions may be a step of a funnel, so only a word for people fills this in.
    divisor = [name for name in options if name == roles.metrics[0].per]
    likely = divisor or named(options, f"{PEOPLE}|count|n") or options
    question = "Which column counts each row's users? Each user must be counted in one row only."
    usual = likely[0] if len(likely) == 1 else None
    return rows.interview.ask("users", question, {name: name for name in options}, usual)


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
