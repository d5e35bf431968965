"""The checks, then the answer, then what can be handed on."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

import stats
from pages.parts import browser, python_code, show

from . import charts, report, spreadsheet, verdicts


def from_summaries(
    metrics: Mapping[str, stats.Measured],
    options: stats.Options,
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
    draw(analysis, account)
    hand_on(analysis, account, code)


def draw(analysis: stats.Analysis, account: Sequence[str] = (), *, pictures: bool = True) -> None:
    _checks(analysis, account)
    st.subheader("Answer", anchor=False)
    for finding in analysis.findings:
        kind = "failed" if finding.outcome == "no verdict" else ""
        show.say(verdicts.sentence(finding), kind, verdicts.lead(finding))
    with st.expander("The figures, which cannot be trusted") if analysis.failed else st.container():
        primary = [each for each in analysis.findings if each.metric == analysis.findings[0].metric]
        if pictures and (chart := charts.intervals(primary)):
            show.chart(chart)
        if pictures and (look := primary[0].interim) and look.boundary:
            show.chart(charts.this_look(look, look.boundary))
        if rows := verdicts.result_rows(analysis):
            show.table("Results", verdicts.RESULT_HEADER, rows)
            show.aside(verdicts.interval_caption(analysis))
        for finding in analysis.findings:
            if reading := verdicts.bayesian(finding):
                show.say(
                    reading,
                    "caution" if finding.posterior and finding.posterior.notes else "aside",
                    "Bayesian reading.",
                )
        for note in verdicts.notes(analysis):
            show.aside(note)


def hand_on(analysis: stats.Analysis, account: Sequence[str], code: str) -> None:
    with st.container(horizontal=True):
        browser.download(
            "Report (HTML)", lambda: report.html(analysis, account, code), "report.html"
        )
        browser.download("Results (CSV)", lambda: spreadsheet.results_csv(analysis), "results.csv")
        browser.download("Python", lambda: code, "analysis.py")
    st.expander("The Python that reproduces this").code(code, wrap_lines=True)


def _checks(analysis: stats.Analysis, account: Sequence[str]) -> None:
    st.subheader("Checks", anchor=False)
    for line in account:
        show.aside(line)
    for status in ("failed", "caution"):
        for check in analysis.checks:
            if check.status == status:
                show.say(verdicts.check_text(check), status, f"{check.name}: {status}.")
    statuses = [check.status for check in analysis.checks]
    tally = ", ".join(
        f"{statuses.count(status)} {status}" for status in verdicts.STATUS if status in statuses
    )
    with st.expander(f"All checks: {tally}"):
        show.table("Checks", ["Check", "Result", "Why"], verdicts.check_rows(analysis))
