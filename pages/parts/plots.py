"""The pictures that several pages share: intervals, spreads, bars and beliefs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stats import Estimate, Posterior

from . import formats
from .axis import LIFT, Axis
from .chart import Chart
from .formats import Format
from .theme import BELIEF, FAINT, INK

LIFT_TITLE = "Lift, B against A"


class Row(NamedTuple):
    name: str
    estimate: Estimate
    colour: str


def stacked(x: Axis, rows: int, height: int) -> Chart:
    """A chart whose rows run from y = 0 downwards, each with room for its name above it."""
    return Chart(x, Axis(None, 0.6 - rows, 0.7), height)


def intervals(
    rows: Sequence[Row],
    x: Axis | None = None,
    *,
    style: Format = formats.lift,
    truth: float | None = None,
    height: int | None = None,
    values: bool = True,
) -> None:
    """Each estimate as a dot on its interval."""
    ends = [end for row in rows for end in (row.estimate.low, row.estimate.high)]
    x = x or Axis.around(LIFT_TITLE, [0, truth or 0, *ends], LIFT)
    chart = stacked(x, len(rows), height or 60 + 52 * len(rows))
    for place in range(len(rows)):
        chart.across(-place, FAINT, dash="solid")
    # In pieces, so that it does not run through the rows' names.
    pieces = np.array([[-place - 0.3, 0.08 - place] for place in range(len(rows))])
    chart.line([0, 0], pieces, INK, width=1.2, tip="No difference")
    if truth is not None:
        chart.upright(truth, text=f"True effect {style(truth)}")
    told = [f"{row.name}: {formats.estimate(row.estimate, style)}" for row in rows]
    for place, ((name, estimate, colour), tip) in enumerate(zip(rows, told, strict=True)):
        chart.line([estimate.low, estimate.high], [-place, -place], colour, width=5, tip=tip)
        chart.dots(estimate.value, -place, colour, size=170, tip=tip)
        chart.label(x.low, -place, tip if values else name, colour, dy=-14)
    chart.show("Each estimate as a dot on its interval.", "; ".join(told))


def spreads(
    rows: Sequence[Row],
    truth: float,
    x: Axis | None = None,
    *,
    style: Format = formats.lift,
    height: int = 300,
) -> None:
    """Each analysis's estimates over many reruns, as a histogram around the truth."""
    ends = [np.quantile(row.estimate.value, [0.005, 0.995]) for row in rows]
    x = x or Axis.around("Estimated lift in each rerun", [truth, *np.ravel(ends)], LIFT)
    edges = np.linspace(x.low, x.high, 61)
    counts = [np.histogram(row.estimate.value, edges)[0] for row in rows]
    chart = Chart(x, Axis(None, 1 - len(rows), 1), height)
    for place, (row, count) in enumerate(zip(rows, counts, strict=True)):
        seen = count > 0
        tips = [
            f"{n} reruns near {style(at)}"
            for n, at in zip(count[seen], edges[:-1][seen], strict=True)
        ]
        tops = 0.72 * count[seen] / np.max(counts) - place
        chart.boxes((edges[:-1][seen], edges[1:][seen]), (-place, tops), row.colour, tip=tips)
        chart.across(-place, FAINT, dash="solid")
        chart.label(x.low, 0.5 - place, row.name, row.colour)
    chart.upright(truth, text=f"True effect {style(truth)}")
    centres = "; ".join(f"{row.name} averages {style(row.estimate.value.mean())}" for row in rows)
    chart.show(
        "Histograms of estimates over many reruns.", f"True effect {style(truth)}. {centres}"
    )


def bars(
    rows: Sequence[tuple[str, float, str]], x: Axis, style: Format, *, height: int = 260
) -> None:
    """Named bars, from (name, value, colour)."""
    chart = stacked(x, len(rows), height)
    told = [f"{name}: {style(value)}" for name, value, _ in rows]
    for place, ((_, value, colour), tip) in enumerate(zip(rows, told, strict=True)):
        chart.boxes((0, value), (-place - 0.25, 0.12 - place), colour, tip=tip)
        chart.label(x.low, 0.12 - place, tip, colour, dy=-9)
    chart.show(f"{x.title}, as bars.", "; ".join(told))


def belief(
    posterior: Posterior, x: Axis, *, style: Format = formats.lift, height: int = 320
) -> tuple[Chart, float]:
    """A posterior, shaded over its credible interval. Also the density that is drawn as 1."""
    chart = Chart(x, Axis(None, -32 / (height - 70), 1.14), height)
    inside = np.linspace(posterior.low, posterior.high, 25)
    grid = grid_under(posterior)
    peak = float(posterior.density(grid).max())
    tip = f"95% credible interval: {formats.interval(posterior.low, posterior.high, style)}"
    chart.area(inside, posterior.density(inside) / peak, BELIEF, tip=tip)
    chart.line(grid, posterior.density(grid) / peak, BELIEF, width=3, tip="Posterior")
    chart.line(inside[[0, -1]], [0, 0], BELIEF, width=5, tip=tip)
    chart.label(
        posterior.median, 0, "95% credible", BELIEF, align=chart.inward(posterior.median), dy=13
    )
    chart.label(
        posterior.median, 1, "Posterior", BELIEF, align=chart.inward(posterior.median), dy=-11
    )
    # Only as tall as the curve, so that it never runs through the labels.
    chart.line([0, 0], [0, 1], INK, width=1.2, tip="No difference")
    return chart, peak


def grid_under(belief: Posterior) -> NDArray[np.float64]:
    """Where a bell-shaped belief is worth drawing."""
    return belief.median + (belief.high - belief.low) * np.linspace(-1, 1, 51)
