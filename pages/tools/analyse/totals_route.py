"""A file of running totals, one row a look."""

from dataclasses import replace

import streamlit as st

import data
import stats
from pages.parts import formats, python_code, show
from stats.analysis.running_totals import METRIC, TREATMENT

from . import (
    answer,
    charts,
    ending,
    file_route,
    look_columns,
    questions,
    settings,
    upload,
    visitor,
)

ARMS = ("A", TREATMENT)


def draw() -> None:
    st.markdown(
        "A row for each look, or for each look and arm. It has the users so far, and their "
        "conversions, or their mean with its SD or variance."
    )
    table = upload.table_in_use(example=False)
    if table is None or (chosen := look_columns.choose(table)) is None:
        return
    me = visitor.current()
    looks, answers = questions.interview(
        f"looks:{me.scope}:{chosen.series}",
        lambda asked: data.read_looks(table, chosen, asked),
        chosen,
    )
    if looks is None:
        return
    options = settings.for_summaries(stats.Options(ARMS[0]), ARMS, METRIC, f":totals:{me.scope}")
    if (end := ending.ask(looks)) is None:
        return
    options = replace(options, looks=end.looks)
    try:
        series = stats.follow_totals(looks.users, looks.values, looks.variances, options)
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    at = (
        f"look {series.looks[series.decided] + 1} of {looks.users.shape[1]}, with "
        f"{formats.count(series.users[series.decided])} users"
    )
    account = [
        f"Each row is taken as the running totals at one look. This verdict is from {at}.",
        *looks.notes,
        *series.notes,
    ]
    if end.looks is None and series.looks[series.decided] > 0:
        account[0] += (
            " As you said, it is read as the only look, and the earlier rows are passed over. If "
            "any of them could have stopped the test, choose “after earlier looks”."
        )
    answer.draw(series.analysis, account, pictures=end.looks is None)
    if series.monitoring and not series.analysis.failed:
        left, right = st.columns(2)
        with left:
            show.chart(charts.z_path(series, series.monitoring))
        with right:
            show.chart(charts.interval_path(series, series.monitoring))
    code = python_code.script(
        *file_route.reading_code(),
        f"looks = data.read_looks(table, {python_code.literal(chosen)}, answers={answers!r})",
        f"options = {python_code.literal(options)}",
        "analysis = stats.follow_totals(looks.users, looks.values, looks.variances, "
        "options).analysis",
    )
    answer.hand_on(series.analysis, account, code)
