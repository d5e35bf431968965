"""An A/A test, cut into more and more segments."""

from dataclasses import dataclass

import numpy as np

import stats
from data import misread
from pages.parts import formats, plots
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Seed, Slider, setting
from stats.analysis.holm import any_false_alarm

ALPHA, MOST = 0.05, 20


@dataclass(frozen=True)
class Settings:
    segments: int = setting(12, Slider("Segments", "segments", 2, MOST))
    seed: int = setting(8, Seed())


def scene(settings: Settings) -> Scene:
    count = settings.segments
    spend, treated, place = misread.no_effect(settings.seed)
    found = stats.compare_segments(spend, treated, (place * count).astype(int))
    gaps = stats.Estimate.stack([each.difference for each in found.by_segment.values()])
    stands_out = gaps.pvalue < ALPHA
    chart = Chart(
        "Each segment's interval. Those that exclude zero are marked.",
        Axis("Gap in spend, B minus A, $", -8, 8, "+~r"),
        Axis(None, -MOST - 1, 0),
    )
    plots.interval_stack(
        chart, gaps, np.linspace(-1, -count, count), stands_out, (PLAIN, MISLEADING), 0.8
    )
    chart.upright(0, text="The truth in every segment")
    chart.label(8, -MOST - 1, "◆ p < 0.05", MISLEADING, align="right", dy=-10)
    chart.describe(f"{stands_out.sum()} of {count} segments exclude zero.")
    anywhere = formats.share(any_false_alarm(count, ALPHA), 0)
    return Scene(
        [chart],
        _meaning(bool(stands_out.any()), found.pvalue),
        [
            Headline("Segments with p < 0.05", f"{stands_out.sum()} of {count}"),
            Headline("A/A tests with such a segment", anywhere, "in the long run", "A/A test"),
            Headline(
                "Do the segments differ?", formats.p(found.pvalue), "one test: 5% false alarms"
            ),
        ],
        lambda: Hood(
            rf"""
            The segments share no users, so at least one has p < 0.05 in $1 - 0.95^{{{count}}}$ of
            tests. The one test is Cochran's $Q = \sum ((d_i - \bar d) / \mathrm{{SE}}_i)^2 =
            {found.q:.1f}$, which chance alone makes about {count - 1}.
            """,
            f"""
            spend, treated, place = data.misread.no_effect({settings.seed})
            found = stats.compare_segments(spend, treated, (place * {count}).astype(int))
            print(sum(each.difference.pvalue < 0.05 for each in found.by_segment.values()), "of {count}")
            """,
        ),
    )


def _meaning(any_stands_out: bool, pvalue: float) -> str:
    if pvalue < ALPHA:
        return (
            "This time even the one test is wrong. That happens in 1 test of 20, at any number "
            "of segments."
        )
    if not any_stands_out:
        return "No segment stands out here. But each new segment gives chance another try."
    return (
        "A segment stands out, although B is the same page as A. The one test is not fooled: the "
        "segments differ no more than chance makes them."
    )


STEP = Step(
    "reading",
    "Fishing in segments",
    "B did not win. But did it win for somebody?",
    """
    A [[segment]] is a part of the users, such as one city. This is an [[A/A test]], so B changes
    nothing in any segment.

    Cut the users into more and more segments. Each one gets its own [[interval|confidence
    interval]], and its own 5% chance of a [[false alarm]].

    The cure is to ask **one** question first: are the segments further apart than their noise
    explains? If not, use the result for everyone.
    """,
    Settings(),
    scene,
    live="segments",
    play=True,
    opening=lambda: {"segments": 2},
    guess="With 20 segments, how many A/A tests have one that stands out?",
)
