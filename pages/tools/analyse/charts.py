"""An analysis's pictures, for the page and the report alike."""

from collections.abc import Sequence

import numpy as np

import stats
from pages.parts import formats, markup, paths, plots
from pages.parts.axis import PERCENT, POINTS, Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, INK, PLAIN, PLANNED
from pages.parts.plots import Row

from . import verdicts

HEIGHT = 300


def intervals(findings: Sequence[stats.Finding]) -> Chart | None:
    """One metric's differences. None if no finding has an interval."""
    rows = []
    for finding in findings:
        arm = f"{markup.shorten(finding.arm, 24)}, " if len(findings) > 1 else ""
        for name, each in verdicts.intervals(finding).items():
            colour = PLANNED if finding.interim else PLAIN if name == "Plain" else ADJUSTED
            rows.append(Row(arm + name, each.difference, colour))
    if not rows:
        return None
    ends = [0, *(end for row in rows for end in (row.estimate.low, row.estimate.high))]
    return plots.intervals(
        rows, difference_axis(findings[0], ends), style=verdicts.gap_style(findings[0])
    )


def difference_axis(finding: stats.Finding, values: Sequence[float]) -> Axis:
    unit = ", points" if finding.binary else "" if finding.cap is None else ", capped"
    title = f"Difference in {markup.shorten(finding.metric, 24)}{unit}"
    return Axis.around(title, values, POINTS if finding.binary else "+,~r")


def _z_chart(alt: str, x: Axis, z: Sequence[float]) -> Chart:
    edge = max(5.0, min(np.abs(np.nan_to_num(z)).max(), 40) + 1)
    return Chart(alt, x, Axis("z", -edge, edge), HEIGHT)


def path(analysis: stats.Analysis) -> Chart | None:
    """The primary metric's evidence at each known look, against the lines. Up is better."""
    looks = [
        (each, each.interim)
        for each in analysis.findings
        if each.role == "primary" and each.interim
    ]
    if not looks or not (so_far := looks[0][1].boundary):
        return None
    line = looks[0][1].plan or so_far
    x = Axis("Share of the full test", 0, max(1, so_far.information[-1]), PERCENT)
    edge = max(5.0, min(max(abs(look.z) for _, look in looks), 40) + 1)
    y = Axis("Evidence: up is better", -edge, edge, ticks=((0, ""),))
    chart = Chart("The evidence at each look, against the planned lines.", x, y, HEIGHT, margin=86)
    paths.draw_line(chart, line.information, line.z, PLANNED, tip="The line")
    end = min(line.z[-1], edge)
    chart.heading(
        f"{markup.shorten(looks[0][0].metric)} alone: this does not show the guardrails"
        if analysis.options.guardrails
        else markup.shorten(looks[0][0].metric)
    )
    chart.name_lines([(end, "Better", PLANNED), (-end, "Worse", PLANNED)])
    if line.futility is not None and len(line.futility):
        paths.draw_futility(chart, line)
    for finding, look in looks:
        assert look.boundary
        z = (look.path if finding.higher_is_better else -look.path).clip(-edge, edge)
        at, z = look.boundary.information[np.isfinite(z)], z[np.isfinite(z)]
        chart.line(at, z, PLAIN)
        chart.dots(at, z, PLAIN, size=110 if len(at) < 20 else 20)
        align, dx = ("right", -12) if at[-1] > 0.3 else ("left", 12)
        name = f"{markup.shorten(finding.arm, 20)}, now"
        chart.label(at[-1], z[-1], name, INK, align=align, dx=dx, dy=-10)
    chart.describe(f"The test is {so_far.information[-1]:.0%} of the way through.")
    return chart


def _users_axis(series: stats.Series) -> Axis:
    return Axis("Users so far", 0, series.users[-1] * 1.02, "~s")


def z_path(series: stats.Series, seen: stats.Monitoring) -> Chart:
    chart = _z_chart("The path of z against the line.", _users_axis(series), seen.z.tolist())
    z, stop = seen.z.clip(chart.y.low, chart.y.high), seen.decided
    paths.draw_line(chart, series.users, seen.line, PLANNED)
    chart.label(
        chart.x.high,
        -min(seen.line[-1], chart.y.high - 1),
        "The line",
        PLANNED,
        align="right",
        dy=-12,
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
    chart.describe(tips[stop])
    return chart


def interval_path(series: stats.Series, seen: stats.Monitoring) -> Chart:
    finding, values = series.analysis.findings[0], seen.estimates.value
    later = slice(len(series.users) // 5, None)
    y = difference_axis(finding, [0, *values[later], *seen.low[later], *seen.high[later]])
    chart = Chart("The difference with its interval at each look.", _users_axis(series), y, HEIGHT)
    style = verdicts.gap_style(finding)
    tips = [
        f"Look {look + 1}: "
        f"{formats.interval(low, high, style) if np.isfinite(low) else 'no interval'}"
        for look, low, high in zip(series.looks, seen.low, seen.high, strict=True)
    ]
    chart.area(series.users, seen.high, PLANNED, base=seen.low, tip=tips[seen.decided])
    chart.across(0)
    chart.line(series.users, values, PLAIN)
    chart.dots(series.users, values.clip(y.low, y.high), PLAIN, size=25, tip=tips)
    chart.heading("The interval, allowing for the looks", PLANNED)
    chart.describe(tips[seen.decided])
    return chart
