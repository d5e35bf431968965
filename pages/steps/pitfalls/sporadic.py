"""A metric that the past does not predict."""

from dataclasses import dataclass

from data import scenarios
from pages.parts import plots
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Scene, Step
from pages.parts.settings import Seed, Slider, setting

from . import lab

NAIVE = "Buying, plain"
CUPED = "Buying, CUPED"
DENSER = "Visits, CUPED"
LARGER = "Buying, 4 × the users"


@dataclass(frozen=True)
class Settings:
    habit: int = setting(
        10,
        Slider("Users who do the same as in the last two weeks", "habit", 0, 90, 10, "{}%".format),
    )
    seed: int = setting(1, Seed())


@shared(most=64)
def reruns(habit: float, seed: int) -> lab.Reruns:
    test = scenarios.sporadic(habit, seed)
    bought, before = (test[name][..., : scenarios.USERS] for name in ("bought", "bought_before"))
    rows = [
        Row(NAIVE, lab.effect(bought), PLAIN),
        Row(CUPED, lab.effect(bought, before), ADJUSTED),
        Row(DENSER, lab.effect(test["visits"], test["visits_before"]), ADJUSTED),
        Row(LARGER, lab.effect(test["bought"]), PLAIN),
    ]
    return lab.Reruns(rows, test.truth)


def scene(settings: Settings) -> Scene:
    habit, seed = settings.habit / 100, settings.seed
    result = reruns(habit, seed)
    scores = result.scores
    return lab.scene(
        result,
        plots.spreads(result.rows, result.truth, lab.axis(-0.3, 0.7), lab.HEIGHT),
        lab.PRECISION,
        f"With CUPED, the spread of buying is {lab.against(scores[CUPED], scores[NAIVE])}. With "
        f"four times the users, it is {lab.against(scores[LARGER], scores[NAIVE])}. Visits are "
        "easier to measure, but they tell you about buying only if the change moves both alike.",
        lambda: lab.hood(
            f"A fifth of users buy. {habit:.0%} repeat their last two weeks, so ρ is about "
            f"{habit:g}. B lifts both buying and visits by 25%, with {scenarios.USERS} users a "
            "group. The code gives the row for visits.",
            f"sporadic({habit}, seed={seed})",
            '"visits", "visits_before"',
        ),
    )


STEP = Step(
    "pitfalls",
    "Sporadic",
    "What if the past says little?",
    f"""
    People seldom buy a kettle twice in a month. For such a rare act, the past predicts little, so
    CUPED has little to remove.

    Each pile is one analysis of the same simulated tests. A narrower pile is more precise.

    {lab.HOW_TO_READ}
    """,
    Settings(),
    scene,
    title="Rare acts",
    live="habit",
)
