"""The posterior under a flat prior, as the users arrive."""

from dataclasses import dataclass, replace

import stats
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.colours import BELIEF
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import setting

from .. import checkout_results
from .seen import SEEN, credible_interval, lift_code

STOPS = (*range(2, 11), 12, 14, 17, *range(20, 101, 5))


@dataclass(frozen=True)
class Settings:
    seen: int = setting(100, replace(SEEN, low=2, step=1, live_stops=STOPS))


def scene(settings: Settings) -> Scene:
    lift = checkout_results.result("converted", False, settings.seen).require_lift()
    posterior = stats.normal_posterior(lift.value, lift.se)
    chance = formats.chance(posterior.chance_b_better)
    x = Axis("What the true lift in conversion could be", -0.12, 0.14, LIFT)
    chart, _ = plots.belief(
        posterior, x, "A bell curve of the possible true lifts, shaded to the right of zero."
    )
    chart.label(x.low, 0.6, "← A is better")
    with chart.answer():
        chart.label(x.high, 0.6, f"B is better: {chance}", BELIEF, align="right")
    if posterior.low < 0 < posterior.high:
        meaning = (
            "The curve is wide, and has a good part on each side of zero. Either checkout could "
            "still be the better one."
        )
    else:
        meaning = (
            "The curve is narrow, and nearly all of it is to the "
            f"{'right' if posterior.low > 0 else 'left'} of zero."
        )
    return Scene(
        [chart],
        f"{meaning} The area to the right of zero is {chance} of the whole.",
        [
            Headline(
                "Chance that B is better", chance, "with a flat prior", "chance that B is better"
            ),
            credible_interval(posterior),
        ],
        lambda: Hood(
            rf"""
            With a flat prior, the posterior is a bell curve around the estimate,
            {formats.lift(lift.value)}, whose spread is the standard error,
            {formats.share(lift.se, 2)}. So the chance that B is better is $\Phi(z)$, which is about
            1 minus half the p-value when B is ahead.

            The users seen are a random share, each with their whole two weeks. The curve is scaled
            to keep its height.
            """,
            f"""
            {lift_code(settings.seen)}
            print(posterior := stats.normal_posterior(lift.value, lift.se))
            print(f"{{posterior.high:+.2%}}")
            """,
        ),
    )


STEP = Step(
    "bayesian",
    "What do the data say?",
    "Which true lifts are likely, after the test?",
    """
    A p-value says how surprising the gap would be with no real effect. The owner asks a different
    question: how likely is it that B is better? The [[Bayesian]] method answers that.

    It starts from a [[prior]]: what you believed before the test. For now our prior is **flat**,
    which means that every lift is equally likely.

    Then each possible lift is weighed by how often it would give the gap that we saw. The result is
    the [[posterior]]. Where this curve is high, that true lift is likely. Its middle 95% is the
    [[credible interval]]. With a flat prior it has the same numbers as the confidence interval.
    But a confidence interval's 95% is about many repeated tests. A credible
    interval's is about our own test, given the prior.

    Press **Play** to add checkout_v2's users. This time they come in a random order, each with
    their full two weeks.
    """,
    Settings(),
    scene,
    live="seen",
    play=True,
    opening=lambda: {"seen": 2},
)
