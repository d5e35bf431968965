"""Gaps between two groups that got the same page, piled up."""

from dataclasses import dataclass

import numpy as np

from pages.parts import formats
from pages.parts.axis import POINTS, Axis
from pages.parts.chart import Chart
from pages.parts.colours import INK, MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, setting
from stats.simulation.reruns import normal_reruns

from .. import checkout_results

RERUNS, SEED = 1000, 26
STOPS = [1, 2, 3, 5, 7, 10, 15, 20, 30, *range(50, RERUNS + 1, 50)]


@dataclass(frozen=True)
class Settings:
    reruns: int = setting(RERUNS, Scale.counting("Reruns with no real effect", "reruns", STOPS))


def scene(settings: Settings) -> Scene:
    seen = checkout_results.result("converted").difference
    gaps = normal_reruns(0, seen.se, RERUNS, rng=SEED).value[: settings.reruns]
    as_large = np.abs(gaps) >= seen.value
    chart = Chart(
        "The gaps of A/A tests pile up around zero. Few are as large as checkout_v2's.",
        Axis("Gap in conversion, B minus A, in points", -0.015, 0.015, POINTS),
        Axis("Number of reruns", 0, 140),
    )
    edges = np.linspace(-1.5, 1.5, 31) * seen.value
    counts = np.histogram(gaps, edges)[0]
    tips = [formats.plural(count, "rerun") for count in counts.tolist()]
    chart.boxes((edges[:-1], edges[1:] - 0.0001), (0, counts), PLAIN, opacity=0.7, tip=tips)
    chart.upright(seen.value, dash="solid", text=f"Our gap: {formats.points(seen.value)}")
    chart.upright(-seen.value, dash="dotted")
    chart.label(chart.x.low, 100, "As large, A ahead", dx=4)
    chart.label(chart.x.high, 100, "◆ as large", MISLEADING, align="right")
    chart.dots(gaps[as_large], 7, MISLEADING, size=150, shape="diamond", tip="As large as ours")
    latest = gaps[-1] if settings.reruns < 50 else np.nan
    chart.dots(latest, 16, INK, size=110, shape="triangle-down")
    chart.label(latest, 25, "This rerun", align="center")
    with chart.answer():
        usual = [0, seen.se if settings.reruns >= 200 else np.nan]
        chart.line(usual, 122, INK, width=3)
        chart.label(usual[1] / 2, 130, "1 standard error", align="center")
    chart.describe(f"{as_large.sum()} of {settings.reruns:,} gaps are as large as ours.")
    found = Headline(
        "Gaps as large as ours", f"{as_large.sum()} of {settings.reruns:,}", "in either direction"
    )
    if settings.reruns < RERUNS:
        headlines = [found]
        meaning = (
            "A and B are the same page here, and still their conversion is never quite equal. "
            "Small gaps are common, and large gaps are rare."
        )
    else:
        usual_gap = formats.points(seen.se, signed=False)
        headlines = [
            found,
            Headline("So the p-value is", f"{seen.pvalue:.3f}", term="p-value"),
            Headline("z", f"{seen.z:.2f}", f"{100 * seen.value:.2f} ÷ {usual_gap}", "z"),
        ]
        meaning = (
            f"Chance usually makes a gap of about {usual_gap}. That is the standard error. Our gap "
            f"is {seen.z:.2f} standard errors from zero, so chance is a poor explanation for it."
        )
    return Scene(
        [chart],
        meaning,
        headlines,
        lambda: Hood(
            rf"""
            The standard error needs no reruns. With $p$ each group's conversion and $n$ its users,
            $\mathrm{{SE}} = \sqrt{{p_A(1 - p_A)/n_A + p_B(1 - p_B)/n_B}} = {seen.se:.5f}$.

            The gaps follow a bell curve with that spread, and the reruns are drawn from it. The
            p-value is the area beyond $\pm z$: {seen.pvalue:.4f}.
            """,
            f"""
            from abplayground.stats.simulation.reruns import normal_reruns

            {checkout_results.LOAD}
            seen = stats.compare(users.converted, treated).difference
            gaps = normal_reruns(0, seen.se, {RERUNS}, rng={SEED}).value[:{settings.reruns}]
            print(f"{{(abs(gaps) >= seen.value).sum()}} of {{len(gaps):,}}")
            """,
        ),
    )


STEP = Step(
    "basics",
    "Chance makes gaps",
    "Could chance alone make a gap like ours?",
    """
    Give both groups the **same** checkout. This is an [[A/A test]]: there is no real [[effect]], so
    any gap is chance. A [[rerun]] repeats it with new random users.

    Three numbers come from the pile of gaps:

    - The [[standard error]] is the usual size of a gap made by chance.
    - [[z]] is our gap, divided by the standard error.
    - The [[p-value]] is the share of reruns with a gap as large as ours, whether B or A is ahead.

    The usual rule is to believe a gap if p is under 0.05. That is the same as z beyond ±1.96.
    """,
    Settings(),
    scene,
    live="reruns",
    play=True,
    opening=lambda: {"reruns": 1},
    guess="In 1,000 reruns, how many gaps will be as large as ours? Then press Play.",
)
