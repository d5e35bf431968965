"""Ask what each column of a file is for."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

import data
from data import cells
from data.tables.values import FILLED
from pages.parts import show
from pages.parts.terms import define
from pages.tools.plan.saved import SavedPlan

from . import fields, guards, planned, visitor

NO_ARMS = "(no arms: what would CUPED give me?)"
MOST_LABELS = 1000


def choose_roles(profile: data.Profile, scope: str) -> tuple[data.Roles | None, fields.Container]:
    """A row of pickers, and a row of buttons that open more. None until all are filled in."""
    names, plan = profile.names, planned.current() or SavedPlan()
    likely = visitor.current().remember("suggestion", None, lambda: data.suggest(profile))
    places = iter(st.columns([1, 1, 1.4, 1, 1], gap="xsmall"))
    with next(places):
        arm = fields.select("Arm column", f"arm:{scope}", [*names, NO_ARMS], likely.arm)
    with next(places):
        usual = planned.column_called(plan.metric, names) or likely.metric
        primary = fields.select("Primary metric", f"metric:{scope}", names, usual)
        metrics = [_metric(profile, primary, scope)] if primary else []
    with next(places):
        covariates = fields.several(
            "Covariates: what came before?",
            f"covariates:{scope}",
            names,
            _columns_called([plan.covariate], names),
            help=define("covariate", "CUPED"),
            placeholder="None",
        )
    # A guess gives way to a column that the visitor has put to another use.
    unit = None if likely.unit in (arm, primary, *covariates) else likely.unit
    joined = None if likely.joined in (arm, primary) else likely.joined
    with next(places):
        help = define("randomised unit")
        unit = fields.optional("User's id", f"unit:{scope}:{unit}", names, unit, help=help)
    with next(places):
        joined = fields.optional("Date of joining", f"joined:{scope}:{joined}", names, joined)
    with (buttons := st.container(horizontal=True)):
        with st.popover("Filter"):
            column = fields.optional("Keep only the rows where", f"filter:{scope}", names)
            key = f"keep:{scope}:{column}"
            value = column and value_of(profile.table, column, "has the value", key)
        with st.popover("More metrics and guardrails"):
            metrics = _more_metrics(profile, metrics, scope)
            label = "Covariates whose numbers are categories"
            categories = tuple(fields.several(label, f"categories:{scope}", names))
    if arm is None or primary is None:
        prompt = "Choose the arm column and the primary metric."
    elif None in metrics:
        prompt = "A metric does not hold numbers. Choose what to count in it."
    elif column and not value:
        prompt = f"The filter needs a value for “{column}”. Choose one, or remove the filter."
    else:
        chosen = tuple(dict.fromkeys(metric for metric in metrics if metric))
        keep = (column, value) if column and value else None
        arm = None if arm == NO_ARMS else arm
        return data.Roles(arm, chosen, tuple(covariates), unit, joined, keep, categories), buttons
    show.say(prompt, "caution")
    return None, buttons


def _columns_called(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    return [column for each in wanted if (column := planned.column_called(each, names))]


def _metric(profile: data.Profile, column: str, scope: str) -> data.Metric | None:
    """A column of text becomes a metric by naming the value to count."""
    if profile.kind(column) == "number":
        return data.Metric(column)
    key = f"equals:{scope}:{column}"
    value = value_of(profile.table, column, "Count the rows where it is", key, also=[FILLED])
    if value == FILLED:
        return data.Metric(column, filled=True)
    return None if value is None else data.Metric(column, value)


def _more_metrics(
    profile: data.Profile, primary: list[data.Metric | None], scope: str
) -> list[data.Metric | None]:
    names = profile.names
    usual = _columns_called([each.name for each in guards.planned_guards()], names)
    others = fields.several("Other metrics, and guardrails", f"others:{scope}", names, usual)
    metrics = [_metric(profile, name, f"{scope}:other") for name in others]
    help = define("ratio metric")
    per = fields.optional("Divide the primary metric by", f"per:{scope}", names, help=help)
    return [
        *(each and replace(each, per=per) for each in primary),
        *metrics,
        *_ratios(names, scope),
    ]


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
