"""Tilt the line, while its height keeps alpha: from Pocock's to O'Brien and Fleming's."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

import stats
from pages.parts import formats, paths
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import SAMPLES, Chart
from pages.parts.colours import PLAIN, PLANNED
from pages.parts.plan_names import line_table
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting
from stats.sequential.boundaries import tilted_line
from stats.sequential.textbook import obf_spending, pocock_spending

from . import rules

FULL_TILT = 0.5
_tilted = lru_cache(maxsize=256)(tilted_line)


def _tilt_name(tilt: float) -> str:
    return {0: "level (Pocock)", FULL_TILT: "full (O'Brien–Fleming)"}.get(
        tilt, f"{tilt / FULL_TILT:.0%}"
    )


@dataclass(frozen=True)
class Settings(rules.Lines):
    tilt: float = setting(FULL_TILT, Slider("Tilt", "tilt", 0.0, FULL_TILT, 0.025, _tilt_name))
    looks: int = setting(14, replace(rules.LOOKS, folded=True))
    other: str = setting(rules.OBF, rules.rule_choice("spender", "Compare with", folded=True))


def scene(settings: Settings) -> Scene:
    line = _tilted(settings.looks, settings.tilt, alpha=settings.alpha)
    other = settings.line(settings.other, settings.looks)
    power = stats.operating_characteristics(line, settings.mde_drift).power
    return Scene(
        [_lines(line, other, settings.other), _spending(line, other, settings)],
        _meaning(settings, line),
        [
            Headline(
                "False alarms in all", formats.share(line.spent[-1]), "at every tilt", "alpha"
            ),
            Headline("The line at the last look", f"{line.z[-1]:.2f}"),
            Headline("Power at the MDE", formats.share(power, 0), "one look has 80%", "power"),
        ],
        lambda: Hood(
            rf"""
            The line is $z = c / t^{{{settings.tilt:g}}}$, where $t$ is the share of the test so
            far. The height $c$ is solved to keep α. A power of 0 is Pocock's line, and 0.5 is
            O'Brien and Fleming's.

            These shapes need every look planned. A **spending function** only says how much of α
            may be used by each $t$, so the looks can fall anywhere. O'Brien–Fleming-type spending
            is applied over both sides, or with α/2 on each side as in gsDesign. So three lines
            share that name.
            """,
            f"""
            from abplayground.stats.sequential.boundaries import tilted_line

            print({settings.code(settings.other, settings.looks)})
            line = tilted_line({settings.looks}, {settings.tilt}, alpha={settings.alpha})
            print(f"{{line.z[-1]:.2f}}")
            """,
            [obf_spending, pocock_spending],
            [line_table(line)],
        ),
    )


def _looks_axis(looks: int) -> Axis:
    return Axis.counting("Look", 0.4, looks + 0.6, sorted({1, (looks + 1) // 2, looks}))


def _lines(line: stats.Boundary, other: stats.Boundary, name: str) -> Chart:
    looks = np.arange(1, len(line.z) + 1)
    chart = Chart("The line at each look.", _looks_axis(len(looks)), Axis("The line for z", 0, 8))
    paths.draw_line(chart, looks, other.z, PLAIN, dash="dashed", width=1.5, both=False, tip=name)
    paths.draw_line(chart, looks, line.z, PLANNED, both=False)
    tips = [f"Look {look}: {z:.2f}" for look, z in zip(looks, line.z, strict=True)]
    chart.dots(looks, np.where(line.z < 8, line.z, np.nan), PLANNED, size=45, tip=tips)
    chart.label(chart.x.high, 7.5, f"{SAMPLES['solid']} Your line", PLANNED, align="right")
    chart.label(chart.x.high, 7.5, f"{SAMPLES['dashed']} {name}", PLAIN, align="right", dy=18)
    chart.describe(f"It goes from {line.z[0]:.2f} to {line.z[-1]:.2f}.")
    return chart


def _spending(line: stats.Boundary, other: stats.Boundary, settings: Settings) -> Chart:
    looks, before = np.arange(1, len(line.z) + 1), np.append(0, line.spent[:-1])
    y = Axis("False alarms so far", 0, 1.1 * max(other.spent[-1], settings.alpha), PERCENT)
    chart = Chart("How much of the budget each look spends.", _looks_axis(len(looks)), y)
    tips = [
        f"Look {n} spends {formats.share(cost, 2)}" for n, cost in enumerate(line.spent - before, 1)
    ]
    chart.boxes((looks - 0.45, looks + 0.45), (before, line.spent), PLANNED, tip=tips)
    total = f"{settings.other}: {formats.share(other.spent[-1])} in all"
    chart.line(looks, other.spent, PLAIN, dash="dashed", width=1.5, tip=total)
    chart.across(settings.alpha, dash="solid")
    chart.label(
        chart.x.low, settings.alpha, f"The budget: {formats.share(settings.alpha, 0)}", dx=4, dy=-10
    )
    chart.heading("Each block is one look", PLANNED)
    return chart


def _meaning(settings: Settings, line: stats.Boundary) -> str:
    if settings.looks == 1:
        return "One look spends the whole budget at once, so the tilt changes nothing."
    half = settings.looks // 2
    spent = (
        f"The first {formats.plural(half, 'look')} use{'s' * (half == 1)} "
        f"{formats.share(line.spent[half - 1] / settings.alpha, 0)} of the budget."
    )
    if settings.tilt == 0:
        return (
            f"{spent} But early looks have few users, and seldom see a real lift. So a level line "
            "loses power."
        )
    if settings.tilt < FULL_TILT:
        return (
            f"{spent} What they save goes to the later looks, so the line ends lower, and power "
            "rises."
        )
    return (
        f"This is O'Brien and Fleming's line. {spent} It stops early only for a very large gap, "
        "and keeps nearly all the power of one look."
    )


STEP = Step(
    "sequential",
    "A budget",
    "Is a level line the best way to use the 5%?",
    """
    Think of the 5% of false alarms as a **budget** for the whole test. Every look spends some of
    it.

    A level line spends most at the first looks. We can tilt the line: higher at the start, and
    lower at the end. For each tilt, the computer finds the height that spends exactly 5%, as you
    did in the last step.

    Why tilt? Here every look adds equally many users. The early ones have few, so they seldom find
    a real lift. Budget that is spent there is mostly wasted.

    The shape is our choice: any that spends 5% is valid. At full tilt, the line halves whenever the
    users are multiplied by four. That choice is called the **O'Brien–Fleming** line.

    Drag the tilt, and watch the [[power]]: how often the test finds a true lift as large as its
    [[MDE]].
    """,
    Settings(),
    scene,
    live="tilt",
    reveal={"tilt": 0.5},
    opening=lambda: {"tilt": 0.0, "other": rules.POCOCK},
    presets={"Four looks": {"looks": 4, "tilt": FULL_TILT}},
)
