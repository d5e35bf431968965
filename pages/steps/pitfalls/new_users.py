"""Users with no past."""

from dataclasses import dataclass

import stats
from data import scenarios
from pages.parts import plots
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED
from pages.parts.plots import Row
from pages.parts.scene import Scene, Step
from pages.parts.settings import Seed, Slider, setting

from . import lab

ZERO = "Fill with zero"
FLAG = "Add a flag"
SEGMENTS = "Analyse apart"
SIGNUP = "Flag and signup"


@dataclass(frozen=True)
class Settings:
    new: int = setting(30, Slider("Share of new users", "new", 0, 90, 10, "{}%".format))
    seed: int = setting(1, Seed())


@shared(most=64)
def reruns(share: float, seed: int) -> lab.Reruns:
    test = scenarios.new_users(share, seed)
    arms = lab.arms(test["minutes"], test["before"], test["new"], test["signup"])

    def effect(columns: int, *, per_arm: bool = False) -> stats.Estimate:
        return stats.compare_moments(
            *(arm.select(*range(columns)) for arm in arms), per_arm=per_arm
        ).difference

    rows = [
        Row(ZERO, effect(2), ADJUSTED),
        Row(FLAG, effect(3), ADJUSTED),
        Row(SEGMENTS, effect(3, per_arm=True), ADJUSTED),
        Row(SIGNUP, effect(4), ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth)


def scene(settings: Settings) -> Scene:
    share = settings.new / 100
    result = reruns(share, settings.seed)
    scores = result.scores
    meaning = (
        f"A zero pretends that a new user was inactive. With a flag, the spread is "
        f"{lab.against(scores[FLAG], scores[ZERO])}. With their signup answers too, it is "
        f"{lab.against(scores[SIGNUP], scores[ZERO])}."
    )
    return lab.scene(
        result,
        plots.spreads(result.rows, result.truth, lab.axis(-0.03, 0.12), lab.HEIGHT),
        lab.PRECISION,
        meaning if share else "With no new users there is nothing to fill, so all four agree.",
        lambda: lab.hood(
            "The past has a ρ of 0.85 with a returning user's minutes, and signup answers 0.6 "
            "with a new user's. The third row compares new and returning users apart, and "
            "averages by their shares. The code gives the row with the flag.",
            f"new_users({share}, seed={settings.seed})",
            '"minutes", "before", "new"',
        ),
    )


STEP = Step(
    "pitfalls",
    "New users",
    "What do you do with users who have no past?",
    f"""
    Their [[covariate]] is blank. Never drop them. You can fill the blank with zero, add a **flag**
    that says “this user is new”, or analyse them apart. What they answered at signup can help too.

    {lab.HOW_TO_READ}
    """,
    Settings(),
    scene,
    live="new",
)
