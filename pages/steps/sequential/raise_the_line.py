"""Raise a level line until it keeps 5% false alarms: Pocock's."""

from dataclasses import dataclass

import numpy as np

import stats
from pages.parts import formats, paths
from pages.parts.colours import MISLEADING, PLAIN, PLANNED
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting

from . import hundred_tests
from .hundred_tests import DAYS, LOOKS

POCOCK = 2.615
HEIGHTS = [1.96, *(round(2 + step / 40, 3) for step in range(41) if step not in (24, 25)), POCOCK]


@dataclass(frozen=True)
class Settings:
    line: float = setting(
        1.96, Slider("Height of the line", "line", 1.96, 3.0, 0.005, live_stops=HEIGHTS)
    )


def scene(settings: Settings) -> Scene:
    line, z = settings.line, hundred_tests.paths()
    alarms, stops = stats.Boundary.from_line(LOOKS, line).spent[-1], stats.first_stop(z, line)
    colour = PLANNED if line >= POCOCK else MISLEADING
    chart = paths.z_chart(hundred_tests.X, 4)
    chart.line(np.append(0, DAYS), np.insert(z, 0, 0, axis=1), PLAIN, width=1, opacity=0.25)
    paths.draw_line(chart, [0, LOOKS], line, colour)
    chart.label(LOOKS, line, f"The line: {line:g}", colour, align="right", dy=-13)
    crossings = np.where(stops.crossed, stops.z, np.nan)
    chart.dots(
        DAYS[stops.look], crossings, MISLEADING, size=130, shape="diamond", tip="A false alarm"
    )
    chart.describe(f"{stops.crossed.sum()} of these 100 tests cross.")
    return Scene(
        [chart],
        _meaning(line),
        [
            Headline(
                "False alarms",
                formats.share(alarms),
                "in the long run, with 14 looks",
                "false alarm",
            ),
            Headline("Our goal, α", "5.0%", term="alpha"),
        ],
        lambda: Hood(
            """
            The share is not counted from these 100 tests. It is calculated: the computer carries
            the distribution of z from each look to the next, and adds up the part that crosses.
            `stats.boundary(14, "pocock")` searches for the height that gives 5%, as you just did.
            """,
            f'print(f"{{stats.Boundary.from_line({LOOKS}, {line}).spent[-1]:.1%}}")',
        ),
    )


def _meaning(line: float) -> str:
    if line < POCOCK:
        return "There are still too many false alarms. Raise the line."
    if line == POCOCK:
        return (
            "You found it. This is Pocock's line: the one height at which all 14 looks together "
            "raise 5% false alarms. More looks would need a higher line."
        )
    return (
        "This is safe, but higher than needed. A higher line also misses more real effects, so "
        "lower it a little."
    )


STEP = Step(
    "sequential",
    "Raise the line",
    "How high must the line be, for 14 looks?",
    """
    We can keep all 14 [[looks|look]], if we ask for stronger evidence at each one.

    First choose the share of [[false alarms|false alarm]] that you accept. This is [[α
    (alpha)|alpha]], and it is usually 5%.

    Here are the same 100 A/A tests. Each ◆ is a test's first crossing. Drag the line up until the
    false alarms are back at 5%.
    """,
    Settings(),
    scene,
    live="line",
    reveal={"line": POCOCK},
    guess="Must the line be near 2.2, 2.6 or 3?",
    presets={"Show me": {"line": POCOCK}},
)
