"""The always-valid test as a fair bet."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

import stats
from pages.parts import formats
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import INK, MISLEADING, PLAIN, PLANNED
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, Switch, setting
from stats.sequential.textbook import msprt_line, msprt_log_ratio
from stats.simulation.paths import simulate_paths

GAMES, PLANNED_DAYS, SEED, USUAL = 100, 14, 3, 20
LAST_DAY = 2 * PLANNED_DAYS
DAYS = np.arange(1, LAST_DAY + 1)
TARGETS = {f"${target}": target for target in (2, 3, 4, 5, 7, 10, 15, USUAL, 30, 50, 100)}
TAU = stats.mde_drift()


@dataclass(frozen=True)
class Settings:
    target: int = setting(2, Scale("Stop when the money reaches", "target", TARGETS))
    real_effect: bool = setting(False, Switch("Let B really be better, by the MDE", "better"))


@cache
def log_money(real_effect: bool) -> NDArray[np.float64]:
    """Each game's money after each day, as a natural logarithm."""
    information = DAYS / PLANNED_DAYS
    se = information**-0.5
    z = simulate_paths(information, TAU * real_effect, GAMES, rng=SEED)
    return msprt_log_ratio(z * se, se, TAU)


def scene(settings: Settings) -> Scene:
    target, money = settings.target, log_money(settings.real_effect)
    stops = stats.first_stop(money, math.log(target), sides=1)
    ticks = tuple((math.log(amount), f"${amount:g}") for amount in (0.2, 0.5, 1, 2, 5, 20, 100))
    chart = Chart(
        "The money in 100 games, day by day. A mark shows where a game first reaches the target.",
        Axis.counting("Day of the test", 0, LAST_DAY, (0, 7, 14, 21, 28)),
        Axis("Money (each step up multiplies it)", math.log(0.18), math.log(200), ticks=ticks),
    )
    chart.line(np.append(0, DAYS), np.insert(money, 0, 0, axis=1), PLAIN, width=1, opacity=0.3)
    chart.across(0, tip="The average, over very many games with no real effect")
    chart.label(LAST_DAY, 0, "Average with no real effect: $1", align="right", dy=-10)
    chart.line([0, LAST_DAY], math.log(target), PLANNED, width=3, tip="The target")
    chart.label(0, math.log(target), f"Target: ${target}", PLANNED, dx=4, dy=14)
    reached = np.where(stops.crossed, stops.z.clip(max=chart.y.high), np.nan)
    colour, shape = (INK, "circle") if settings.real_effect else (MISLEADING, "diamond")
    chart.dots(DAYS[stops.look], reached, colour, size=100, shape=shape, tip="Reached the target")
    count = f"{stops.crossed.sum()} of {GAMES}"
    chart.describe(f"{count} games reach it.")
    line = stats.always_valid_boundary(PLANNED_DAYS, TAU, alpha=1 / target)
    power = formats.share(stats.operating_characteristics(line, TAU).power, 0)
    return Scene(
        [chart],
        _meaning(settings, power),
        [
            Headline("Games that reach it", count, "in these 28 days"),
            Headline(
                "With no real effect, at most",
                f"1 in {target}",
                f"so α = {formats.share(1 / target, 0)}",
                "alpha",
            ),
            Headline("Power at the MDE", power, "within 14 days", "power"),
        ],
        lambda: Hood(
            r"""
            The money is a likelihood ratio: how much better a real effect explains the data than no
            effect does. The real effect's size is unknown, so it is averaged over a bell curve with
            an SD of τ, here the MDE. This test is the **mSPRT**, and the limit of 1 in *target* is
            Ville's inequality.

            It is a limit for a game that never ends, so fewer games reach the target within 28
            days.
            """,
            f"""
            line = stats.always_valid_boundary({PLANNED_DAYS}, tau=stats.mde_drift(), alpha=1 / {target})
            print(f"{{stats.operating_characteristics(line, stats.mde_drift()).power:.0%}}")
            """,
            [msprt_log_ratio, msprt_line],
        ),
    )


def _meaning(settings: Settings, power: str) -> str:
    target = settings.target
    if settings.real_effect:
        return (
            "B really is better, so the bet now wins on average. The money grows, and reaches "
            "the target in more and more games."
        )
    reason = (
        f"If more than 1 game in {target} stopped with ${target}, the average would be more than "
        "$1."
    )
    if target != USUAL:
        return f"{reason} A fair bet cannot do that, however long you play. Drag the target to $20."
    return (
        f"{reason} So $20 keeps false alarms under 5%, at any time. The price is power: {power}, "
        "where one look has 80%."
    )


STEP = Step(
    "sequential",
    "Look whenever you like",
    "What if we cannot plan the looks?",
    """
    Then turn the test into a bet. Put $0.50 on B: each order from B adds 1% to it, and each from A
    takes 1% away. Put another $0.50 on A in the same way. With no real effect, both orders are
    equally likely, so the bet is **fair**: whenever you stop, you have $1 on average.

    Usually neither group gets far ahead, and you lose a little: 1% up and 1% down leaves less than
    before. Rarely, luck puts one far ahead, and its bet grows past $20. These few large wins
    balance the many small losses.

    So stop, and report a difference, when the total reaches a target. This rule is
    [[always-valid]]. Each grey path is one test's total. It bets some of the $1 at 1% an
    order, some at 2%, and so on, since a larger effect rewards a bolder bet. Each part is fair.
    """,
    Settings(),
    scene,
    live="target",
    reveal={"target": USUAL},
    presets={"The usual target": {"target": USUAL}},
)
