"""Ask what each column of a file is for."""

import pandas as pd
import streamlit as st

import data
from data import cells
from pages.parts import show
from pages.parts.terms import define

from . import fields, upload, visitor

NO_ARMS = "(no arms: what would CUPED give me?)"
MOST_LABELS = 1000


def choose_roles(table: pd.DataFrame) -> data.Roles | None:
    scope, names = upload.scope(table), list(table.columns)
    likely = visitor.current().remember("suggestion", scope, lambda: data.suggest(table))
    first, second, third = st.columns(3)
    with first:
        arm = fields.select("Arm column", f"arm:{scope}", [*names, NO_ARMS], likely.arm)
    with second:
        primary = fields.select("Primary metric", f"metric:{scope}", names, likely.metric)
        metrics = [_metric(table, primary, scope)] if primary else []
    with third:
        covariates = fields.several(
            "Covariates: what was measured before assignment?",
            f"covariates:{scope}",
            names,
            help=define("covariate", "CUPED"),
            placeholder="None",
        )
    with st.expander("Ids, dates, a filter, more metrics and ratios"):
        left, right = st.columns(2)
        with left:
            unit = fields.optional(
                "Id of what was randomised",
                f"unit:{scope}",
                names,
                likely.unit,
                help=define("randomised unit"),
            )
            joined = fields.optional("Date of joining", f"joined:{scope}", names, likely.joined)
            keep = _filter(table, scope)
            categories = fields.several(
                "Covariates whose numbers are categories", f"categories:{scope}", names
            )
        with right:
            per = fields.optional(
                "Divide the primary metric by", f"per:{scope}", names, help=define("ratio metric")
            )
            metrics = [
                metric and data.Metric(metric.column, metric.equals, per) for metric in metrics
            ]
            metrics += [
                _metric(table, name, f"{scope}:other")
                for name in fields.several("Other metrics", f"others:{scope}", names)
            ]
            metrics += _ratios(names, scope)
    chosen = tuple(dict.fromkeys(metric for metric in metrics if metric))
    if arm is None or primary is None or None in metrics:
        return None
    return data.Roles(
        None if arm == NO_ARMS else arm,
        chosen,
        tuple(covariates),
        unit,
        joined,
        keep,
        tuple(categories),
    )


def _metric(table: pd.DataFrame, column: str, scope: str) -> data.Metric | None:
    """A column of text becomes a metric by naming the value to count."""
    if visitor.current().remember(
        f"numbers:{column}", scope, lambda: data.holds_numbers(table[column])
    ):
        return data.Metric(column)
    show.aside(f"“{column}” holds text.")
    value = value_of(table, column, "Count the rows where it is", f"equals:{scope}:{column}")
    return None if value is None else data.Metric(column, value)


def _filter(table: pd.DataFrame, scope: str) -> tuple[str, str] | None:
    column = fields.optional("Keep only the rows where", f"filter:{scope}", list(table.columns))
    value = column and value_of(table, column, "has the value", f"keep:{scope}:{column}")
    return (column, value) if column and value else None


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
    table: pd.DataFrame, column: str, label: str, key: str, *, first: bool = False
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
        values,
        values[0] if first and values else None,
        accept_new_options=len(values) >= MOST_LABELS,
    )
