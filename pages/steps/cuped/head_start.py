"""Why CUPED can raise a p-value: it takes back a chance head start."""

import numpy as np

import stats
from pages.parts import checkout_results, controls, formats, lesson, plots, show
from pages.parts.axis import LIFT, Axis
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, MISLEADING, PLAIN


def draw() -> None:
    a, b = checkout_results.arms("converted")
    in_file = round(100 * stats.compare_moments(a.select(1), b.select(1)).require_lift().value, 1)
    side, stage = lesson.columns()
    with side:
        start = controls.slider(
            f"B's head start in earlier visits (in the file, +{in_file}%)",
            "start", -2.0, 2.0, in_file, 0.1, style="%+.1f%%", term="head start",
        )  # fmt: skip
        controls.try_this(
            {
                "An even start": {"start": 0.0},
                "A had the luck": {"start": -2.0},
                "As in the file": {"start": in_file},
            }
        )
    # Other luck of the draw: B's users visited more or less, and converted as that predicts.
    theta = stats.compare_moments(a, b).theta[0]
    extra_visits = (start - in_file) / 100 * a.means[1]
    b = stats.Moments(b.count, b.means + extra_visits * np.array([theta, 1]), b.covariance)
    plain, adjusted = checkout_results.plain_and_adjusted(a, b)
    before, after = plain.require_lift(), adjusted.require_lift()
    luck = round(before.value, 4) - round(after.value, 4)  # So that the printed figures add up.

    with stage:
        chart = plots.stacked(Axis("Lift in conversion", 0, 0.02, LIFT), 3, 280)
        parts = [
            (f"Plain lift: {formats.lift(before.value)}", 0, before.value, PLAIN),
            (
                f"less what the head start predicts: {formats.lift(luck)}",
                after.value,
                before.value,
                MISLEADING,
            ),
            (f"is the CUPED lift: {formats.lift(after.value)}", 0, after.value, ADJUSTED),
        ]
        for place, (text, low, high, colour) in enumerate(parts):
            chart.boxes((low, high), (-place - 0.25, 0.2 - place), colour, tip=text)
            chart.label(0, 0.2 - place, text, colour, dy=-10)
        chart.upright(after.value, ADJUSTED, dash="dotted")
        chart.show(
            "The plain lift, split into luck and the CUPED lift.",
            " ".join(text for text, *_ in parts),
        )
        show.answer(
            _meaning(start, before, after),
            Headline(
                "Plain (planned)", formats.p(before.pvalue), formats.estimate(before), "p-value"
            ),
            Headline("With CUPED", formats.p(after.pvalue), formats.estimate(after)),
        )
    lesson.under_the_hood(
        rf"""
        In points of conversion, the adjusted gap is the plain gap less $\theta$ times the gap in earlier visits:

        ${100 * plain.difference.value:.3f} - {100 * adjusted.theta[0]:.2f} \times ({b.means[1] - a.means[1]:.4f})
        = {100 * adjusted.difference.value:.3f}$

        A coin decides the arms, so the head start averages zero over reruns, and CUPED is right on
        average. In one test it moves the estimate. The slider imagines another draw of users; the
        code gives the file's own.
        """,
        f"""
        {checkout_results.LOAD}
        print(stats.compare(users.pre_visits, treated).lift)  # The head start.
        print(stats.compare(users.converted, treated).lift)
        print(stats.compare(users.converted, treated, users.pre_visits).lift)
        """,
    )


def _meaning(start: float, before: stats.Estimate, after: stats.Estimate) -> str:
    if abs(start) < 0.05:
        cause = (
            "With an even start, CUPED leaves the lift alone and only trims the noise, so p falls."
        )
    elif start < 0:
        cause = (
            "A drew the keener users, which hid part of B's gain. CUPED gives it back, so p falls."
        )
    else:
        result = (
            "so p rises even though the interval is narrower"
            if after.pvalue > before.pvalue
            else "but the narrower interval outweighs that, so p still falls"
        )
        cause = f"B drew slightly keener users. CUPED takes that luck back, {result}."
    verdict = "a win" if before.low > 0 else "no evidence of a difference, however good CUPED looks"
    return f"{cause} The plan named the plain analysis, so that one decides: {verdict}."


STEP = lesson.Step(
    "Why p went up",
    "Why did the p-value go up?",
    "On conversion, CUPED gives checkout_v2 a narrower interval and a *larger* **p-value**, the "
    "chance of such a gap when nothing changed. Look at where the arms stood before the test.",
    draw,
    ["p-value", "head start", "points"],
)
