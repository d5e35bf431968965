"""Catch a broken analysis by running it where there is no effect."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import stats
from data import scenarios
from pages.parts import audit_view
from pages.parts.cache import shared
from pages.parts.scene import Hood, Scene, Step
from pages.parts.settings import Choice, Seed, setting
from stats import mistakes

# Enough that even the smaller of two p-values, at about 8%, is plainly broken.
SHUFFLES = 4000
OWN_MEAN, SMALLER_P = "Each arm on its own mean", "The smaller of two p-values"
LABELS = {"A θ for each arm": "A θ for each group", OWN_MEAN: "Each group on its own mean"}


class Analysis(NamedTuple):
    run: Callable[..., stats.Comparison]
    code: str
    fault: str = ""


ANALYSES = {
    "CUPED": Analysis(stats.compare_moments, "stats.compare_moments"),
    "Plain": Analysis(
        partial(stats.compare_moments, theta=0), "partial(stats.compare_moments, theta=0)"
    ),
    "A θ for each arm": Analysis(
        partial(stats.compare_moments, per_arm=True), "partial(stats.compare_moments, per_arm=True)"
    ),
    OWN_MEAN: Analysis(
        mistakes.centre_each_arm,
        "stats.mistakes.centre_each_arm",
        "Using each group's own mean leaves the plain estimate, inside CUPED's shorter interval.",
    ),
    SMALLER_P: Analysis(
        mistakes.keep_the_smaller_p,
        "stats.mistakes.keep_the_smaller_p",
        "Plain and CUPED are each sound, but keeping the better one gives chance two tries.",
    ),
}


@dataclass(frozen=True)
class Settings:
    analysis: str = setting(
        "CUPED", Choice("Analysis", "analysis", {name: name for name in ANALYSES}, LABELS)
    )
    seed: int = setting(1, Seed())


@shared(most=64)
def audit(name: str, seed: int) -> stats.Audit:
    users = scenarios.audit_users(seed)
    return stats.aa_audit(*users, analysis=ANALYSES[name].run, shuffles=SHUFFLES, rng=seed)


def scene(settings: Settings) -> Scene:
    analysis = ANALYSES[settings.analysis]
    hood = Hood(
        f"1,000 simulated users with a ρ of 0.7 are dealt to two groups {SHUFFLES:,} times. With "
        "no effect, a sound p-value is as likely to land in any bar. An audit cannot find a bad "
        "split, a covariate from after the coin, or a fault that appears only with a real effect.",
        f"""
        from functools import partial

        users = data.scenarios.audit_users({settings.seed})
        audit = stats.aa_audit(*users, analysis={analysis.code}, shuffles={SHUFFLES}, rng={settings.seed})
        print(f"{{audit.false_alarms.value:.1%}}")
        """,
    )
    result = audit_view.scene(audit(settings.analysis, settings.seed), diagnosis=analysis.fault)
    return replace(result, hood=lambda: hood)


STEP = Step(
    "pitfalls",
    "A/A audit",
    "Would you notice if your analysis were broken?",
    """
    Put the same users into two random groups, again and again. There can be no real effect, so only
    5% of these [[A/A tests|A/A test]] should have p under 0.05. This is an [[A/A audit]].

    Two of these five analyses are broken. Find them.
    """,
    Settings(),
    scene,
)
