"""The readout on the page: the decision, the scorecard, and what lies under the hood."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

import stats
from pages.parts import browser, python_code, show
from pages.parts.chart import Chart

from . import charts, history, planned, report, spreadsheet, verdicts
from .ending import Ending
from .frame import Frame
from .report import Readout


def from_summaries(
    frame: Frame,
    metrics: Mapping[str, stats.Measured],
    options: stats.Options,
    end: Ending,
    account: Sequence[str],
    **known: Any,
) -> None:
    try:
        analysis = stats.analyse_summaries(metrics, options, **known)
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    more = "".join(f", {name}={python_code.literal(value)}" for name, value in known.items())
    code = python_code.script(
        f"metrics = {python_code.literal(metrics)}",
        f"options = {python_code.literal(options)}",
        f"analysis = stats.analyse_summaries(metrics, options{more})",
    )
    result = read_out(analysis, end, account, code)
    draw(frame, result)
    show.aside(" ".join(account))
    hand_on(result)


def read_out(
    analysis: stats.Analysis,
    end: Ending,
    account: Sequence[str],
    code: str,
    columns: Sequence[str] = (),
) -> Readout:
    plan = planned.current()
    departures = planned.departures(analysis, end, columns)
    if end.look:
        history.record(*end.look, end.users, analysis)
        departures += history.departures(end.look[0])
    return Readout(analysis, account, code, end.stage, end.time_left, departures, plan)


def draw(frame: Frame, result: Readout) -> None:
    frame.is_answered = True
    with frame.decision:
        st.html(result.decision())
    with st.container(key="answer-figures"):
        _figures(result)


def _figures(result: Readout) -> None:
    analysis = result.analysis
    with st.expander("The figures, which cannot be trusted") if analysis.failed else st.container():
        st.html(result.scorecard())
        if chart := result.path():
            show.chart(chart)
    statuses = [check.status for check in analysis.checks]
    tally = ", ".join(
        f"{statuses.count(each)} {each}" for each in verdicts.STATUS if each in statuses
    )
    with st.expander(f"All checks: {tally}"):
        show.table("Checks", ["Check", "Result", "Why"], verdicts.check_rows(analysis))


def hand_on(result: Readout, more_charts: Sequence[Chart] = ()) -> None:
    analysis, place = result.analysis, st.container(key="answer-hood")
    with place.expander("Under the hood"):
        for finding in analysis.findings:
            show.say(verdicts.sentence(finding), "aside", verdicts.lead(finding))
        primary = [each for each in analysis.findings if each.role == "primary"]
        for chart in filter(None, [charts.intervals(primary), *more_charts]):
            show.chart(chart)
        if rows := verdicts.result_rows(analysis):
            show.table("Results", verdicts.RESULT_HEADER, rows)
            show.aside(verdicts.interval_caption(analysis))
        for finding in analysis.findings:
            if reading := verdicts.bayesian(finding):
                show.say(reading, "aside", "Bayesian reading.")
        for note in verdicts.notes(analysis):
            show.aside(note)
        st.code(result.code, wrap_lines=True)
    with place.container(horizontal=True):
        browser.download("Report (HTML)", lambda: report.html(result), "report.html")
        browser.download("Results (CSV)", lambda: spreadsheet.results_csv(analysis), "results.csv")
        browser.download("Python", lambda: result.code, "analysis.py")
