"""Paths of z against a stopping line."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

import stats

from . import formats
from .axis import Axis
from .chart import Chart
from .colours import INK, MISLEADING, PLAIN

Z_TITLE = "z: the gap, in standard errors"
ALT = (
    "Each test's z over time, against a stopping line. A mark shows where a test first crosses it."
)


def z_chart(x: Axis, edge: float) -> Chart:
    return Chart(ALT, x, Axis(Z_TITLE, -edge, edge))


def draw_line(
    chart: Chart,
    x: ArrayLike,
    z: ArrayLike,
    colour: str,
    *,
    dash: str = "solid",
    width: float = 3,
    both: bool = True,
    tip: str = "The line",
) -> None:
    """A stopping line, and its mirror below zero. A lone look is drawn as a short bar."""
    places, line = np.asarray(x, dtype=float), np.minimum(z, 100.0) * np.ones_like(x)
    if len(places) == 1:
        places, line = places - [(chart.x.high - chart.x.low) / 20, 0], line.repeat(2)
    elif np.ptp(line) == 0:  # The browser pays for every point, and a level line needs two.
        places, line = places[[0, -1]], line[:2]
    chart.line(places, [line, -line] if both else line, colour, dash=dash, width=width, tip=tip)


def draw_futility(chart: Chart, line: stats.Boundary, length: float = 1) -> None:
    """`length` is the full test's, on the chart's axis."""
    assert line.futility is not None
    looks = length * line.information[:-1]
    draw_line(chart, looks, line.futility, INK, dash="dotted", width=2, both=False, tip="Give up")
    chart.label(looks[-1], line.futility[-1], "Give up below", INK, align="right", dy=22)


def draw_paths(
    chart: Chart,
    x: NDArray[np.float64],
    paths: NDArray[np.float64],
    stops: stats.Stops,
    *,
    real_effect: bool = False,
    start: float = 0,
) -> None:
    """Each path from `start` up to its stop. A wrong stop is marked as misleading."""
    alone = len(paths) == 1
    so_far = np.where(np.arange(len(x)) <= stops.look[:, None], paths, np.nan)
    places, so_far = np.append(chart.x.low, x), np.insert(so_far, 0, start, axis=1)
    right = stops.won & real_effect
    wrong = stops.crossed & ~right
    for chosen, colour, opacity in (
        (~stops.crossed, PLAIN, 0.45),
        (right, INK, 0.45),
        (wrong, MISLEADING, 0.8),
    ):
        lines = np.where(chosen[:, None], so_far, np.nan)
        chart.line(places, lines, colour, width=3 if alone else 1, opacity=1 if alone else opacity)
    ends = np.take_along_axis(paths, stops.look[:, None], axis=1)[:, 0]
    ends = ends.clip(chart.y.low, chart.y.high)
    chart.dots(x[stops.look], np.where(right, ends, np.nan), INK, size=80, tip="A win")
    name = "Stopped the wrong way" if real_effect else "A false alarm"
    chart.dots(
        x[stops.look],
        np.where(wrong, ends, np.nan),
        MISLEADING,
        size=130,
        shape="diamond",
        tip=name,
    )
    chart.describe(
        f"{stops.crossed.sum()} of {formats.plural(len(paths), 'test')} crossed the line."
    )
