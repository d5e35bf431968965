"""The gain from CUPED, counted in days."""

import numpy as np
from numpy.typing import NDArray

import stats
from pages.parts import checkout_results, controls, formats, lesson, presenter, show
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.checkout_results import DAYS
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, PLAIN


def half_widths(metric: str, adjusted: bool) -> NDArray[np.float64]:
    lift = checkout_results.replay(metric, adjusted).require_lift()
    return (lift.high - lift.low) / 2


def day_cuped_catches_up(metric: str) -> float:
    return (
        stats.day_of_same_width(half_widths(metric, True), half_widths(metric, False)[-1])
        or DAYS[-1]
    )


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        metric = controls.choice("Metric", "metric", checkout_results.METRICS, term="conversion")
        controls.try_this({"A metric that is harder to predict": {"metric": "Conversion"}})
    plain, adjusted = half_widths(metric, False), half_widths(metric, True)
    day = day_cuped_catches_up(metric)
    saved = DAYS[-1] - day

    with stage:
        x = Axis("Day of the test", 1, 14, ticks={day: str(day) for day in DAYS})
        chart = Chart(x, Axis("Interval of the lift, ±", 0, plain[0] * 1.05, PERCENT))
        chart.across(plain[-1], tip="The plain test's final width")
        chart.label(1.1, plain[-1], "Plain width on day 14", dy=11)
        for name, widths, colour in (("Plain", plain, PLAIN), ("CUPED", adjusted, ADJUSTED)):
            chart.line(DAYS, widths, colour)
            tips = [
                f"{name}, day {at}: ± {formats.share(width, 2)}"
                for at, width in enumerate(widths, 1)
            ]
            chart.dots(DAYS, widths, colour, size=35, tip=tips)
        chart.name_lines([(plain[-1], "Plain", PLAIN), (adjusted[-1], "CUPED", ADJUSTED)])
        if not presenter.is_hidden():
            chart.upright(day, ADJUSTED, dash="dotted", text=f"Day {day:.1f}")
        chart.show(
            "Both intervals narrow by the day.",
            f"CUPED reaches the plain final width on day {day:.1f}.",
        )
        advice = (
            "Plan that gain in from the start, as fewer users or a smaller effect to find."
            if saved >= 2
            else (
                "That is too little to shorten a test that runs in whole weeks, so take it as a "
                "sharper answer."
            )
        )
        show.answer(
            f"For {checkout_results.METRIC_NAMES[metric]}, CUPED is as precise after {day:.1f} "
            f"days as the plain test is after 14. {advice}",
            Headline("Days saved", f"{saved:.1f}", "of 14"),
            Headline("Narrower on day 14 by", formats.share(1 - adjusted[-1] / plain[-1])),
        )
    lesson.under_the_hood(
        f"""
        Each day counts the users who had joined by then, with what they had ordered by then, and
        fits θ afresh. The plain interval ends at ± {formats.share(plain[-1], 2)}. CUPED's passes that
        between days {int(day)} and {int(day) + 1}, and we read between the two.
        """,
        f"""
        days = [data.checkout.as_of(day) for day in range(1, 15)]
        plain = stats.replay((d.treated, d.{metric}) for d in days).lift
        cuped = stats.replay((d.treated, d.{metric}, d.pre_visits) for d in days).lift
        print(stats.day_of_same_width(cuped.high - cuped.low, (plain.high - plain.low)[-1]))
        """,
    )


STEP = lesson.Step(
    "Days saved",
    "How many days is that worth?",
    "A narrower interval can be spent as time. Replay the test day by day, and see when CUPED "
    "becomes as sure as the plain test is at its end.",
    draw,
    ["confidence interval"],
)
