"""Paths of z against a stopping line."""

import numpy as np
from numpy.typing import NDArray

import stats
from pages.parts import formats, rules
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.theme import INK, MISLEADING, PLAIN

Z_EDGE = 5.5
# With more looks than this, their dots would run together.
MOST_DOTS = 30


def draw_paths(
    line: stats.Boundary, paths: NDArray[np.float64], rule: str, *, real_effect: bool
) -> None:
    """Each path up to its stop. A wrong stop is marked as misleading."""
    chart = Chart(Axis("Share of the full test", 0, 1, PERCENT), Axis("z", -Z_EDGE, Z_EDGE), 310)
    stops, alone = stats.first_stop(paths, line.z), len(paths) == 1
    so_far = np.where(np.arange(len(line.z)) <= stops.look[:, None], paths, np.nan)
    x, so_far = np.append(0, line.information), np.insert(so_far, 0, 0, axis=1)
    chart.line(
        x, so_far[~stops.crossed], PLAIN, width=2.5 if alone else 1, opacity=1 if alone else 0.35
    )
    right = stops.won & real_effect
    for chosen, colour, shape, name in (
        (right, INK, "circle", "Win"),
        (
            stops.crossed & ~right,
            MISLEADING,
            "diamond",
            "Wrong way" if real_effect else "False alarm",
        ),
    ):
        chart.line(
            x, so_far[chosen], colour, width=2.5 if alone else 1.2, opacity=1 if alone else 0.55
        )
        at, z = line.information[stops.look[chosen]], stops.z[chosen]
        tips = [
            f"{name} at look {look + 1}: z = {formats.decimal(each)}"
            for look, each in zip(stops.look[chosen], z, strict=True)
        ]
        chart.dots(at, z.clip(-Z_EDGE, Z_EDGE), colour, size=110, shape=shape, tip=tips)
    if alone and len(line.z) <= MOST_DOTS:
        chart.dots(
            x[1:], np.where(abs(so_far[0, 1:]) < Z_EDGE, so_far[0, 1:], np.nan), PLAIN, size=18
        )
    rules.draw_line(chart, line.information, line.z, rule)
    chart.label(
        1,
        line.z[-1],
        f"{rule}: {'ends at ' if np.ptp(line.z) > 0.005 else ''}±{line.z[-1]:.2f}",
        rules.colour(rule),
        align="right",
        dy=-16,
    )
    outcome = f"{stops.crossed.sum()} of {len(paths)} stopped at the line"
    chart.label(1, -Z_EDGE, outcome, align="right", dy=-10)
    chart.show("Paths of z against a stopping line.", f"{rule}: {outcome}.")
