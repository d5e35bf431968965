"""The frame of a lab: one slider, a known truth, and each analysis over many reruns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import stats
from data import scenarios
from pages.parts import formats
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.formats import Format
from pages.parts.plots import Row
from pages.parts.scene import Hood, Scene, Table

type Scores = Mapping[str, stats.Performance]
HEIGHT, DRAWN = 330, 15
PRECISION, VALIDITY = "This costs precision, not validity.", "This costs validity."
HOW_TO_READ = (
    "The table scores 500 [[reruns|rerun]]. [[Bias|bias]] is how far their average is from the "
    "truth. [[Spread|spread]] is how much they vary. [[Coverage|coverage]] is the share of "
    "intervals that contain the truth, and should be near 95%."
)


@dataclass(frozen=True)
class Reruns:
    rows: list[Row]
    truth: float

    @cached_property
    def scores(self) -> Scores:
        return {row.name: stats.performance(row.estimate, self.truth) for row in self.rows}


def arms(*columns: NDArray[np.float64]) -> list[stats.Moments]:
    return [stats.Moments.of(*(column[arm] for column in columns)) for arm in (0, 1)]


def effect(*columns: NDArray[np.float64]) -> stats.Estimate:
    """The difference in the first column, adjusted for the others."""
    return stats.compare_moments(*arms(*columns)).difference


def against(score: stats.Performance, other: stats.Performance) -> str:
    """One analysis's spread, in words, against another's."""
    gap = score.spread / other.spread - 1
    if abs(gap) < 0.02:
        return "about the same"
    return f"{formats.share(abs(gap), 0)} {'smaller' if gap < 0 else 'larger'}"


def axis(low: float, high: float, title: str = "The lift that each rerun estimates") -> Axis:
    return Axis(title, low, high, LIFT)


def scene(
    reruns: Reruns,
    chart: Chart,
    lead: str,
    meaning: str,
    hood: Callable[[], Hood],
    style: Format = formats.lift,
) -> Scene:
    def bias(score: stats.Performance) -> str:
        # With four rows on screen, a narrower margin would often call chance a bias.
        return style(score.bias) if abs(score.bias) > 1.6 * score.bias_margin else "none seen"

    rows = [
        (name, bias(score), style(score.spread).lstrip("+"), formats.share(score.coverage.value))
        for name, score in reruns.scores.items()
    ]
    table = Table(
        f"Each analysis over {scenarios.RERUNS} reruns",
        ["Analysis", "Bias", "Spread", "Coverage"],
        rows,
    )
    return Scene([chart], meaning, (), hood, lead=lead, table=table)


def hood(text: str, scenario: str, columns: str, call: str = "stats.compare_moments(a, b)") -> Hood:
    return Hood(
        f"{text} With {scenarios.RERUNS} reruns, a coverage near 95% is uncertain by 2 points.",
        f"""
        test = data.scenarios.{scenario}
        a, b = (stats.Moments.of(*(test[name][arm] for name in [{columns}])) for arm in (0, 1))
        print(score := stats.performance({call}.difference, test.truth))
        print(f"{{score.coverage.value:.1%}}")
        """,
    )
