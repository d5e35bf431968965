"""The six traps, each with a picture and a way back to its step."""

from dataclasses import replace
from functools import cache

from pages.parts.scene import Card, NoSettings, Reading

from .. import thumbnails
from ..bayesian import peeking
from ..cuped import head_start, honest
from ..pitfalls import audit
from ..sequential import replay, rules


@cache
def cards() -> list[Card]:
    mid_week = replay.follow(replace(replay.STEP.opening_settings, rule=rules.OBF)).day
    return [
        Card(
            "1. A covariate from after the coin",
            thumbnails.late_covariate(),
            "B can change this covariate, so adjusting for it removes part of B's real effect.",
            honest.STEP.link(reruns=honest.RERUNS, late=True),
            "Is it honest?",
        ),
        Card(
            "2. Expecting CUPED to lower p",
            thumbnails.larger_p(),
            "CUPED also removes a lucky head start, so the p-value can rise.",
            head_start.STEP.link(),
            "Why p went up",
        ),
        Card(
            "3. Choosing the analysis afterwards",
            thumbnails.two_tries(audit.audit(audit.SMALLER_P, 1).false_alarms.value),
            "If you try plain and CUPED and keep the smaller p, chance gets two tries.",
            audit.STEP.link(analysis=audit.SMALLER_P),
            "See it on A/A tests",
        ),
        Card(
            "4. Trusting the size of an early win",
            thumbnails.winners_curse(),
            "A test stops early when luck is high. Measure the lift again with a [[holdout]].",
            replay.STEP.link(day=14),
            "Replay",
        ),
        Card(
            "5. Stopping in the middle of a week",
            thumbnails.part_week(mid_week),
            "Weekend users may differ, and here they count less. Look only at the end of a whole "
            "week.",
            replay.STEP.link(day=14, rule=rules.OBF),
            "Replay, stopped mid-week",
        ),
        Card(
            "6. “It is Bayesian, so I may peek”",
            thumbnails.bayesian_peeking(),
            "Every extra look adds false wins. With more looks, ask for a higher chance.",
            peeking.STEP.link(looks=14),
            "Peeking is not free",
        ),
    ]


STEP = Reading(
    "recap", "Six traps", "Which mistakes make a fast test dishonest?", "", NoSettings(), cards
)
