"""Users with no past."""

import stats
from data import scenarios
from pages.parts import controls, lesson
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, PLAIN

from . import lab

ZERO = "Fill with zero"
FLAG = "Was-missing flag"
SEGMENTS = "Two segments"
SIGNUP = "Flag and signup features"


@lesson.shared
def reruns(share: float, seed: int) -> lab.Reruns:
    test = scenarios.new_users(share, seed)
    arms = lab.arms(test["minutes"], test["before"], test["new"], test["signup"])

    def effect(columns: int, *, per_arm: bool = False) -> stats.Estimate:
        return stats.compare_moments(
            *(arm.select(*range(columns)) for arm in arms), per_arm=per_arm
        ).difference

    rows = [
        Row(ZERO, effect(2), PLAIN),
        Row(FLAG, effect(3), ADJUSTED),
        Row(SEGMENTS, effect(3, per_arm=True), ADJUSTED),
        Row(SIGNUP, effect(4), ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        share = controls.percent("Share of new users", "new", 0, 90, 30, 10)
        seed = lab.noise({"A fast-growing product": {"new": 80}})

    def meaning(scores: lab.Scores) -> str:
        if not share:
            return "With no new users, there is nothing to fill, and all four agree."
        return (
            "Zero pretends that a new user was idle. With a flag, the spread is "
            f"{lab.against(scores[FLAG], scores[ZERO])}, and two segments do the same job. Only "
            "signup features predict the new users themselves: then it is "
            f"{lab.against(scores[SIGNUP], scores[ZERO])}."
        )

    with stage:
        lab.present(
            reruns(share, seed), "Costs precision, not validity.", meaning, x=lab.axis(-0.03, 0.12)
        )
    lab.under_the_hood(
        "The past correlates 0.85 with a returning user's minutes, and signup features 0.6 with "
        f"a new user's. {share:.0%} are new. Two segments compare new and returning users apart, "
        "with CUPED for the returning, and average by their shares. The code gives the flag's "
        "row.",
        f"new_users({share}, seed={seed})",
        '"minutes", "before", "new"',
    )


STEP = lesson.Step(
    "New users",
    "What do you do with users who have no past?",
    "Their covariate is blank. Every analysis here keeps them; they differ in what they put in "
    "the blank.",
    draw,
    ["covariate", "post-stratification", "spread", "coverage"],
)
