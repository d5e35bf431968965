"""A change that few users meet, and only the treatment records."""

from dataclasses import dataclass

import numpy as np

import stats
from data import scenarios
from pages.parts import formats, plots
from pages.parts.cache import shared
from pages.parts.colours import ADJUSTED, MISLEADING, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Hood, Scene, Step
from pages.parts.settings import Scale, Seed, Switch, setting
from stats import mistakes

from . import lab

EVERYONE, NAIVE, WEIGHTED = "Everyone", "Triggered against all of A", "Weighted method"
SHARES = {f"{percent}%": percent / 100 for percent in (3, 5, 10, 20, 35, 50)}


@dataclass(frozen=True)
class Settings:
    share: float = setting(0.1, Scale("Share who reach the new feature", "trigger", SHARES))
    hidden_intent: bool = setting(
        False,
        Switch("They would have bought more anyway, for a reason that we cannot see", "intent"),
    )
    seed: int = setting(1, Seed())


@shared(most=64)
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
        Row(WEIGHTED, result.difference, MISLEADING if hidden_intent else ADJUSTED),
    ]
    return lab.Reruns(rows, test.truth), stats.Rate.of(result.zero_check.pvalue < 0.05)


def scene(settings: Settings) -> Scene:
    share, hidden_intent, seed = settings.share, settings.hidden_intent, settings.seed
    result, objections = reruns(share, hidden_intent, seed)
    scores = result.scores
    meaning = (
        "Those who trigger are more active, so comparing them with all of A is biased. The "
        "weighted method corrects for that. Compared with everyone, its spread is "
        f"{lab.against(scores[WEIGHTED], scores[EVERYONE])}."
    )
    if hidden_intent:
        meaning = (
            "No covariate shows the hidden reason, so the weighted method is biased too. Its own "
            f"check warns in only {formats.share(objections.value, 0)} of reruns, so always "
            "report the result for everyone beside it."
        )
    x = lab.axis(-0.08, 0.24, f"Lift over all users, in the first {lab.DRAWN} reruns")
    return lab.scene(
        result,
        plots.coverage(result.rows, result.truth, x, drawn=lab.DRAWN, height=lab.HEIGHT + 20),
        "Comparing everyone costs precision. A shortcut costs validity.",
        meaning,
        lambda: _hood(settings, result.truth),
    )


def _hood(settings: Settings, truth: float) -> Hood:
    return Hood(
        f"""
        B adds 20% for those who trigger, which is {formats.lift(truth)} over all users. Fit each
        user's chance of triggering in B. B's users who did not trigger, minus A's users weighted by
        one minus that chance, should differ by zero. That gap shares most of its noise with the
        overall gap, so it is the CUPED covariate. The method's own check tests that it is zero.
        """,
        f"""
        import numpy as np

        test = data.scenarios.triggers({settings.share}, {settings.hidden_intent}, seed={settings.seed})
        y, triggered, x = (np.hstack(list(test[name])) for name in ["y", "triggered", "activity"])
        result = stats.one_sided_trigger(y, np.repeat([False, True], y.shape[1] // 2), triggered, x)
        print(f"{{stats.performance(result.difference, test.truth).coverage.value:.1%}}")
        """,
    )


STEP = Step(
    "pitfalls",
    "Triggers",
    "What if only a few users ever see the change?",
    f"""
    A user [[triggers|trigger]] by reaching a feature that only B has. The other users add noise and
    no effect. But we cannot tell who in A would have triggered. The weighted method estimates that
    from the past.

    {lab.HOW_TO_READ}
    """,
    Settings(),
    scene,
    live="share",
)
