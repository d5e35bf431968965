"""A past that has gone stale."""

import stats
from data import scenarios
from pages.parts import controls, lesson
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, MISLEADING, PLAIN

from . import lab

NAIVE = "Plain"
STALE = "12 weeks, stale θ"
LONG = "12 weeks, refitted θ"
SHORT = "2 weeks, refitted θ"


@lesson.shared
def _theta_in_calm_times() -> float:
    calm = scenarios.season(0, seed=0)
    return float(stats.compare_moments(*lab.arms(calm["y"], calm["12 weeks"])).theta.mean())


@lesson.shared
def reruns(drift: float, seed: int) -> lab.Reruns:
    test = scenarios.season(drift, seed)
    long = lab.arms(test["y"], test["12 weeks"])
    rows = [
        Row(NAIVE, lab.effect(test["y"]), PLAIN),
        Row(
            STALE, stats.compare_moments(*long, theta=_theta_in_calm_times()).difference, MISLEADING
        ),
        Row(LONG, stats.compare_moments(*long).difference, ADJUSTED),
        Row(SHORT, lab.effect(test["y"], test["2 weeks"]), ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        drift = controls.percent("How far habits drift each fortnight", "drift", 0, 100, 30, 10)
        seed = lab.noise({"Steady habits": {"drift": 0}, "A new season": {"drift": 90}})
    with stage:
        lab.present(
            reruns(drift, seed), "Costs precision, not validity.", _meaning, x=lab.axis(-0.04, 0.13)
        )
    lab.under_the_hood(
        f"A user's habit keeps {1 - drift:.0%} of its correlation from one fortnight to the next. "
        f"The stale θ, {_theta_in_calm_times():.2f}, was fitted when nothing drifted. Any θ fixed "
        "before the test is unbiased, because the coin balances the covariate. The code gives "
        "the last row.",
        f"season({drift}, seed={seed})",
        '"y", "2 weeks"',
    )


def _meaning(scores: lab.Scores) -> str:
    return (
        f"Against the plain spread, a stale θ's is {lab.against(scores[STALE], scores[NAIVE])}, "
        f"and a refitted one's is {lab.against(scores[LONG], scores[NAIVE])}. Going from 12 weeks "
        f"to 2, the spread is {lab.against(scores[SHORT], scores[LONG])}: a long window averages "
        "out noise, but only while habits last."
    )


STEP = lesson.Step(
    "Seasons",
    "What if the season has changed since?",
    "December's big spenders need not be January's. Compare a long and a short window of the "
    "past, and a θ kept from calmer times.",
    draw,
    ["pre-period", "theta (θ)", "spread", "coverage"],
)
