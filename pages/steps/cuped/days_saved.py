"""The gain from CUPED, counted in days."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import stats
from pages.parts import formats
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import setting

from .. import checkout_results
from ..checkout_results import DAYS, METRIC


@dataclass(frozen=True)
class Settings:
    day: int = setting(DAYS[-1], checkout_results.DAY)
    metric: str = setting("orders", METRIC)


def half_widths(metric: str, adjusted: bool) -> NDArray[np.float64]:
    return checkout_results.replay(metric, adjusted).require_lift().half_width


def scene(settings: Settings) -> Scene:
    metric, day = settings.metric, settings.day
    plain, adjusted = half_widths(metric, False), half_widths(metric, True)
    caught_up = stats.day_of_same_width(adjusted, plain[-1]) or DAYS[-1]
    chart = Chart(
        "Both intervals get shorter day by day, and CUPED's is the shorter.",
        Axis.counting("Day of the test", 1, 14, DAYS),
        Axis("The lift's interval reaches ±", 0, plain[0] * 1.05, PERCENT),
        margin=64,
    )
    chart.across(plain[-1], tip="The plain interval on day 14")
    chart.label(1.1, plain[-1], "Goal: plain, on day 14", dy=12)
    for name, widths, colour, dy in (("Plain", plain, PLAIN, -9), ("CUPED", adjusted, ADJUSTED, 9)):
        tips = [
            f"{name}, day {at}: ± {formats.share(width, 2)}" for at, width in enumerate(widths, 1)
        ]
        chart.line(DAYS[:day], widths[:day], colour)
        chart.dots(DAYS[:day], widths[:day], colour, size=40, tip=tips[:day])
        chart.label(day, widths[day - 1], name, colour, dx=8, dy=dy)
    headlines = [
        Headline(f"Plain, on day {day}", f"± {formats.share(plain[day - 1], 2)}"),
        Headline(f"CUPED, on day {day}", f"± {formats.share(adjusted[day - 1], 2)}"),
    ]
    meaning = "Both intervals get shorter as the days pass. CUPED has not reached the goal yet."
    if day >= caught_up:
        with chart.answer():
            chart.upright(caught_up, ADJUSTED, dash="dotted", text=f"Day {caught_up:.1f}")
        headlines.append(Headline("Days saved", f"{DAYS[-1] - caught_up:.1f}", "of 14"))
        meaning = _meaning(metric, caught_up)
    chart.describe(meaning)
    return Scene([chart], meaning, headlines, lambda: _hood(settings))


def _meaning(metric: str, day: float) -> str:
    advice = (
        "In a longer test this can save whole weeks. Stop only after a whole week, because "
        "weekend users may differ."
        if DAYS[-1] - day >= 2
        else "That is too little to shorten the test, so take it as a more precise answer."
    )
    name = METRIC.show(metric).lower()
    return (
        f"For {name}, CUPED is as precise after {day:.1f} days as the plain test is after 14. "
        f"{advice}"
    )


def _hood(settings: Settings) -> Hood:
    return Hood(
        """
        Each day counts the users who had joined by then, with what they had ordered by then, and
        fits θ again. The day on which CUPED reaches the goal is read between two whole days.

        If users arrived at a steady rate, the days saved would be 14 × the variance cut. In
        checkout_v2, fewer new users arrive each day. So the last days add little, and CUPED saves
        more of them.
        """,
        f"""
        days = [data.checkout.as_of(day) for day in range(1, 15)]
        plain = stats.replay((d.treated, d.{settings.metric}) for d in days).lift
        cuped = stats.replay((d.treated, d.{settings.metric}, d.pre_visits) for d in days).lift
        print(stats.day_of_same_width(cuped.half_width, plain.half_width[-1]))
        print(f"{{cuped.half_width[{settings.day - 1}]:.2%}}")
        """,
    )


STEP = Step(
    "cuped",
    "Days saved",
    "How many days is that worth?",
    """
    A test gets more precise each day, as more users arrive. With less noise, it gets to the same
    precision sooner.

    The dashed line is the goal: the length of the plain interval after all 14 days. Play the days,
    and see when CUPED gets there.

    In the first days, orders are mostly luck, so the past predicts them badly and CUPED gains
    little.

    Days are not users. In this shop most users join in the first week, and the last days add few.
    So CUPED saves a larger share of the days than of the users.
    """,
    Settings(),
    scene,
    live="day",
    play=True,
    opening=lambda: {"day": 3},
    guess="On which day will CUPED reach the goal?",
)
