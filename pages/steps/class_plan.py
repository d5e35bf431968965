"""A 50-minute class, as a run of the lessons' own steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pages.parts import rules
from pages.parts.lesson import Step

from .bayesian import peeking, update
from .cuped import head_start, honest, past_predicts
from .sequential import own_test, replay, simulator


@dataclass(frozen=True)
class Slot:
    name: str
    minutes: int
    step: Step
    question: str
    reveal: str
    settings: Mapping[str, str] = field(default_factory=dict)


SLOTS = [
    Slot(
        "Noise",
        7,
        past_predicts.STEP,
        "If we keep turning the adjustment up, does the interval keep shrinking?",
        "No. It is narrowest where the bars are level, and then it grows. CUPED finds that point "
        "for us.",
    ),
    Slot(
        "Head start",
        6,
        head_start.STEP,
        "CUPED narrows the interval. Must the p-value fall?",
        "No. It also takes back a chance head start. The analysis in the plan is the one that "
        "decides.",
    ),
    Slot(
        "Honesty",
        6,
        honest.STEP,
        "Visits during the test predict orders best. Should we adjust for them?",
        "No. Switch it on to see why: it gives the narrowest interval, around the wrong answer. "
        "A covariate must come from before the coin.",
        {"reruns": "1,000 times"},
    ),
    Slot(
        "Hands up",
        7,
        own_test.STEP,
        "Open this step on your own device, and peek. How many of us will cross the line?",
        "Every test was an A/A test. A line for one look is too easy for fourteen.",
    ),
    Slot(
        "A fair line",
        6,
        simulator.STEP,
        "Can we look 14 times, and still raise only 5% false alarms?",
        "Yes, against a line built for 14 looks. Switch the rule to Peeking and back, to see "
        "which tests it saves.",
        {"rule": rules.OBF, "tests": "Many tests"},
    ),
    Slot(
        "Early stop",
        6,
        replay.STEP,
        "A valid rule stops the test early, with a win. Can we quote the lift that it shows?",
        "No. The rule protects the decision, and not the size. Keep a holdout.",
    ),
    Slot(
        "Belief",
        6,
        update.STEP,
        "Is the p-value the chance that B is no better?",
        "No. That chance needs a prior. Move the prior's width: the chance changes, and the "
        "p-value does not.",
    ),
    Slot(
        "Still peeking",
        6,
        peeking.STEP,
        "With a posterior in place of a p-value, may we stop whenever it looks good?",
        "Not if false wins matter. Whatever the school, write down the looks and the rule first: "
        "that is the Plan page.",
    ),
]
