"""Whales, and what taming them hides."""

import numpy as np

import stats
from data import scenarios
from pages.parts import controls, formats, lesson
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, PLAIN
from stats.cuped.capping import lift_from_logs

from . import lab

NAIVE, P99, P95, LOG = "No cap", "Cap at P99", "Cap at P95", "log(1 + spend)"
MEAN_SPEND = 100


@lesson.shared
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
        Row(NAIVE, lab.effect(*both), PLAIN),
        Row(P99, capped(0.99), ADJUSTED),
        Row(P95, capped(0.95), ADJUSTED),
        Row(LOG, lift_from_logs(logs), ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        heaviness = controls.slider(
            "How heavy the whales are (SD of log spend)", "whales", 0.5, 2.0, 1.5, 0.25
        )
        seed = lab.noise({"No real whales": {"whales": 0.5}})
    result = reruns(heaviness, seed)

    def meaning(scores: lab.Scores) -> str:
        hidden = {
            name: formats.share(-score.bias / result.truth, 0) for name, score in scores.items()
        }
        return (
            f"At P99 the spread is {lab.against(scores[P99], scores[NAIVE])}, but the cap hides "
            f"{hidden[P99]} of the real effect, and P95 hides {hidden[P95]}. The log asks about "
            f"the typical user: read as the lift in the mean, it hides {hidden[LOG]}."
        )

    with stage:
        lab.present(
            result, "Whales cost precision; a cap costs validity.", meaning, x=lab.axis(-0.4, 1)
        )
    lab.under_the_hood(
        f"Spend is log-normal with a mean of {MEAN_SPEND}, and B lifts it by 30%, most for big "
        "spenders. Every row uses CUPED, with earlier spend treated the same way. One cap serves "
        "both arms. Choose it before the test, and report it. The code gives the uncapped row.",
        f"whales({heaviness}, seed={seed})",
        '"spend", "spend_before"',
    )


STEP = lesson.Step(
    "Outliers",
    "Should you cap the whales?",
    "A few huge spenders make the mean noisy. A **cap** cuts them down to a percentile, such as "
    "the 99th (P99), along with any effect on them.",
    draw,
    ["cap", "bias", "spread", "coverage"],
)
