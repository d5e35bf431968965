"""A file of running totals, one row a look."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

import data
import stats
from data.tables import totals_by_look
from pages.parts import formats, python_code, rules, show, verdicts
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.theme import PLAIN, PLANNED
from stats.analysis.running_totals import METRIC, TREATMENT

from . import answer, columns, ending, fields, file_route, settings, upload, visitor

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
            _path(series, series.monitoring)
        with right:
            _intervals(series, series.monitoring)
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


def _users_axis(series: stats.Series) -> Axis:
    return Axis("Users so far", 0, series.users[-1] * 1.02, "~s")


def _path(series: stats.Series, seen: stats.Monitoring) -> None:
    rule = rules.OBF if seen.boundary else rules.ALWAYS_VALID
    edge = max(5.0, min(np.abs(np.nan_to_num(seen.z)).max(), 40) + 1)
    chart = Chart(_users_axis(series), Axis("z", -edge, edge))
    stop = series.decided
    z = seen.z.clip(-edge, edge)
    rules.draw_line(chart, series.users, seen.line, rule, tip="The line")
    chart.label(
        chart.x.high, -min(seen.line[-1], edge - 1), "The line", PLANNED, align="right", dy=-12
    )
    chart.line(series.users, z, PLAIN)
    tips = [
        f"Look {look + 1}: z = {formats.decimal(each, 3)}, line ±{line:.3f}"
        if np.isfinite(each + line)
        else f"Look {look + 1} cannot stop the test"
        for look, each, line in zip(series.looks, seen.z, seen.line, strict=True)
    ]
    chart.dots(series.users, z, PLAIN, size=25, tip=tips)
    if seen.crossed:
        chart.dots(series.users[stop], z[stop], PLANNED, size=260, shape="diamond", tip=tips[stop])
        chart.upright(
            series.users[stop],
            PLANNED,
            dash="dotted",
            text=f"Stop at look {series.looks[stop] + 1}",
        )
    chart.show("The path of z against the line.", tips[stop])


def _intervals(series: stats.Series, seen: stats.Monitoring) -> None:
    finding, values = series.analysis.findings[0], seen.estimates.value
    later = slice(len(series.users) // 5, None)
    y = answer.difference_axis(finding, [0, *values[later], *seen.low[later], *seen.high[later]])
    chart, style = Chart(_users_axis(series), y), verdicts.gap_style(finding)
    tips = [
        f"Look {look + 1}: {formats.interval(low, high, style) if np.isfinite(low) else 'no interval'}"
        for look, low, high in zip(series.looks, seen.low, seen.high, strict=True)
    ]
    chart.area(series.users, seen.high, PLANNED, base=seen.low, tip=tips[seen.decided])
    chart.across(0)
    chart.line(series.users, values, PLAIN)
    chart.dots(series.users, values.clip(y.low, y.high), PLAIN, size=25, tip=tips)
    chart.label(
        chart.x.high, y.high, "Interval, allowing for the looks", PLANNED, align="right", dy=-9
    )
    chart.show("The difference with its interval at each look.", f"{tips[seen.decided]}.")
