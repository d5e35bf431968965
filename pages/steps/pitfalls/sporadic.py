"""A metric that the past does not predict."""

from data import scenarios
from pages.parts import controls, lesson
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, PLAIN

from . import lab

NAIVE = "Buying, plain"
CUPED = "Buying, CUPED"
DENSER = "Visits, CUPED"
LARGER = "Buying, 4 × the users"


@lesson.shared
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


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        habit = controls.percent("Users who repeat their last fortnight", "habit", 0, 90, 10, 10)
        seed = lab.noise({"Buying as a habit": {"habit": 80}})
    with stage:
        lab.present(
            reruns(habit, seed), "Costs precision, not validity.", _meaning, x=lab.axis(-0.3, 0.7)
        )
    lab.under_the_hood(
        f"A fifth of users buy. {habit:.0%} repeat their last fortnight and the rest start "
        f"afresh, so rho is about {habit:g}. B lifts both buying and visits by 25%, with "
        f"{scenarios.USERS} users an arm. The code gives the row for visits.",
        f"sporadic({habit}, seed={seed})",
        '"visits", "visits_before"',
    )


def _meaning(scores: lab.Scores) -> str:
    return (
        f"With CUPED, the spread of buying is {lab.against(scores[CUPED], scores[NAIVE])}. With "
        f"four times the users it is {lab.against(scores[LARGER], scores[NAIVE])}. Visits are "
        "denser and habitual, but they answer for buying only if the change moves both alike."
    )


STEP = lesson.Step(
    "Sporadic",
    "What if the past says little?",
    "Each histogram is one analysis over many simulated reruns. **Bias** is its average miss, "
    "**spread** its luck, and **coverage** should be 95%.",
    draw,
    ["bias", "spread", "coverage"],
)
