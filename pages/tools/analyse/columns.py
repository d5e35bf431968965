"""Ask what each column of a file is for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

import data
from data import cells
from data.tables.values import FILLED
from pages.parts.terms import define
from pages.tools.plan.saved import SavedPlan

from . import fields, guards, planned, visitor
from .box import Box

NO_ARMS = "(no arms: what would CUPED give me?)"
IN_ANOTHER_FILE = " If you need a second file for that, answer “The ids in another table” above."
MOST_LABELS = 1000


class Chosen(NamedTuple):
    """The metrics and the filter so far; and the roles, or else a sentence on what is `missing` from them."""

    metrics: tuple[data.Metric, ...]
    keep: tuple[str, str] | None
    roles: data.Roles | None = None
    missing: str = ""


def choose_roles(box: Box) -> Chosen:
    me, plan = visitor.current(), planned.current() or SavedPlan()
    names, scope, likely = me.profile.names, me.scope, me.tables[0].suggestion
    with box.arm:
        arm = fields.select("Arm column", f"arm:{scope}", [*names, NO_ARMS], likely.arm)
    with box.metric:
        usual = planned.column_called(plan.metric, me.columns) or me.tables[-1].suggestion.metric
        label = "What counts? Primary metric"
        primary = fields.select(label, f"metric:{scope}", me.columns, usual)
    with box.covariates:
        covariates = fields.several(
            "Covariates: what came before?",
            f"covariates:{scope}",
            names,
            _columns_called([plan.covariate], names),
            help=define("covariate", "CUPED"),
            placeholder="None",
        )
    # A guess gives way to a column that the visitor has put to another use.
    unit = None if likely.unit in (arm, *covariates) else likely.unit
    unit = None if unit == primary and len(me.tables) == 1 else unit
    with box.unit:
        help = define("randomised unit")
        unit = fields.optional("User's id", f"unit:{scope}:{unit}", names, unit, help=help)
    with box.label:
        metrics = [_metric(primary, unit, scope)] if primary else []
    with box.buttons, st.popover("Filter"):
        column = fields.optional("Keep only the rows where", f"filter:{scope}", me.columns)
        holder = next((each for each in me.tables if column in each.cells), me.tables[0])
        value = column and value_of(holder.cells, column, "has the value", f"keep:{scope}:{column}")
    metrics = _more_metrics(box, metrics, unit, scope)
    with box.ratios:
        label = "Covariates whose numbers are categories"
        categories = tuple(fields.several(label, f"categories:{scope}", names))

    chosen = tuple(dict.fromkeys(metric for metric in metrics if metric)) if primary else ()
    keep = (column, value) if column and value else None
    if arm is None or primary is None:
        lacking = ["the arm column"] * (arm is None) + ["the primary metric"] * (primary is None)
        missing = f"Choose {' and '.join(lacking)}."
        return Chosen(
            chosen, keep, missing=missing + (IN_ANOTHER_FILE if len(me.tables) == 1 else "")
        )
    if None in metrics:
        missing = "A metric does not hold numbers. Choose what to count in it."
        return Chosen(chosen if metrics[0] else (), keep, missing=missing)
    if column and not value:
        missing = f"The filter needs a value for “{column}”. Choose one, or remove the filter."
        return Chosen(chosen, keep, missing=missing)
    roles = data.Roles(
        arm=None if arm == NO_ARMS else arm,
        metrics=chosen,
        covariates=tuple(covariates),
        unit=unit,
        keep=keep,
        categories=categories,
    )
    return Chosen(chosen, keep, roles)


def _columns_called(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    return [column for each in wanted if (column := planned.column_called(each, names))]


def _metric(column: str, unit: str | None, scope: str) -> data.Metric | None:
    """Return a column as a metric. One of text or of ids becomes one by naming what to count."""
    holder = next(each for each in reversed(visitor.current().tables) if column in each.cells)
    if holder.profile.kind(column) == "number" and column != unit:
        return data.Metric(column)
    key = f"equals:{scope}:{column}"
    value = value_of(holder.cells, column, "Count the rows where it is", key, also=[FILLED])
    if value == FILLED:
        return data.Metric(column, filled=True)
    return None if value is None else data.Metric(column, value)


def _more_metrics(
    box: Box, primary: list[data.Metric | None], unit: str | None, scope: str
) -> list[data.Metric | None]:
    names = visitor.current().columns
    usual = _columns_called([each.name for each in guards.planned_guards()], names)
    with box.other_metrics:
        others = fields.several("Other metrics, and guardrails", f"others:{scope}", names, usual)
        metrics = [_metric(name, unit, f"{scope}:other") for name in others]
    with box.ratios:
        help = define("ratio metric")
        per = fields.optional("Divide the primary metric by", f"per:{scope}", names, help=help)
        ratios = _ratios(names, scope)
    return [*(each and replace(each, per=per) for each in primary), *metrics, *ratios]


def _ratios(names: list[str], scope: str) -> list[data.Metric]:
    """One more pair of pickers than has been filled in."""
    ratios: list[data.Metric] = []
    while True:
        left, right = st.columns(2)
        with left:
            top = fields.optional("Another ratio", f"top:{scope}:{len(ratios)}", names)
        with right:
            bottom = fields.optional("divided by", f"bottom:{scope}:{len(ratios)}", names)
        if not (top and bottom):
            return ratios
        ratios.append(data.Metric(top, per=bottom))


def value_of(
    table: pd.DataFrame,
    column: str,
    label: str,
    key: str,
    *,
    first: bool = False,
    also: Sequence[str] = (),
) -> str | None:
    """Pick one of a column's values, or type it if there are too many to list."""

    def listed() -> list[str]:
        return [
            value
            for value in dict.fromkeys(
                cells.text(table[column].drop_duplicates().head(MOST_LABELS + 1))
            )
            if value
        ]

    values = visitor.current().remember(f"values:{column}", key, listed)
    return fields.select(
        label,
        key,
        [*also, *values],
        values[0] if first and values else None,
        accept_new_options=len(values) >= MOST_LABELS,
    )
