"""The checks, then the answer, then what can be handed on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

import stats
from pages.parts import markup, plots, python_code, report, rules, show, spreadsheet, verdicts
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, PLAIN, PLANNED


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


def draw(analysis: stats.Analysis, account: Sequence[str], *, pictures: bool = True) -> None:
    _checks(analysis, account[1:])
    st.subheader("Answer", anchor=False)
    for finding in analysis.findings:
        kind = "failed" if finding.outcome == "no verdict" else ""
        show.say(verdicts.sentence(finding), kind, verdicts.lead(finding))
    show.aside(account[0])
    with st.expander("The figures, which cannot be trusted") if analysis.failed else st.container():
        primary = [each for each in analysis.findings if each.metric == analysis.findings[0].metric]
        if pictures:
            _intervals(primary)
            if (look := primary[0].interim) and look.boundary:
                _look(look, look.boundary)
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
        for label, content, name, kind in (
            (
                "Report (HTML)",
                lambda: report.html(analysis, account, code),
                "report.html",
                "text/html",
            ),
            ("Results (CSV)", lambda: spreadsheet.results_csv(analysis), "results.csv", "text/csv"),
            ("Python", lambda: code, "analysis.py", "text/x-python"),
        ):
            st.download_button(
                label, content, name, kind, on_click="ignore", icon=":material/download:"
            )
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


def _intervals(findings: Sequence[stats.Finding]) -> None:
    rows = []
    for finding in findings:
        arm = f"{markup.shorten(finding.arm, 24)}, " if len(findings) > 1 else ""
        for name, each in verdicts.intervals(finding).items():
            colour = PLANNED if finding.interim else PLAIN if name == "Plain" else ADJUSTED
            rows.append(Row(arm + name, each.difference, colour))
    if rows:
        ends = [0, *(end for row in rows for end in (row.estimate.low, row.estimate.high))]
        plots.intervals(
            rows, difference_axis(findings[0], ends), style=verdicts.gap_style(findings[0])
        )


def difference_axis(finding: stats.Finding, values: Sequence[float]) -> Axis:
    title = f"Difference in {markup.shorten(finding.metric, 24)}"
    return Axis.around(
        title + (", points" if finding.binary else "" if finding.cap is None else ", capped"),
        values,
        "points" if finding.binary else "+,~r",
    )


def _look(look: stats.Interim, line: stats.Boundary) -> None:
    edge = max(5.0, min(abs(look.z), 40) + 1)
    chart = Chart(
        Axis("Share of the full test", 0, max(1, line.information[-1]), PERCENT),
        Axis("z", -edge, edge),
        220,
    )
    rules.draw_line(chart, line.information, line.z, rules.OBF, tip="The line at each look so far")
    now, z = line.information[-1], float(np.clip(look.z, -edge, edge))
    chart.dots(now, z, PLAIN, size=160, tip=f"z = {look.z:.3f}")
    chart.label(
        now,
        z,
        "This look",
        PLAIN,
        align="right" if now > 0.3 else "left",
        dx=-12 if now > 0.3 else 12,
    )
    chart.show(
        "This look's z against the line.", f"z is {look.z:.2f}, and the line {look.line:.2f}."
    )
