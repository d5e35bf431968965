"""Why CUPED can raise a p-value: it takes back a chance head start."""

from dataclasses import dataclass

import stats
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting
from stats.cuped.gains import with_head_start

from .. import checkout_results

# B's earlier visits in the file, in percent above A's. A test checks it.
IN_THE_FILE = 1.2


@dataclass(frozen=True)
class Settings:
    start: float = setting(
        IN_THE_FILE,
        Slider(
            "B's head start in earlier visits", "start", -2.0, 2.0, 0.1, style="{:+.1f}%".format
        ),
    )


def scene(settings: Settings) -> Scene:
    a, b = checkout_results.arms("converted")
    extra_visits = (settings.start - IN_THE_FILE) / 100 * a.means[1]
    b = with_head_start(a, b, extra_visits)
    plain, adjusted = checkout_results.plain_and_adjusted(a, b)
    before, after = plain.require_lift(), adjusted.require_lift()
    return Scene(
        [_parts(before.value, after.value), _visits(a.means[1], b.means[1])],
        _meaning(settings.start, before, after),
        [
            Headline(
                "p-value, plain", formats.p(before.pvalue), formats.estimate(before), "p-value"
            ),
            Headline("p-value, with CUPED", formats.p(after.pvalue), formats.estimate(after)),
        ],
        lambda: Hood(
            rf"""
            In points of conversion, the adjusted gap is the plain gap minus θ times the gap in
            earlier visits:

            ${100 * plain.difference.value:.3f} - {100 * adjusted.theta[0]:.2f} \times
            ({b.means[1] - a.means[1]:.4f}) = {100 * adjusted.difference.value:.3f}$

            The slider imagines other luck: B's users visited more or less, and converted as that
            predicts.
            """,
            f"""
            from abplayground.stats.cuped.gains import with_head_start

            {checkout_results.LOAD}
            a, b = stats.by_arm(treated, users.converted, users.pre_visits)
            b = with_head_start(a, b, {extra_visits:.8f})
            print(f"{{stats.compare_moments(a.select(0), b.select(0)).lift.value:+.2%}}")
            """,
        ),
    )


def _parts(plain: float, adjusted: float) -> Chart:
    luck = round(plain, 4) - round(adjusted, 4)  # So that the printed figures add up.
    alt = "The plain lift, split into the part from the head start and the CUPED lift."
    chart = plots.stacked(alt, Axis("Lift in conversion", 0, 0.02, LIFT), 3)
    parts = [
        (f"The plain lift: {formats.lift(plain)}", 0, plain, PLAIN),
        (f"minus the head start's part: {formats.lift(luck)}", adjusted, plain, MISLEADING),
        (f"is the CUPED lift: {formats.lift(adjusted)}", 0, adjusted, ADJUSTED),
    ]
    for place, (text, low, high, colour) in enumerate(parts):
        with chart.answer(place > 0):
            chart.boxes((low, high), (-place - 0.25, 0.2 - place), colour, tip=text)
            chart.label(0, 0.2 - place, text, colour, dy=-11)
    chart.describe(" ".join(text for text, *_ in parts))
    return chart


def _visits(a: float, b: float) -> Chart:
    x = Axis("Group", -0.6, 1.6, ticks=((0, "A"), (1, "B")))
    chart = Chart(
        "Each group's mean visits before the test.",
        x,
        Axis("Visits per user", round(a, 2) - 0.1, round(a, 2) + 0.1),
    )
    chart.across(a, PLAIN)
    with chart.answer():
        chart.line(1, [a, b], MISLEADING, width=6, tip="The head start")
        chart.dots([0, 1], [a, b], PLAIN, size=220)
        chart.label([0, 1], [a, b], [f"{a:.3f}", f"{b:.3f}"], align="right", dx=-12, dy=-10)
        chart.heading("Before the test began")
    return chart


def _meaning(start: float, before: stats.Estimate, after: stats.Estimate) -> str:
    if start == 0:
        return (
            "The groups started level. CUPED leaves the lift as it is and only removes noise, so "
            "p falls."
        )
    if start < 0:
        return (
            "A got the more active users, and that hid part of B's lift. CUPED gives this part "
            "back and removes noise, so p falls."
        )
    result = (
        "So p rises, although the interval is shorter."
        if after.pvalue > before.pvalue
        else "It also removes noise, which matters more here, so p still falls."
    )
    return (
        "B got the more active users, so part of its lead was luck. CUPED takes that part away. "
        f"{result}"
    )


STEP = Step(
    "cuped",
    "Why p went up",
    "Why did the p-value for conversion go up?",
    """
    The coin makes the groups equal on average, but not in every test. In checkout_v2, B's users had
    made 1.2% more visits before the test began. That is a [[head start]].

    CUPED removes noise, and it also removes the head start. So it can move the lift down or up.

    You now have two p-values, and it is tempting to report the smaller. But that gives chance two
    tries, so you get more [[false alarms|false alarm]]. Choose the analysis before the test, and
    write it in your [[plan]].
    """,
    Settings(),
    scene,
    live="start",
    live_is_the_answer=True,
    presets={
        "A level start": {"start": 0.0},
        "A had the luck": {"start": -2.0},
        "As in checkout_v2": {"start": IN_THE_FILE},
    },
)
