"""The pictures that several steps share: intervals, reruns, bars and beliefs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stats import Estimate, Posterior

from . import formats
from .axis import LIFT, Axis
from .chart import HEIGHT, Chart
from .colours import BELIEF, FAINT, INK, MISLEADING, PLAIN
from .formats import Format

LIFT_TITLE = "Lift: how much better B is than A"


class Row(NamedTuple):
    name: str
    estimate: Estimate
    colour: str


def stacked(alt: str, x: Axis, rows: int, height: int = HEIGHT) -> Chart:
    """A chart whose rows run from y = 0 downwards, each with room for its name above it."""
    return Chart(alt, x, Axis(None, 0.6 - rows, 0.6), height)


def intervals(
    rows: Sequence[Row],
    x: Axis | None = None,
    *,
    style: Format = formats.lift,
    truth: float | None = None,
    height: int | None = None,
    values: bool = True,
) -> Chart:
    """Each estimate as a dot on its interval."""
    ends = [end for row in rows for end in (row.estimate.low, row.estimate.high)]
    x = x or Axis.around(LIFT_TITLE, [0, truth or 0, *ends], LIFT)
    chart = stacked(
        "Each estimate as a dot on its interval.", x, len(rows), height or 70 + 52 * len(rows)
    )
    places = -np.arange(len(rows))[:, None]
    chart.line([x.low, x.high], places, FAINT, width=1.2)
    # In pieces, so that it does not run through the rows' names.
    chart.line(0, places + np.array([-0.3, 0.08]), INK, width=1.2, tip="No difference")
    if truth is not None:
        chart.upright(truth, text=f"True lift {style(truth)}")
    told = [f"{row.name}: {formats.estimate(row.estimate, style)}" for row in rows]
    for place, ((name, estimate, colour), tip) in enumerate(zip(rows, told, strict=True)):
        chart.line([estimate.low, estimate.high], -place, colour, width=5, tip=tip)
        chart.dots(np.clip(estimate.value, x.low, x.high), -place, colour, size=170, tip=tip)
        chart.label(x.low, -place, tip if values else name, colour, dy=-17)
    chart.describe("; ".join(told))
    return chart


def interval_stack(
    chart: Chart,
    estimates: Estimate,
    y: NDArray[np.float64],
    marked: NDArray[np.bool_],
    colours: tuple[str, str],
    thickness: float,
) -> None:
    """One thin interval a rerun, at the heights `y`. The `marked` ones are thicker, with a diamond."""
    for chosen, colour, half in ((~marked, colours[0], 0.3), (marked, colours[1], 0.42)):
        at = np.where(chosen, y, np.nan)
        ends = at - half * thickness, at + half * thickness
        chart.boxes(
            (estimates.low, estimates.high), ends, colour, opacity=0.55 if half < 0.4 else 1
        )
    inside = np.clip(estimates.value, chart.x.low, chart.x.high)
    chart.dots(inside, np.where(marked, y, np.nan), colours[1], size=110, shape="diamond")


def coverage(
    rows: Sequence[Row],
    truth: float,
    x: Axis,
    *,
    style: Format = formats.lift,
    drawn: int = 20,
    so_far: int | None = None,
    height: int = HEIGHT,
) -> Chart:
    """Each analysis's intervals in its first reruns. Those that miss the truth stand out."""
    alt = (
        "Intervals from many reruns, stacked around the true effect. Those that miss it are marked."
    )
    chart = Chart(alt, x, Axis(None, -len(rows), 0), height)
    top = 20 * len(rows) / (height - 66)  # The share of each row that its name takes.
    thickness, shown = (0.97 - top) / drawn, np.arange(drawn) < (so_far or drawn)
    for place, row in enumerate(rows):
        first = row.estimate[:drawn]
        y = np.where(shown, -place - top - thickness * (np.arange(drawn) + 0.5), np.nan)
        colours = PLAIN if row.colour == MISLEADING else row.colour, MISLEADING
        interval_stack(chart, first, y, ~first.covers(truth), colours, thickness)
        chart.across(-place, FAINT, dash="solid")
        chart.label(x.low, -place, row.name, row.colour, dy=11)
    chart.upright(truth, text=f"True effect {style(truth)}")
    chart.label(x.high, -len(rows), "◆ misses", MISLEADING, align="right", dy=-10)
    return chart


def spreads(rows: Sequence[Row], truth: float, x: Axis, height: int = HEIGHT) -> Chart:
    """Each analysis's estimates over many reruns, as a histogram around the truth."""
    edges = np.linspace(x.low, x.high, 51)
    counts = [np.histogram(row.estimate.value, edges)[0] for row in rows]
    alt = "Histograms of the estimates from many reruns, one for each analysis."
    chart = Chart(alt, x, Axis(None, 1 - len(rows), 1), height)
    for place, (row, count) in enumerate(zip(rows, counts, strict=True)):
        tops = np.where(count > 0, 0.8 * count / np.max(counts) - place, np.nan)
        tips = [f"{n} reruns" for n in count]
        chart.boxes((edges[:-1], edges[1:]), (-place, tops), row.colour, tip=tips)
        chart.across(-place, FAINT, dash="solid")
        chart.label(x.low, 0.7 - place, row.name, row.colour)
    chart.upright(truth, text=f"True effect {formats.lift(truth)}")
    means = (f"{row.name} averages {formats.lift(row.estimate.value.mean())}" for row in rows)
    chart.describe("; ".join(means))
    return chart


def bars(
    rows: Sequence[tuple[str, float, str]], x: Axis, style: Format, *, height: int = HEIGHT
) -> Chart:
    """Named bars, from (name, value, colour)."""
    chart = stacked(f"{x.title}, as bars.", x, len(rows), height)
    told = [f"{name}: {style(value)}" for name, value, _ in rows]
    for place, ((_, value, colour), tip) in enumerate(zip(rows, told, strict=True)):
        chart.boxes((0, value), (-place - 0.25, 0.12 - place), colour, tip=tip)
        chart.label(x.low, 0.12 - place, tip, colour, dy=-10)
    chart.describe("; ".join(told))
    return chart


def belief(posterior: Posterior, x: Axis, alt: str, height: int = HEIGHT) -> tuple[Chart, float]:
    """A posterior of the lift, shaded where B is better. Also the density that is drawn as 1."""
    chart = Chart(alt, x, Axis(None, -30 / (height - 70), 1.1), height)
    grid = grid_under(posterior)
    peak, better = float(posterior.density(grid).max()), np.unique(grid.clip(0))
    chart.area(better, posterior.density(better) / peak, BELIEF, opacity=0.35, tip="B is better")
    chart.line(grid, posterior.density(grid) / peak, BELIEF, width=3, tip="Posterior")
    tip = f"95% credible interval: {formats.interval(posterior.low, posterior.high)}"
    chart.line([posterior.low, posterior.high], 0, BELIEF, width=6, tip=tip)
    chart.line(0, [0, 1], INK, width=1.2, tip="No difference")
    align = chart.inward(posterior.median)
    chart.label(posterior.median, 0, "95% credible interval", BELIEF, align=align, dy=15)
    chart.label(posterior.median, 1, "Posterior", BELIEF, align=align, dy=-11)
    chart.describe(f"The posterior centres on {formats.lift(posterior.median)}. {tip}.")
    return chart, peak


def grid_under(belief: Posterior) -> NDArray[np.float64]:
    """Where a bell-shaped belief is worth drawing."""
    return belief.median + (belief.high - belief.low) * np.linspace(-1, 1, 51)
