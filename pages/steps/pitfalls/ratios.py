"""Clicks per visit, when the coin was tossed for users."""

from dataclasses import dataclass
from functools import partial

import stats
from data import scenarios
from pages.parts import formats, plots
from pages.parts.axis import POINTS, Axis
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED, MISLEADING, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Scene, Step
from pages.parts.settings import Seed, Slider, setting
from stats import mistakes

from . import lab

DRAWN = 20
NAIVE, DELTA, CUPED = "Counting visits", "Delta method", "Delta method with CUPED"


@dataclass(frozen=True)
class Settings:
    variety: int = setting(
        25,
        Slider("How much users' click rates differ", "variety", 0, 30, 5, "30% ± {} points".format),
    )
    seed: int = setting(1, Seed())


@shared(most=64)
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


def scene(settings: Settings) -> Scene:
    variety = settings.variety / 100
    result = reruns(variety, settings.seed)
    scores, style = result.scores, partial(formats.gap_in_shares, digits=2, signed=True)
    x = Axis(f"Gap in clicks per visit, in points, in the first {DRAWN} reruns", -0.05, 0.1, POINTS)
    lead, meaning = (
        lab.VALIDITY,
        (
            "One user's visits are alike, so they hold less evidence than visits by different "
            "users. Counting visits makes the intervals too short: only "
            f"{formats.share(scores[NAIVE].coverage.value, 0)} contain the truth."
        ),
    )
    if scores[NAIVE].coverage.high > 0.94:
        lead, meaning = (
            "No harm shows yet.",
            "These users differ so little that each visit is like a new user. Real users differ "
            "more.",
        )
    return lab.scene(
        result,
        plots.coverage(
            result.rows, result.truth, x, style=style, drawn=DRAWN, height=lab.HEIGHT + 20
        ),
        lead,
        meaning,
        lambda: lab.hood(
            r"With $R$ a group's clicks over its visits, each user counts as "
            r"$R + (\text{clicks} - R \times \text{visits}) / \overline{\text{visits}}$. "
            "The same is done before the test, and CUPED runs on the pair. Users average 10 visits, and B adds 3 "
            "points. The code gives the last row.",
            f"clicks({variety}, seed={settings.seed})",
            '"clicks", "visits", "clicks_before", "visits_before"',
            "stats.compare_moments(stats.linearise(a, 2), stats.linearise(b, 2))",
        ),
        style,
    )


STEP = Step(
    "pitfalls",
    "Ratios",
    "Is every visit a new piece of evidence?",
    f"""
    Clicks per visit is a [[ratio metric]]. The coin was tossed once for each user, but each user
    makes many visits.

    The first analysis counts each visit as if it were a user. The [[delta method]] counts users.
    Each bar is one rerun's interval.

    {lab.HOW_TO_READ}
    """,
    Settings(),
    scene,
    live="variety",
    # On this seed the first reruns miss about as often as all of them do.
    opening=lambda: {"seed": 6},
)
