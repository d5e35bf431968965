"""A change that few users meet, and only the treatment records."""

import numpy as np

import stats
from data import scenarios
from pages.parts import controls, formats, lesson
from pages.parts.plots import Row
from pages.parts.theme import ADJUSTED, MISLEADING, PLAIN
from stats import mistakes

from . import lab

EVERYONE, NAIVE, WEIGHTED = "Everyone", "Triggered against all of A", "Weighted estimator"
SHARES = {f"{percent}%": percent / 100 for percent in (3, 5, 10, 20, 35, 50)}


@lesson.shared
def reruns(share: float, hidden_intent: bool, seed: int) -> tuple[lab.Reruns, stats.Rate]:
    """Also how often the zero check objects."""
    test = scenarios.triggers(share, hidden_intent, seed)
    y, triggered, activity = (
        np.hstack(list(test[name])) for name in ("y", "triggered", "activity")
    )
    result = stats.one_sided_trigger(
        y, np.repeat([False, True], y.shape[1] // 2), triggered, activity
    )
    naive = mistakes.triggered_against_all(test["y"][0], test["y"][1], test["triggered"][1] > 0)
    rows = [
        Row(EVERYONE, result.all_users.difference, PLAIN),
        Row(NAIVE, naive.difference, MISLEADING),
        Row(WEIGHTED, result.difference, ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth), stats.Rate.of(result.zero_check.pvalue < 0.05)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        share = controls.scale("Share who trigger", "trigger", SHARES, "10%", term="trigger")
        hidden_intent = controls.switch(
            "Hidden intent: those who trigger would have done better anyway", "intent"
        )
        seed = lab.noise({"A rare feature": {"trigger": "3%", "intent": False}})
    result, objections = reruns(share, hidden_intent, seed)

    def meaning(scores: lab.Scores) -> str:
        if hidden_intent:
            return (
                "No covariate sees the intent, so the weighted estimator is biased too, and "
                f"covers {formats.share(scores[WEIGHTED].coverage.value, 0)}. Its zero check "
                f"catches that in {formats.simulated(objections)} of reruns, so always keep the "
                "estimate for everyone beside it."
            )
        return (
            "Comparing everyone is right, but noisy. Those who trigger are keener, so comparing "
            "them with all of A is biased. The weighted estimator is right if the covariates "
            "capture that keenness, and its spread is "
            f"{lab.against(scores[WEIGHTED], scores[EVERYONE])}."
        )

    with stage:
        lab.present(result, "Dilution costs precision; a shortcut costs validity.", meaning)
    lesson.under_the_hood(
        f"""
        B adds 20% for those who trigger, which is {formats.lift(result.truth)} over all users;
        every row is on that scale.
        Fit each user's chance of triggering in B. B's untriggered users, less A weighted by one minus that
        chance, should differ by zero. That gap shares most of its noise with the overall difference, so it is the
        CUPED covariate. The zero check tests it, and the interval allows for the fitted weights.
        """,
        f"""
        import numpy as np

        test = data.scenarios.triggers({share}, {hidden_intent}, seed={seed})
        y, triggered, x = (test[name][:, 0].ravel() for name in ["y", "triggered", "activity"])
        print(stats.one_sided_trigger(y, np.repeat([False, True], len(y) // 2), triggered, x))
        """,
    )


STEP = lesson.Step(
    "Triggers",
    "What if only a few users ever meet the change?",
    "A user **triggers** by reaching a feature that exists only in B. Nobody can tell who in A "
    "would have reached it.",
    draw,
    ["trigger", "bias", "spread", "coverage"],
)
