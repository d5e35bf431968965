"""Catch a broken analysis by running it where there is no effect."""

from collections.abc import Callable
from functools import partial

import stats
from data import scenarios
from pages.parts import audit_view, controls, lesson
from stats import mistakes

from . import lab

SOUND = "This analysis is sound."
ANALYSES: dict[str, tuple[Callable[..., stats.Comparison], str, str]] = {
    "CUPED": (stats.compare_moments, "stats.compare_moments", SOUND),
    "Plain": (
        partial(stats.compare_moments, theta=0),
        "partial(stats.compare_moments, theta=0)",
        SOUND,
    ),
    "A θ for each arm": (
        partial(stats.compare_moments, per_arm=True),
        "partial(stats.compare_moments, per_arm=True)",
        SOUND,
    ),
    "Each arm on its own mean": (
        mistakes.centre_each_arm,
        "mistakes.centre_each_arm",
        "Centring each arm on its own mean leaves the plain estimate, inside CUPED's narrower "
        "interval.",
    ),
    "The smaller of two p-values": (
        mistakes.keep_the_smaller_p,
        "mistakes.keep_the_smaller_p",
        "Plain and CUPED are each sound, but keeping the better gives noise two chances.",
    ),
}


@lesson.shared
def audit(name: str, seed: int) -> stats.Audit:
    return stats.aa_audit(*scenarios.audit_users(seed), analysis=ANALYSES[name][0], rng=seed)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        name = controls.choice("Analysis", "analysis", {name: name for name in ANALYSES})
        seed = lab.noise({"A one-line bug": {"analysis": "Each arm on its own mean"}})
    _, code, diagnosis = ANALYSES[name]
    with stage:
        audit_view.draw(audit(name, seed), diagnosis=diagnosis)
    lesson.under_the_hood(
        "1,000 simulated users with rho 0.7 are dealt to two arms 1,000 times. With no effect, a "
        "sound p-value is as likely to land in any bar, so 5% fall under 0.05. An audit has no "
        "real effect, so it also misses faults that only appear with one.",
        f"""
        from functools import partial

        from abplayground.stats import mistakes

        users = data.scenarios.audit_users({seed})
        print(stats.aa_audit(*users, analysis={code}, rng={seed}).false_alarms)
        """,
    )


STEP = lesson.Step(
    "A/A audit",
    "Would you notice if your analysis were broken?",
    "Deal the same users to two arms at random, again and again. No effect can exist, so only 5% "
    "of these **A/A tests** should raise an alarm.",
    draw,
    ["A/A test", "A/A audit", "false alarm"],
)
