"""A file of running totals, one row a look."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import data
import stats
from data.tables.names import words
from pages.parts import formats, python_code, show
from stats.analysis.running_totals import METRIC, TREATMENT

from . import (
    answer,
    charts,
    direction,
    ending,
    fields,
    look_columns,
    planned,
    questions,
    settings,
    upload,
    visitor,
    which_look,
)
from .frame import Frame

ARMS = ("A", TREATMENT)


def draw(frame: Frame) -> None:
    tables = upload.tables_in_use(example=False)
    if not tables:
        st.markdown(
            "A row for each look, or for each look and arm. It has the users so far, and their "
            "conversions, or their mean with its SD or variance."
        )
        return
    with frame.set_up():
        chosen = _set_up(frame, tables[0].cells)
    if fields.saved_choices_fit(visitor.current().scope) and chosen:
        _answer(frame, *chosen)


def _set_up(
    frame: Frame,
    table: pd.DataFrame,
) -> tuple[data.Looks, str, bool | None, stats.Options, ending.Ending, str] | None:
    """Return the looks, the metric's name and sign, the options, the ending, and code to read them."""
    if (chosen := look_columns.choose(table)) is None:
        return None
    me, plan = visitor.current(), planned.current()
    outcome = questions.attempt(
        f"looks:{me.scope}:{chosen.series}",
        lambda asked: data.read_looks(table, chosen, asked),
        chosen,
    )
    outcome.draw()
    if (looks := outcome.result) is None:
        return None
    control, treatment = chosen.arms[1:] if chosen.arms else ARMS
    name = (plan and plan.metric) or _shared_words(*chosen.values) or METRIC
    scope = f":{me.scope}:totals"
    lower = direction.ask(frame, name, scope, source=(chosen.values, chosen.series))
    keeps_sign = None if looks.variances is None else settings.keeps_sign(f"both signs{scope}")
    usual = stats.Options(control, (treatment,))
    usual = settings.for_one_metric(usual, (control, treatment), scope)
    end, options = which_look.of_totals(frame, looks), direction.added_to(usual, name, lower)
    if not (end and options):
        return None
    code = (
        f"looks = data.read_looks(table, {python_code.literal(chosen)}, answers={outcome.used!r})"
    )
    if end.rows:
        looks, code = looks.at(end.rows), f"{code}.at({end.rows})"
    return looks, name, keeps_sign, replace(options, looks=end.looks), end, code


def _shared_words(control: str, treatment: str) -> str:
    """The metric in conversions_a and conversions_b."""
    return " ".join(word for word in words(control).split() if word in words(treatment).split())


def _answer(
    frame: Frame,
    looks: data.Looks,
    name: str,
    keeps_sign: bool | None,
    options: stats.Options,
    end: ending.Ending,
    reading: str,
) -> None:
    try:
        series = stats.follow_totals(
            looks.users, looks.values, looks.variances, options, name, keeps_sign=keeps_sign
        )
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    decided, users = series.looks[series.decided], formats.count(series.users[series.decided])
    which = "The first row on or after each planned look" if end.rows else "Each row"
    is_latest = decided == looks.users.shape[1] - 1
    account = [
        f"{which} is taken as the running totals at one look. This verdict is from "
        f"{'the latest row' if is_latest else f'look {decided + 1}'}, with {users} users.",
        *looks.notes,
        *series.notes,
    ]
    if end.looks is None and decided > 0:
        account[0] += (
            " As you said, it is read as the only look, and the earlier rows are passed over. If "
            "any of them could have stopped the test, choose “after earlier looks”."
        )
    if end.looks and not is_latest:
        end = replace(
            end, stage=f"These figures are from look {decided + 1}, which decided. {end.stage}"
        )
    code = python_code.script(
        *upload.python_lines(),
        reading,
        f"options = {python_code.literal(options)}",
        "series = stats.follow_totals(looks.users, looks.values, looks.variances, options, "
        f"{name!r}, keeps_sign={keeps_sign})",
        "analysis = series.analysis",
    )
    result = answer.read_out(series.analysis, end, account, code)
    answer.draw(frame, result)
    show.aside(" ".join(account))
    seen = None if series.analysis.failed else series.monitoring
    answer.hand_on(
        result, [charts.z_path(series, seen), charts.interval_path(series, seen)] if seen else []
    )
