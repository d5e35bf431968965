"""One A/A test day by day, and then a hundred."""

from dataclasses import dataclass

import numpy as np

import stats
from pages.parts import formats, paths
from pages.parts.chart import Chart
from pages.parts.colours import MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, setting

from . import hundred_tests
from .hundred_tests import DAYS, LOOKS, TESTS

ONE_LOOK = 1.96
# Each stop is a number of tests, and the days that they have run.
MOMENTS = {f"one test, day {day}": (1, day) for day in range(1, LOOKS + 1)}
MOMENTS |= {f"{tests} tests": (tests, LOOKS) for tests in (2, 3, 5, *range(10, TESTS + 1, 10))}


@dataclass(frozen=True)
class Settings:
    moment: tuple[int, int] = setting((TESTS, LOOKS), Scale("So far", "shown", MOMENTS))


def scene(settings: Settings) -> Scene:
    tests, day = settings.moment
    z = hundred_tests.paths()[:tests, :day]
    stops = stats.first_stop(z, ONE_LOOK)
    chart = paths.z_chart(hundred_tests.X, 4)
    paths.draw_line(chart, [0, LOOKS], ONE_LOOK, MISLEADING, dash="dashed")
    chart.label(LOOKS, ONE_LOOK, "The line: 1.96", MISLEADING, align="right", dy=-13)
    paths.draw_paths(chart, DAYS[:day], z, stops)
    crossed = Headline(
        "Tests that crossed",
        f"{stops.crossed.sum()} of {tests}",
        "a crossing is a false alarm",
        "false alarm",
    )
    if tests > 1:
        at_the_end = np.count_nonzero(np.abs(z[:, -1]) >= ONE_LOOK)
        once = Headline("If we looked only on day 14", f"{at_the_end} of {tests}")
        return Scene([chart], _of_many(tests), [crossed, once], lambda: _hood(tests, day))
    _what_came_after(chart, z[0], int(stops.look[0]))
    now = Headline(f"z on day {day}", formats.decimal(z[0, -1]), term="z")
    return Scene([chart], _of_one(day, stops, z[0, -1]), [now, crossed], lambda: _hood(tests, day))


def _what_came_after(chart: Chart, z: np.ndarray, stop: int) -> None:
    chart.line(DAYS[stop : len(z)], z[stop:], PLAIN, dash="dotted", tip="If it had gone on")
    chart.dots(DAYS[: len(z)], z, PLAIN, size=40)


def _of_one(day: int, stops: stats.Stops, z: float) -> str:
    if not stops.crossed[0]:
        return "z is between the lines, so the test goes on. Press Play."
    if stops.look[0] == day - 1:
        return (
            "z has crossed the line. The owner would stop here and ship B, although B is the "
            "same page as A."
        )
    if abs(z) >= ONE_LOOK:
        return (
            f"The owner stopped on day {stops.look[0] + 1}. The dotted path shows what z would "
            "have done next."
        )
    return (
        f"z is back between the lines. But the owner stopped on day {stops.look[0] + 1}, and never "
        "saw this. That was a false alarm."
    )


def _of_many(tests: int) -> str:
    if tests < TESTS:
        return (
            "No test here has a real effect. But each look gives chance another try at crossing "
            "the line."
        )
    return (
        "The line 1.96 promises 5% false alarms, but only for one look. With a look on each of 14 "
        "days, 22% of tests cross it."
    )


def _hood(tests: int, day: int) -> Hood:
    return Hood(
        r"""
        With no real effect, $z = W(t)/\sqrt t$, where $W$ is a random walk and $t$ is the share of
        the test so far. Fourteen separate tests would give $1 - 0.95^{14} = 51\%$ false alarms.
        These looks share most of their users, so the exact figure is 21.96%: `stats.boundary(14,
        "peeking").spent[-1]`.
        """,
        f"""
        from abplayground.stats.simulation.paths import simulate_paths

        line = stats.boundary({LOOKS}, "peeking")
        z = simulate_paths(line.information, 0, {TESTS}, rng={hundred_tests.SEED})[:{tests}, :{day}]
        print(f"{{stats.first_stop(z, {ONE_LOOK}).crossed.sum()}} of {tests}")
        """,
    )


STEP = Step(
    "sequential",
    "Peek",
    "What happens if we stop as soon as we see a difference?",
    """
    The owner does not want to wait two weeks. Every evening they read the result so far. Each
    reading is a [[look]].

    They calculate [[z]], the gap between B and A in standard errors. If z is beyond ±1.96, then p
    is under 0.05, and they stop the test. We call this limit the [[line]]. Using it at every look
    is [[peeking]].

    These are [[A/A tests|A/A test]], so there is no real effect. To keep them simple, equally many
    users join each day. Follow one test day by day, and
    then a hundred.
    """,
    Settings(),
    scene,
    live="moment",
    play=True,
    opening=lambda: {"moment": (1, 1)},
    guess="How many of 100 tests will cross the line? Five?",
)
