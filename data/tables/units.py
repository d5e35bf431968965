"""A table of users, events or parts of a larger unit, as one entry for each randomised unit."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dates import periods
from ..numerals import Floats
from . import arms, events, grouping, time_blocks, values
from .grouping import Rule, Units
from .ids import leave_out, usable_ids
from .profile import Codes
from .row_meaning import randomised_unit
from .rows import Rows


def read_units(rows: Rows) -> tuple[dict[str, Any], str]:
    """The arrays, and what a row was taken to be."""
    arms.settle_labels(rows)
    if found := time_blocks.blocks(rows):
        return _read_blocks(rows, *found)
    unit = randomised_unit(rows)
    if unit is None:
        return read_each_row(rows), "Each row is taken as one user."
    # The customers of a randomised store have each their own past.
    is_cluster = rows.roles.unit not in (None, unit)
    rows.roles = replace(rows.roles, unit=unit)
    ids, in_two_arms = _ids_with_one_arm(rows, unit)
    exposure = None
    if ids.max() + 1 < len(ids) and rows.roles.arm and not is_cluster:
        repeated = events.repeated_rows(rows, ids)
        ids = leave_out(rows, ids, repeated, "repeating another row in every column")
        ids, exposure = _exposed(rows, ids)
    units = grouping.units_of(ids, rows.arms.codes)
    arrays = _arrays(rows, units, exposure, may_vary=is_cluster or not rows.roles.arm)
    if (times := rows.times()) is not None:
        rows.joined_at = exposure.entered if exposure else units.least(times)
        arrays["joined"] = periods(rows.joined_at)
    part = "an event or a part of one" if units.repeat else "one"
    assumed = f"Each row is taken as {part} {unit}, of which there are {len(units.arm):,}."
    return arrays | {"in_two_arms": in_two_arms}, assumed


def read_each_row(rows: Rows) -> dict[str, Any]:
    rows.drop(arms.fill_blanks(rows), arms.NO_ARM)
    arrays = _arrays(rows, Units(np.arange(len(rows)), rows.arms.codes))
    rows.joined_at = times = rows.times()
    return arrays | {"in_two_arms": None} | ({} if times is None else {"joined": periods(times)})


def _read_blocks(rows: Rows, block: Codes, assumed: str) -> tuple[dict[str, Any], str]:
    block = leave_out(rows, block, block < 0, "with no arm or no time")
    units = grouping.units_of(block, rows.arms.codes)
    arrays = _arrays(rows, units, usual="mean", may_vary=True)
    return arrays | {"in_turns": True}, assumed


def _ids_with_one_arm(rows: Rows, unit: str) -> tuple[Codes, int]:
    """Each remaining row's id, and how many ids went for being in several arms."""
    ids = usable_ids(rows, unit)
    ids = leave_out(rows, ids, ids < 0, f"with no {unit}")
    ids = leave_out(rows, ids, arms.fill_blanks(rows, ids), arms.NO_ARM)
    torn = grouping.in_several_arms(ids, rows.arms.codes)
    ids = leave_out(rows, ids, torn[ids], f"whose {unit} is in more than one arm")
    return ids, int(torn.sum())


def _exposed(rows: Rows, ids: Codes) -> tuple[Codes, events.Exposure | None]:
    """Without the users who never entered the test."""
    counts = np.any(
        [np.nan_to_num(values.cell_values(rows, each)) for each in rows.roles.metrics], 0
    )
    exposure = events.exposure(rows, ids, counts)
    if exposure is None:
        return ids, None
    never = np.isnan(exposure.entered)
    dropped = never[ids]
    ids = leave_out(rows, ids, dropped, f"of users with no “{exposure.event}”")
    return ids, events.Exposure(
        exposure.event, exposure.entered[~never], exposure.earlier[~dropped]
    )


def _arrays(
    rows: Rows,
    units: Units,
    exposure: events.Exposure | None = None,
    *,
    usual: Rule | None = None,
    may_vary: bool = False,
) -> dict[str, Any]:
    rows.units = units
    earlier = exposure.earlier if exposure and exposure.earlier.any() else None
    metrics: dict[str, Floats] = {}
    covariates: dict[str, NDArray[Any]] = {}
    for metric in rows.roles.metrics:
        columns = values.row_values(rows, metric)
        rule: Rule = (
            "sum" if metric.per else values.rule_for(rows, metric, columns[0], units, usual)
        )
        if metric.per:
            rows.notes.append(f"“{metric.name}” is one total over the other.")
        if earlier is not None:
            past = np.nan_to_num(units.reduce(np.where(earlier, columns[0], np.nan), rule))
            if past.any() and _wants_the_past(rows):
                covariates[f"{metric.name}, before entering"] = past
            columns = [np.where(earlier, np.nan, column) for column in columns]
        reduced = [units.reduce(column, rule) for column in columns]
        metrics[metric.name] = np.column_stack(reduced) if metric.per else reduced[0]
    if exposure and earlier is not None:
        rows.notes.append(
            f"Events count from each user's first “{exposure.event}”. {earlier.sum():,} came earlier."
        )
    for name in rows.roles.covariates:
        if (column := values.covariate_values(rows, name, units, may_vary=may_vary)) is not None:
            covariates[name] = column
    if rows.roles.covariates and units.repeat and may_vary:
        rows.notes.append("A covariate takes the mean of a unit's rows.")
    return {"arm": units.arm, "metrics": metrics, "covariates": covariates}


def _wants_the_past(rows: Rows) -> bool:
    question = "Some events came before the user entered the test. Use them as the covariate?"
    options = {"covariate": "Yes: adjust for them, with CUPED", "out": "No: leave them out"}
    return rows.interview.ask("earlier", question, options) == "covariate"
