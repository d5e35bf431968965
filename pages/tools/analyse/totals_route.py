"""A file of running totals, one row a look."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import data
import stats
from data.tables import totals_by_look
from pages.parts import formats, python_code, show
from stats.analysis.running_totals import METRIC, TREATMENT

from . import answer, charts, columns, ending, fields, file_route, settings, upload, visitor

ARMS = ("A", TREATMENT)


def draw() -> None:
    st.markdown(
        "One row for each look, with both arms' users so far, and their conversions or their "
        "means and variances."
    )
    table = upload.table_in_use(example=False)
    if table is None or (chosen := _columns(table)) is None:
        return
    me = visitor.current()
    looks, answers = fields.interview(
        f"looks:{me.uploads}:{chosen.series}",
        lambda asked: data.read_looks(table, chosen, asked),
        me.remember,
        chosen,
    )
    if looks is None:
        return
    options = settings.for_summaries(stats.Options(ARMS[0]), ARMS, METRIC, ":totals")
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


def _columns(table: pd.DataFrame) -> data.LookColumns | None:
    scope = upload.scope(table)
    names = list(table.columns)
    likely = totals_by_look.suggest_pairs(table)
    st.subheader("Columns", anchor=False)
    kinds = {"Conversions": ["conversions"], "Means and variances": ["means", "variances"]}
    wanted = [
        "users",
        *(
            fields.choice(
                "Each arm has", f"has:{scope}", kinds, int(all(likely["means"])), horizontal=True
            )
            or []
        ),
    ]
    pairs = []
    for kind, column in zip(wanted, st.columns(len(wanted)), strict=True):
        with column:
            pairs.append(
                [
                    fields.select(f"{arm}: {kind}", f"{kind}:{arm}:{scope}", names, guess)
                    for arm, guess in zip(
                        ("A, the control", "B, the treatment"), likely[kind], strict=True
                    )
                ]
            )
    left, right = st.columns([1, 2])
    with left:
        time = fields.optional(
            "Time of the look", f"time:{scope}", names, totals_by_look.suggest_time(table)
        )
    with right:
        keys = fields.several(
            "Columns that tell one test from another",
            f"series:{scope}",
            names,
            totals_by_look.suggest_series(table),
        )
    series: dict[str, str] = {}
    for number, (key, column) in enumerate(
        zip(keys, st.columns(max(len(keys), 1)), strict=False), 1
    ):
        with column:
            rows = totals_by_look.rows_of(table, series)
            value = columns.value_of(
                rows,
                key,
                f"Value of {settings.as_code(key)}",
                f"value:{scope}:{number}:{key}:{series}",
                first=True,
            )
        series[key] = value or ""
    complete = [(a, b) for a, b in pairs if a and b]
    if len(complete) < len(pairs):
        return None
    return data.LookColumns(
        complete[0], complete[1], complete[2] if complete[2:] else None, time, series
    )
