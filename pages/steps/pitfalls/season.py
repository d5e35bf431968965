"""A past that has gone stale."""

from dataclasses import dataclass
from functools import cache

import stats
from data import scenarios
from pages.parts import plots
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Scene, Step
from pages.parts.settings import Seed, Slider, setting

from . import lab

NAIVE = "Plain"
STALE = "12 weeks, old θ"
LONG = "12 weeks, new θ"
SHORT = "2 weeks, new θ"


@dataclass(frozen=True)
class Settings:
    drift: int = setting(
        30, Slider("How much habits change in two weeks", "drift", 0, 100, 10, "{}%".format)
    )
    seed: int = setting(1, Seed())


@cache
def _theta_in_calm_times() -> float:
    calm = scenarios.season(0, seed=0)
    return float(stats.compare_moments(*lab.arms(calm["y"], calm["12 weeks"])).theta.mean())


@shared(most=64)
def reruns(drift: float, seed: int) -> lab.Reruns:
    test = scenarios.season(drift, seed)
    long = lab.arms(test["y"], test["12 weeks"])
    rows = [
        Row(NAIVE, lab.effect(test["y"]), PLAIN),
        Row(STALE, stats.compare_moments(*long, theta=_theta_in_calm_times()).difference, ADJUSTED),
        Row(LONG, stats.compare_moments(*long).difference, ADJUSTED),
        Row(SHORT, lab.effect(test["y"], test["2 weeks"]), ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth)


def scene(settings: Settings) -> Scene:
    drift = settings.drift / 100
    result = reruns(drift, settings.seed)
    scores = result.scores
    x = lab.axis(-0.09, 0.16, f"Lift, with its interval, in the first {lab.DRAWN} reruns")
    return lab.scene(
        result,
        plots.coverage(result.rows, result.truth, x, drawn=lab.DRAWN, height=lab.HEIGHT),
        lab.PRECISION,
        "Every row misses about 1 time in 20. Compared with plain, the spread with the old θ is "
        f"{lab.against(scores[STALE], scores[NAIVE])}. With a new θ it is "
        f"{lab.against(scores[LONG], scores[NAIVE])} for 12 weeks of the past, and "
        f"{lab.against(scores[SHORT], scores[NAIVE])} for 2.",
        lambda: lab.hood(
            f"A user's habit keeps {1 - drift:.0%} of its correlation from one two-week period to "
            f"the next. The old θ, {_theta_in_calm_times():.2f}, was fitted when habits did not "
            "change. Any θ that is fixed before the test is unbiased, because the coin balances "
            "the covariate. The code gives the last row.",
            f"season({drift}, seed={settings.seed})",
            '"y", "2 weeks"',
        ),
    )


STEP = Step(
    "pitfalls",
    "Seasons",
    "What if the season has changed?",
    f"""
    Those who spend most in December may not be the same people in January. Then a long past
    predicts less well, and a [[θ|theta]] from last year subtracts too much.

    Each bar is one rerun's interval. Do they miss more often, or only get longer?

    {lab.HOW_TO_READ}
    """,
    Settings(),
    scene,
    live="drift",
    # On this seed the first reruns miss about as often as all of them do.
    opening=lambda: {"seed": 5},
)
