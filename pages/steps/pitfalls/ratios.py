"""Clicks per visit, when the coin was tossed for users."""

from functools import partial

import stats
from data import scenarios
from pages.parts import controls, formats, lesson
from pages.parts.axis import Axis
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, MISLEADING, PLAIN
from stats import mistakes

from . import lab

NAIVE, DELTA, CUPED = "Visits as independent", "Delta method", "Delta method with CUPED"


@lesson.shared
def reruns(variety: float, seed: int) -> lab.Reruns:
    test = scenarios.clicks(variety, seed)
    a, b = (stats.linearise(arm, 2) for arm in lab.arms(*test.columns.values()))
    rows = [
        Row(
            NAIVE,
            mistakes.visits_as_independent(test["clicks"], test["visits"]).difference,
            MISLEADING,
        ),
        Row(DELTA, stats.compare_moments(a.select(0), b.select(0)).difference, PLAIN),
        Row(CUPED, stats.compare_moments(a, b).difference, ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        variety = (
            controls.slider(
                "How much users' click rates differ: 30% ±",
                "variety",
                0,
                30,
                25,
                5,
                style="%d points",
            )
            / 100
        )
        seed = lab.noise({"Identical users": {"variety": 0}})

    def meaning(scores: lab.Scores) -> str:
        if scores[NAIVE].coverage.high > 0.94:
            return (
                "Not yet, though: users here differ so little that their visits are as good as "
                "independent, and the harm does not show. Real users differ more."
            )
        return (
            "The first two give the same estimates. But one user's visits resemble each other, "
            "so counting them as independent makes the interval too narrow: it covers "
            f"{formats.share(scores[NAIVE].coverage.value, 0)}. The delta method counts users. "
            f"With CUPED, its spread is {lab.against(scores[CUPED], scores[DELTA])}."
        )

    x = Axis("Estimated gap in clicks per visit, points", -0.03, 0.08, "points")
    with stage:
        lab.present(
            reruns(variety, seed),
            "This problem costs validity.",
            meaning,
            x=x,
            style=partial(formats.gap_in_shares, digits=2, signed=True),
        )
    lab.under_the_hood(
        r"With $R$ an arm's clicks over its visits, each user counts as "
        r"$R + (\text{clicks} - R \times \text{visits}) / \overline{\text{visits}}$. "
        "The same is done before the test, and CUPED runs on the pair. Users average 10 visits, and B adds 3 "
        "points. The code gives the last row.",
        f"clicks({variety}, seed={seed})",
        '"clicks", "visits", "clicks_before", "visits_before"',
        "stats.compare_moments(stats.linearise(a, 2), stats.linearise(b, 2))",
    )


STEP = lesson.Step(
    "Ratios",
    "Is every visit a fresh piece of evidence?",
    "Clicks per visit is a **ratio metric**: the coin was tossed for users, and each user brings "
    "many visits. Watch the coverage.",
    draw,
    ["ratio metric", "delta method", "coverage"],
)
