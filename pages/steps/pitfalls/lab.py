"""The frame of a lab: one slider, a known truth, and each analysis over many reruns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import stats
from data import scenarios
from pages.parts import controls, formats, lesson, plots, presenter, show
from pages.parts.axis import LIFT, Axis
from pages.parts.formats import Format
from pages.parts.plots import Row

Scores = Mapping[str, stats.Performance]


@dataclass(frozen=True)
class Reruns:
    rows: list[Row]
    truth: float

    @property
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
    return (
        "about the same"
        if abs(gap) < 0.02
        else f"{formats.share(abs(gap), 0)} {'smaller' if gap < 0 else 'larger'}"
    )


def noise(settings: Mapping[str, Mapping[str, object]]) -> int:
    """The controls that every lab ends with. Returns the seed."""
    controls.fresh_noise()
    controls.try_this(settings)
    with controls.more():
        return controls.seed()


def present(
    reruns: Reruns,
    costs: str,
    meaning: Callable[[Scores], str],
    *,
    x: Axis | None = None,
    style: Format = formats.lift,
) -> None:
    scores = reruns.scores
    plots.spreads(reruns.rows, reruns.truth, x, style=style, height=280)
    if presenter.revealed():
        show.table(
            f"Each analysis over {scenarios.RERUNS} reruns",
            [f"{scenarios.RERUNS} reruns", "Bias", "Spread", "Coverage"],
            [
                (
                    name,
                    f"{style(score.bias).removesuffix(' points')} ± {style(score.bias_margin).lstrip('+')}",
                    style(score.spread).lstrip("+"),
                    formats.simulated(score.coverage),
                )
                for name, score in scores.items()
            ],
        )
        show.say(meaning(scores), lead=costs)


def axis(low: float, high: float) -> Axis:
    return Axis("Estimated effect in each rerun, as a share of A's true mean", low, high, LIFT)


def under_the_hood(
    text: str, scenario: str, columns: str, call: str = "stats.compare_moments(a, b)"
) -> None:
    lesson.under_the_hood(
        text,
        f"""
        test = data.scenarios.{scenario}
        a, b = (stats.Moments.of(*(test[name][arm] for name in [{columns}])) for arm in (0, 1))
        print(stats.performance({call}.difference, test.truth))
        """,
    )
