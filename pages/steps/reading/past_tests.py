"""Simulated past tests, the prior that they imply, and their winners before and after shrinking."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import stats
from data import misread
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import BELIEF, INK, MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, Seed, setting

COUNTS, ONE_LOOK = (20, 40, 70, 100, 150, 200, 300), 1.96
WINNERS = "The winners' mean lift"
X = Axis("Lift", -0.06, 0.06, LIFT)


@dataclass(frozen=True)
class Settings:
    tests: int = setting(COUNTS[-1], Scale("Past tests", "tests", {str(n): n for n in COUNTS}))
    seed: int = setting(1, Seed(button="New past tests"))


def prior_chart(lifts: NDArray[np.float64], prior: stats.LearnedPrior, x: Axis) -> Chart:
    """Both are drawn with the same area, unless the prior's peak would then hide the bars."""
    edges = np.linspace(x.low, x.high, 41)
    heights = np.histogram(lifts, edges)[0] / len(lifts) / (edges[1] - edges[0])
    grid = np.unique(
        np.append(
            np.linspace(x.low, x.high, 81), prior.centre + prior.scale * np.linspace(-3, 3, 25)
        )
    )
    top = min(float(prior.density(prior.centre)), 3 * heights.max())
    top = max(top, heights.max())
    chart = Chart(
        "The lifts that past tests reported, and the prior for the true lifts.",
        x,
        Axis(None, 0, 1.1),
    )
    chart.boxes((edges[:-1], edges[1:]), (0, heights / top), PLAIN, opacity=0.5)
    chart.line(grid, prior.density(grid) / top, BELIEF, width=3, tip="The prior")
    chart.label(x.low, 1.05, "Bars: reported lifts", PLAIN)
    chart.label(x.low, 1.05, "Curve: true lifts", BELIEF, dy=18)
    chart.describe(f"The prior centres on {formats.lift(prior.centre)}.")
    return chart


def scene(settings: Settings) -> Scene:
    truth, seen, se = (
        each[: settings.tests] for each in misread.past_tests(COUNTS[-1], settings.seed)
    )
    prior, won = stats.learn_prior(seen, se), seen > ONE_LOOK * se
    charts = [prior_chart(seen, prior, X)]
    if not won.any():
        nothing = Chart("No test has won.", Axis(WINNERS, 0, 0.01, LIFT), Axis(None, -1, 0.6))
        nothing.heading("No winners")
        return Scene([*charts, nothing], "None of these tests won. Add more.")
    shrunk = [prior.update(*each).median for each in zip(seen[won], se[won], strict=True)]
    claimed, after, real = (float(np.mean(each)) for each in (seen[won], shrunk, truth[won]))
    rows = [("Reported", claimed, MISLEADING), ("Shrunk", after, BELIEF), ("The truth", real, INK)]
    x = Axis(WINNERS, min(0, real, after), 1.05 * max(claimed, real), LIFT)
    closer = (
        "Shrinking brings them closer to the truth."
        if abs(after - real) < abs(claimed - real)
        else "With these few winners, luck is stronger than the shrinking."
    )
    return Scene(
        [*charts, plots.bars(rows, x, formats.lift)],
        f"{won.sum()} of {settings.tests} tests won, and luck helps a test to win. {closer}",
        [Headline(f"Winners: {name.lower()}", formats.lift(value)) for name, value, _ in rows],
        lambda: Hood(
            f"""
            This is **empirical Bayes**. The prior is an average of many Student t curves. Each
            counts by how likely it makes the reported lifts, given their standard errors. Here a
            typical one has a centre of {formats.lift(prior.centre)}, a scale of
            {formats.share(prior.scale, 2)}, and {prior.df:.1f} degrees of freedom. The fat tails
            leave a very clear win almost unshrunk.
            A shrunk lift is the posterior's median.
            """,
            f"""
            _, seen, se = (each[:{settings.tests}] for each in data.misread.past_tests({COUNTS[-1]}, {settings.seed}))
            prior, won = stats.learn_prior(seen, se), seen > {ONE_LOOK} * se
            shrunk = [prior.update(lift, error).median for lift, error in zip(seen[won], se[won])]
            print(f"{{sum(shrunk) / len(shrunk):+.2%}}")
            """,
        ),
    )


STEP = Step(
    "reading",
    "Where a prior comes from",
    "What do our past tests say about the next winner?",
    """
    The bars are the lifts of simulated past tests, losers included. Each is a true lift plus
    [[noise]], so the bars are wider than the truth.

    We know each test's noise, so we can take it out. The curve that is left is a [[prior]] for the
    true lifts.

    The prior pulls each result towards the centre. This is called **shrinking**, and it corrects
    the [[winner's curse]]. Below, you can do the same with your own tests.
    """,
    Settings(),
    scene,
    live="tests",
    play=True,
    opening=lambda: {"tests": 40},
)
