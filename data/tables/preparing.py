"""A table and its columns' roles in; arrays and an account of the rows out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .. import cells
from ..dates import moments_in_time, periods
from ..questions import Answers, Interview
from . import row_meaning
from .roles import Roles
from .rows import MANY, Rows
from .totals import read_totals
from .units import Units, covariate_values, identify, metric_values, row_values


@dataclass(frozen=True)
class Prepared:
    """`arrays` are the arguments of `stats.Sample`. `left_out` counts rows by their reason."""

    arrays: dict[str, Any]
    rows_in: int
    left_out: dict[str, int]
    assumed: str
    notes: tuple[str, ...]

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


def prepare(table: pd.DataFrame, roles: Roles, answers: Answers = None) -> Prepared:
    r"""Reduce a table to one entry for each randomised unit, or for each row of totals.

    Where the table leaves something open, this raises `Unanswered` with the question.

    Args:
        table: Any DataFrame.
        roles: What its columns are for.
        answers: Replies to the questions that `Unanswered` raises, by their key.

    Example:
        >>> from abplayground import data
        >>> table = data.read_table(b"user_id,arm,orders\n1,A,0\n2,A,3\n3,B,1\n4,B,2\n", "test.csv")
        >>> data.prepare(table, data.Roles("arm", ("orders",), unit="user_id")).account
        '4 rows came in, and 4 were used.'
    """
    roles.check(table)
    interview = Interview.of(answers)
    rows = Rows(table, roles, interview)
    meaning = row_meaning.meaning_of_a_row(rows.table, roles, rows.arms.codes, interview)
    if meaning == "users":
        arrays, (assumed, *notes) = _read_units(rows, roles, interview)
    else:
        arrays, (assumed, *notes) = read_totals(
            rows, roles, interview, running=meaning == "running"
        )
    notes += [f"Different spellings of “{name}” count as one arm." for name in rows.arms.merged]
    return Prepared(
        {"arms": rows.arms.names, **arrays}, len(table), rows.left_out, assumed, tuple(notes)
    )


def _read_units(rows: Rows, roles: Roles, interview: Interview) -> tuple[dict[str, Any], list[str]]:
    """The arrays, and what was assumed and decided."""
    unit = row_meaning.randomised_unit(rows.table, roles, rows.arms.codes, interview)
    arrays: dict[str, Any] = {"metrics": {}, "covariates": {}, "in_two_arms": None}
    if unit is None:
        units = Units(np.arange(len(rows.table)), rows.arms.codes)
        notes = ["Each row is taken as one user."]
    else:
        units, arrays["in_two_arms"] = _group(rows, unit, interview)
        part = "an event or a part of one" if units.repeat else "one"
        notes = [f"Each row is taken as {part} {unit}, of which there are {len(units.arm):,}."]
    for metric in roles.metrics:
        columns, blanks = row_values(rows.table, metric, rows.arms, interview)
        arrays["metrics"][metric.name], rule = metric_values(columns, metric, units, interview)
        notes += blanks + rule
    for name in roles.covariates:
        category = name in roles.categories
        arrays["covariates"][name] = covariate_values(
            rows.table[name], units, interview, category=category
        )
    if roles.covariates and units.repeat:
        notes.append("A covariate takes the mean of a unit's rows.")
    if roles.joined:
        times = moments_in_time(rows.table[roles.joined], interview)
        arrays["joined"] = periods(units.earliest(times))
    return arrays | {"arm": units.arm}, notes


def _group(rows: Rows, unit: str, interview: Interview) -> tuple[Units, int]:
    """The units, less those with no id or in several arms, and how many were in several."""
    ids = identify(rows.table[unit])
    if (blank := ids < 0).mean() > MANY:
        question = (
            f"{blank.sum():,} of {len(ids):,} rows have no {unit}. If only some users get one, "
            "choose another id. Otherwise, what are they?"
        )
        if (
            interview.ask(
                "blank ids", question, {"own": "A different user each", "out": "Not in the test"}
            )
            == "own"
        ):
            ids = np.where(blank, ids.max() + blank.cumsum(), ids)
    rows.drop(ids < 0, f"with no {unit}")
    ids = ids[ids >= 0]
    arm = np.empty(ids.max() + 1, np.intp)
    arm[ids] = rows.arms.codes
    in_several_arms = np.bincount(ids, arm[ids] != rows.arms.codes) > 0
    rows.drop(in_several_arms[ids], f"whose {unit} is in more than one arm")
    kept = ~in_several_arms
    return Units((np.cumsum(kept) - 1)[ids[kept[ids]]], arm[kept]), int(in_several_arms.sum())
