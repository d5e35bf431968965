"""A 50-minute class, as a run of the course's own steps. Each has its own settings here."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pages.parts.scene import Lesson, Scene, Step
from pages.parts.settings import changed, without_own_luck
from pages.steps.basics import chance_gaps, coin
from pages.steps.bayesian import peeking, update
from pages.steps.cuped import head_start, honest, past_predicts
from pages.steps.recap import six_traps
from pages.steps.sequential import replay, rules, simulator

from . import own_test

HANDS_UP = "Hands up"
type Changes = Mapping[str, Any]


def slot(
    name: str,
    step: Step[Any],
    question: str,
    point: str,
    *,
    asked_at: Changes | None = None,
    reveal: Changes | None = None,
    title: str = "",
    **defaults: Any,
) -> Step[Any]:
    """The question is `asked_at` some settings. Links that name only the step open its `defaults`."""
    usual = changed(step.defaults, defaults)
    reveal = reveal or step.revealing(usual)
    revealed = without_own_luck(changed(usual, {**(asked_at or {}), **reveal}))

    def scene(settings: Any) -> Scene:
        """The `point` quotes figures, so it is said only where they are on screen."""
        own = step.scene(settings)
        return replace(own, sentence=point) if without_own_luck(settings) == revealed else own

    return replace(
        step,
        page="teach",
        name=name,
        title=title,
        question=question,
        intro="Choose your answer, and then reveal it.",
        defaults=usual,
        scene=scene,
        opening=step.opening if step.page == "teach" else lambda: asked_at or {},
        reveal=reveal,
        guess="",
        playground=False,
    )


SLOTS = [
    slot(
        "The experiment",
        coin.STEP,
        "After 10 users, B's lift is +67%. After all 69,738, is it nearest +2%, +10% or +40%?",
        "+1.57%. A few users show mostly luck. A coin chose each user's checkout, so what is left "
        "at the end is the effect, and a little chance.",
    ),
    slot(
        "Chance",
        chance_gaps.STEP,
        "Suppose that B is the same page as A. How many of 1,000 reruns give a gap this large: "
        "4, 50 or 300?",
        "Only 4. That share, 0.004, is the p-value.",
        asked_at={"reruns": 1},
    ),
    slot(
        "Noise",
        past_predicts.STEP,
        "We subtract θ orders for each earlier visit. Which θ gives the shortest interval: 0.05, "
        "0.2 or 0.5?",
        "About 0.2, where the bars are level. More adjustment adds noise again. CUPED finds that "
        "point for us.",
    ),
    slot(
        "Head start",
        head_start.STEP,
        "For conversion, the plain p-value is 0.004. With CUPED, is it 0.0001, 0.002 or 0.011?",
        "It rises to 0.011. B got the more active users by chance, and CUPED takes that head start "
        "back. The analysis in the plan decides.",
        title="The p-value",
    ),
    slot(
        "Honesty",
        honest.STEP,
        "Now we adjust for visits during the test. How many of 1,000 intervals contain the truth: "
        "about 950, 500, or almost none?",
        "Almost none. They are the shortest intervals, in the wrong place, because B changes the "
        "visits too. A covariate must come from before the coin.",
        reveal={"late": True, "reruns": honest.RERUNS},
        title="Another covariate",
        reruns=honest.RERUNS,
    ),
    slot(
        HANDS_UP,
        own_test.STEP,
        "Play your own A/A test, with a look every day. Of 30 students, how many cross the line: "
        "1, 7 or 15?",
        "About 7, and every one is a false alarm. A line for one look is too low for fourteen.",
    ),
    slot(
        "A fair line",
        simulator.STEP,
        "A line for 14 looks can start very high. To spend 5% in all, where must it end: at 2.1, "
        "2.6 or 3.2?",
        "At 2.1, hardly above 1.96. O'Brien and Fleming's line lets us look every day for almost "
        "nothing.",
        asked_at={"rule": rules.PEEKING},
        reveal={"rule": rules.OBF, "looks": 14},
        rule=rules.OBF,
        tests=simulator.DRAWN,
    ),
    slot(
        "Early stop",
        replay.STEP,
        "The two-week lift was +1.6%. A valid rule looks every day. What lift does it report: "
        "+1%, +1.6% or +5%?",
        "+5%, on day 3. The rule protects the decision, and not the size. Keep a holdout.",
        asked_at={"day": 1},
        title="A valid rule",
    ),
    slot(
        "Belief",
        update.STEP,
        "A sceptic expects lifts within ±0.5%, and then sees our test. How sure are they that B is "
        "better: 50%, 88% or 99.6%?",
        "88%. The chance that B is better needs a prior. The p-value stays 0.004, so it is not "
        "that chance.",
        asked_at={"prior_sd": math.inf},
        reveal={"prior_sd": 0.0025},
    ),
    slot(
        "Still peeking",
        peeking.STEP,
        "We ship when the chance that B is better passes 95%. With 14 looks, how many A/A tests "
        "ship: 5%, 10% or 19%?",
        "19%. A posterior does not make peeking free. Write down the looks and the rule first.",
        asked_at={"looks": 1},
        reveal={"looks": 14},
        title="A Bayesian rule",
    ),
]
RECAP = replace(six_traps.STEP, page="teach", name="Recap", title="")
LESSON = Lesson("A 50-minute class", "", [*SLOTS, RECAP], released_first="Noise")
