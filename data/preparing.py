"""A table and its columns' roles in; arrays and an account of the rows out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import cells, limits, row_meaning
from .dates import moments_in_time, periods
from .errors import DataError
from .numerals import numbers
from .questions import Answers, Interview
from .roles import Roles
from .units import Units, covariate_values, identify, metric_values, row_values

TOTAL = ["total", "totals", "grand total", "sum", "overall", "summe", "gesamt", "合计", "总计"]
EVERYONE = "everyone"


@dataclass(frozen=True)
class Prepared:
    """`arrays` are the arguments of `stats.Sample`. `left_out` counts rows by their reason."""

    arrays: dict[str, Any]
    rows_in: int
    left_out: dict[str, int]
    assumed: str
    notes: tuple[str, ...]

    @property
    def account(self) -> str:
        used = self.rows_in - sum(self.left_out.values())
        reasons = "; ".join(f"{rows:,} {reason}" for reason, rows in self.left_out.items())
        return f"{self.rows_in:,} rows came in, and {used:,} were used." + (
            f" Left out: {reasons}." if reasons else ""
        )


class _Rows:
    """The rows still in play, with their arms, and why the others left."""

    def __init__(self, table: pd.DataFrame, arm: str | None, keep: tuple[str, str] | None) -> None:
        self.table, self.left_out = table, dict[str, int]()
        self.arms = cells.Labels(np.zeros(len(table), np.intp), [EVERYONE], [])
        if keep:
            self.drop(
                ~cells.labels(table[keep[0]]).rows_of(keep[1]), f"where {keep[0]} is not {keep[1]}"
            )
        # A spreadsheet's last row may add up the others.
        if len(self.table) > 2 and str(self.table.iloc[-1, 0]).strip(" :").lower() in TOTAL:
            first = cells.text(self.table.iloc[:, 0])
            if (first == first.iloc[-1]).sum() == 1:
                self.drop(np.arange(len(first)) == len(first) - 1, "that adds up the others")
        if arm is None:
            return
        other = self.table.columns[-1] if arm == self.table.columns[0] else self.table.columns[0]
        if self.table[arm].dtype == self.table[other].dtype == "str":
            self.drop(
                ((self.table[arm] == arm) & (self.table[other] == other)).to_numpy(),
                "repeating the header",
            )
        if (different := cells.sample(self.table[arm]).nunique()) <= 10 * limits.ARMS:
            self.arms = cells.labels(self.table[arm])
            different = len(self.arms.names)
        if different > limits.ARMS:
            raise DataError(
                f"Column “{arm}” has over {limits.ARMS} different values, which is the limit for "
                "arms."
            )
        self.drop(self.arms.codes < 0, "with no arm")

    def drop(self, rows: NDArray[np.bool_], reason: str) -> None:
        if rows.all():
            raise DataError(f"No row is left after leaving out those {reason}.")
        if rows.any():
            self.left_out[reason] = int(rows.sum())
            self.table, self.arms = (
                self.table[~rows],
                replace(self.arms, codes=self.arms.codes[~rows]),
            )


def arm_names(table: pd.DataFrame, arm: str, keep: tuple[str, str] | None = None) -> list[str]:
    """The arms, as `prepare` will name them."""
    return _Rows(table, arm, keep).arms.names


def prepare(table: pd.DataFrame, roles: Roles, answers: Answers = None) -> Prepared:
    """Reduce a table to one entry for each randomised unit, or for each row of totals.

    Where the table leaves something open, this raises `Unanswered` with the question.
    """
    roles.check(table)
    interview, rows = Interview.of(answers), _Rows(table, roles.arm, roles.keep)
    notes = [
        f"Spellings of “{name}” that differ by case or spaces count as one arm."
        for name in rows.arms.merged
    ]
    _ask_about_sources(rows.table, roles, interview)
    meaning = row_meaning.meaning_of_a_row(rows.table, roles, rows.arms.codes, interview)
    build = _units if meaning == "users" else _totals
    arrays, assumed = build(rows, roles, meaning, interview, notes)
    return Prepared(
        {"arms": rows.arms.names, **arrays}, len(table), rows.left_out, assumed, tuple(notes)
    )


def _ask_about_sources(table: pd.DataFrame, roles: Roles, interview: Interview) -> None:
    if cells.SOURCE in table and roles.arm != cells.SOURCE and table[cells.SOURCE].nunique() > 1:
        options = {"stack": "Different rows: use them all"} | {
            "copies": "Copies or versions of the same rows"
        }
        if (
            interview.ask("sources", "What do the several files or sheets hold?", options)
            == "copies"
        ):
            raise DataError(
                f"Keep only the rows of one of them: filter on the column “{cells.SOURCE}”."
            )


def _units(
    rows: _Rows, roles: Roles, _: str, interview: Interview, notes: list[str]
) -> tuple[dict[str, Any], str]:
    unit = (
        row_meaning.randomised_unit(rows.table, roles, rows.arms.codes, interview)
        if roles.arm
        else roles.unit
    )
    in_two_arms = None
    if unit is None:
        units = Units(np.arange(len(rows.table)), rows.arms.codes)
        assumed = "Each row is taken as one user."
    else:
        units, in_two_arms = _group(rows, unit)
        assumed = (
            f"Each row is taken as {'an event or part' if units.repeat else 'the whole'} of one "
            f"{unit}: {len(units.arm):,} in all."
        )
    metrics = {}
    for metric in roles.metrics:
        columns, blanks = row_values(rows.table, metric, rows.arms, interview)
        metrics[metric.name], rule = metric_values(columns, metric, units, interview)
        notes += blanks + rule
    covariates = {
        name: covariate_values(
            rows.table[name], units, interview, category=name in roles.categories
        )
        for name in roles.covariates
    }
    if covariates and units.repeat:
        notes.append("A covariate takes the mean of a unit's rows.")
    arrays = {
        "arm": units.arm,
        "metrics": metrics,
        "covariates": covariates,
        "in_two_arms": in_two_arms,
    }
    if roles.joined:
        arrays["joined"] = periods(
            units.earliest(moments_in_time(rows.table[roles.joined], interview))
        )
    return arrays, assumed


def _group(rows: _Rows, unit: str) -> tuple[Units, int]:
    """The units, less those with no id or in several arms, and how many were in several."""
    ids = identify(rows.table[unit])
    rows.drop(ids < 0, f"with no {unit}")
    ids = ids[ids >= 0]
    arm = np.empty(ids.max() + 1, np.intp)
    arm[ids] = rows.arms.codes
    torn = np.bincount(ids, arm[ids] != rows.arms.codes) > 0
    rows.drop(torn[ids], f"whose {unit} is in more than one arm")
    return Units((np.cumsum(~torn) - 1)[ids[~torn[ids]]], arm[~torn]), int(torn.sum())


def _totals(
    rows: _Rows, roles: Roles, meaning: str, interview: Interview, notes: list[str]
) -> tuple[dict[str, Any], str]:
    column = row_meaning.users_column(rows.table, roles, interview)
    if roles.covariates or any(
        metric.equals is not None or metric.per not in (None, column) for metric in roles.metrics
    ):
        raise DataError(
            "Totals cannot give CUPED, a ratio or a text metric. Those need a row for each user."
        )
    users = numbers(rows.table[column], interview)
    if meaning == "running":
        latest = pd.Series(np.nan_to_num(users)).groupby(rows.arms.codes).idxmax()
        earlier = ~np.isin(np.arange(len(users)), latest)
        rows.drop(earlier, "that a later running total includes")
        users = users[~earlier]
    _check_counts(rows.table[column], users, np.inf)
    metrics = {}
    for metric in roles.metrics:
        (counts,), blanks = row_values(rows.table, replace(metric, per=None), rows.arms, interview)
        _check_counts(rows.table[metric.column], np.nan_to_num(counts), users)
        metrics[metric.name] = counts
        notes += blanks
    arrays = {"arm": rows.arms.codes, "metrics": metrics, "users": users}
    if roles.joined and meaning == "totals":
        arrays["joined"] = periods(moments_in_time(rows.table[roles.joined], interview))
    return (
        arrays,
        f"Each row is taken as the totals of its {column}, each counted once and converting at "
        "most once.",
    )


def _check_counts(column: pd.Series, counts: NDArray[np.float64], most: Any) -> None:
    wrong = ~((counts >= 0) & (counts <= most) & (counts == np.round(counts)))
    if wrong.any():
        raise DataError(
            f"{cells.locate(column, int(wrong.argmax()))}, which is not a count of that row's "
            "users. Totals can only compare rates: an amount such as revenue needs a row a user, "
            "or a typed mean and SD."
        )
