"""A 50-minute class, as a run of the lessons' own steps. Each has its own settings here."""

from dataclasses import replace
from typing import Any

from pages.parts.scene import Lesson, Step
from pages.parts.settings import changed
from pages.steps.bayesian import peeking, update
from pages.steps.cuped import head_start, honest, past_predicts
from pages.steps.sequential import replay, rules, simulator

from . import own_test


def slot(name: str, step: Step[Any], question: str, point: str, **defaults: Any) -> Step[Any]:
    return replace(
        step,
        page="teach",
        name=name,
        title="",
        question=question,
        intro="Ask the room, take a vote, and then reveal the answer.",
        defaults=changed(step.defaults, defaults),
        opening=step.opening if step.page == "teach" else dict,
        guess="",
        point=point,
        playground=False,
    )


SLOTS = [
    slot(
        "Noise",
        past_predicts.STEP,
        "If we keep turning the adjustment up, does the interval keep shrinking?",
        "No. It is shortest where the bars are level, and then it grows. CUPED finds that point "
        "for us.",
    ),
    slot(
        "Head start",
        head_start.STEP,
        "CUPED shortens the interval. Must the p-value fall?",
        "No. It also takes back a chance head start. The analysis in the plan is the one that "
        "decides.",
    ),
    slot(
        "Honesty",
        honest.STEP,
        "Visits during the test predict orders best. Should we adjust for them?",
        "No. They give the shortest interval, around the wrong answer. A covariate must come "
        "from before the coin.",
        reruns=honest.RERUNS,
    ),
    slot(
        "Hands up",
        own_test.STEP,
        "Open this step on your own device, and peek. How many of us will cross the line?",
        "Every test was an A/A test. A line for one look is too low for fourteen.",
    ),
    slot(
        "A fair line",
        simulator.STEP,
        "Can we look 14 times, and still raise only 5% false alarms?",
        "Yes, with a line that was made for 14 looks. Switch to Peeking and back, to see which "
        "tests it saves.",
        rule=rules.OBF,
        tests=simulator.DRAWN,
    ),
    slot(
        "Early stop",
        replay.STEP,
        "A valid rule stops the test early, with a win. Can we report the lift that it shows?",
        "No. The rule protects the decision, and not the size. Keep a holdout.",
    ),
    slot(
        "Belief",
        update.STEP,
        "Is the p-value the chance that B is no better?",
        "No. That chance needs a prior. Move the prior: the chance changes, and the p-value does "
        "not.",
    ),
    slot(
        "Still peeking",
        peeking.STEP,
        "With a posterior in place of a p-value, may we stop whenever it looks good?",
        "Not if false wins matter. Write down the looks and the rule first: that is the Plan page.",
    ),
]
LESSON = Lesson("A 50-minute class", "", SLOTS, released_first="Noise")
