"""Very large customers, and what taming them hides."""

from dataclasses import dataclass

import numpy as np

import stats
from data import scenarios
from pages.parts import formats, plots
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED, MISLEADING
from pages.parts.plots import Row
from pages.parts.scene import Scene, Step
from pages.parts.settings import Seed, Slider, setting
from stats.cuped.capping import lift_from_logs

from . import lab

NAIVE, P99, P95, LOG = "CUPED, no cap", "Cap at P99", "Cap at P95", "Logarithm"
MEAN_SPEND = 100


@dataclass(frozen=True)
class Settings:
    heaviness: float = setting(
        1.5, Slider("How unequal spending is (SD of its logarithm)", "whales", 0.5, 2.0, 0.25)
    )
    seed: int = setting(1, Seed())


@shared(most=64)
def reruns(heaviness: float, seed: int) -> lab.Reruns:
    test = scenarios.whales(heaviness, seed)
    both = test["spend"], test["spend_before"]

    def capped(quantile: float) -> stats.Estimate:
        return lab.effect(
            *(
                np.array(np.hsplit(stats.cap(np.hstack(list(column)), quantile).values, 2))
                for column in both
            )
        )

    logs = lab.effect(*(np.log1p(MEAN_SPEND * column) for column in both))
    rows = [
        Row(NAIVE, lab.effect(*both), ADJUSTED),
        Row(P99, capped(0.99), MISLEADING),
        Row(P95, capped(0.95), MISLEADING),
        Row(LOG, lift_from_logs(logs), MISLEADING),
    ]
    return lab.Reruns(rows, test.truth)


def scene(settings: Settings) -> Scene:
    result = reruns(settings.heaviness, settings.seed)
    scores = result.scores
    hidden = {name: formats.share(-score.bias / result.truth, 0) for name, score in scores.items()}
    return lab.scene(
        result,
        plots.spreads(result.rows, result.truth, lab.axis(-0.4, 1), lab.HEIGHT),
        "Very large customers cost precision. A cap costs validity.",
        f"At P99 the spread is {lab.against(scores[P99], scores[NAIVE])}, but the cap hides "
        f"{hidden[P99]} of the real effect. P95 hides {hidden[P95]}, and the logarithm "
        f"{hidden[LOG]}.",
        lambda: lab.hood(
            f"Spend is log-normal with a mean of {MEAN_SPEND}, and B lifts it by 30%, most for "
            "those who spend much. Every row uses CUPED, with earlier spend treated the same "
            "way. One cap serves both groups. The code gives the row with no cap.",
            f"whales({settings.heaviness}, seed={settings.seed})",
            '"spend", "spend_before"',
        ),
    )


STEP = Step(
    "pitfalls",
    "Outliers",
    "Should you cap the very large customers?",
    f"""
    A few customers spend far more than the rest, which makes the mean noisy. A [[cap]] at P99 cuts
    the largest 1% of values down to the next one. Taking the logarithm also makes large values
    count less.

    Both remove noise. They also remove part of the effect on those customers.

    {lab.HOW_TO_READ}
    """,
    Settings(),
    scene,
    live="heaviness",
)
