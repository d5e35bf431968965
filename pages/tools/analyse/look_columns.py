"""Ask which columns of a table of running totals hold what."""

import pandas as pd
import streamlit as st

import data
from data.tables import totals_by_look
from pages.parts import show

from . import columns, fields, visitor

KINDS = {
    "Conversions": ["conversions"],
    "Means and variances": ["means", "variances"],
    "Means and SDs": ["means", "SDs"],
}
SIDES = ("A, the control", "B, the treatment")


def choose(table: pd.DataFrame) -> data.LookColumns | None:
    me, names = visitor.current(), list(table.columns)
    scope = me.scope
    first, second, third = st.columns(3)
    with first:
        likely_time = me.remember("time", None, lambda: totals_by_look.suggest_time(table))
        time = fields.optional("Time of the look", f"time:{scope}", names, likely_time)
    with second:
        likely_arm = me.tables[0].suggestion.arm
        if likely_arm and all(totals_by_look.suggest_pairs(table)["users"]):
            likely_arm = None
        label = "Arm column, if each arm has its own rows"
        arm = fields.optional(label, f"look arm:{scope}", names, likely_arm)
    with third:
        label, likely = (
            "Columns that tell one test from another",
            totals_by_look.suggest_series(table),
        )
        keys = fields.several(label, f"series:{scope}", names, likely)
    series = _series(table, keys, scope)
    wanted, pairs = _pairs(table, scope, row_an_arm=arm is not None)
    arms = _arms(arm, scope) if arm else None
    if len(pairs) < len(wanted) or (arm and not arms):
        show.say("Choose a column for each of these, and the arms.", "caution")
        return None
    spread = pairs[2] if pairs[2:] else None
    return data.LookColumns(pairs[0], pairs[1], spread, time, series, arms, "SDs" in wanted)


def _pairs(
    table: pd.DataFrame, scope: str, *, row_an_arm: bool
) -> tuple[list[str], list[tuple[str, str]]]:
    """The kinds of figure that are wanted, and both arms' columns for those that are chosen."""
    likely = totals_by_look.suggest_pairs(table, row_an_arm=row_an_arm)
    usual = (2 if all(likely["SDs"]) else 1) if all(likely["means"]) else 0
    kinds = fields.choice("Each arm has", f"has:{scope}:{usual}", KINDS, usual, horizontal=True)
    wanted, pairs = ["users", *(kinds or [])], []
    for kind, place in zip(wanted, st.columns(len(wanted)), strict=True):
        with place:
            chosen = [
                fields.select(
                    f"{side}: {kind}", f"{kind}:{side}:{scope}", list(table.columns), guess
                )
                for side, guess in zip(
                    ["Both arms"] if row_an_arm else SIDES, likely[kind], strict=False
                )
            ]
        if chosen[0] and chosen[-1]:
            pairs.append((chosen[0], chosen[-1]))
    return wanted, pairs


def _arms(column: str, scope: str) -> tuple[str, str, str] | None:
    labels = visitor.current().profile.labels(column).names[: columns.MOST_LABELS]
    left, right = st.columns(2)
    with left:
        key = f"look control:{scope}:{column}"
        control = fields.select(SIDES[0], key, labels, data.suggest_control(labels))
    with right:
        others = [label for label in labels if label != control]
        only = others[0] if len(others) == 1 else None
        treatment = fields.select(SIDES[1], f"{key}:{control}", others, only)
    return (column, control, treatment) if control and treatment else None


def _series(table: pd.DataFrame, keys: list[str], scope: str) -> dict[str, str]:
    series: dict[str, str] = {}
    for key, place in zip(keys, st.columns(len(keys)) if keys else [], strict=True):
        with place:
            rows, label = totals_by_look.rows_of(table, series), f"Value of {fields.as_code(key)}"
            value = columns.value_of(rows, key, label, f"value:{scope}:{key}:{series}", first=True)
        series[key] = value or ""
    return series
