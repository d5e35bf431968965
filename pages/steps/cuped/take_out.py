"""Tilt a line through the customers, and keep what it does not predict."""

from dataclasses import dataclass

import numpy as np

import stats
from data import scenarios
from pages.parts import formats
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, INK, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting

from . import cloud

RHO = 0.8


@dataclass(frozen=True)
class Settings:
    theta: float = setting(
        0.0, Slider("θ, the slope of the line", "theta", 0.0, 1.6, 0.05, style="{:.2f}".format)
    )


def scene(settings: Settings) -> Scene:
    before, during = scenarios.customers(RHO, cloud.SEED)
    theta, best = settings.theta, stats.cuped_theta(during, before)
    left = stats.cuped_adjust(during, before, theta)
    spread, spread_left = during.std(ddof=1), left.std(ddof=1)
    cut = 1 - (spread_left / spread) ** 2

    # One customer who spent much before shows what happens to all of them.
    one = int(np.argmax(np.where(before > 65, during - RHO * before, -np.inf)))
    x, predicted = before[one], cloud.MEAN + during[one] - left[one]
    raw = cloud.chart("Customers who spent more before also spend more during the test.")
    raw.dots(before, during, PLAIN, size=30, opacity=0.6)
    raw.across(cloud.MEAN, PLAIN, tip="The mean")
    raw.line(cloud.ENDS, cloud.predicted(theta), INK, tip="What the past predicts")
    raw.line(x, [predicted, during[one]], ADJUSTED, width=4, tip="The line's error")
    raw.dots(x, during[one], INK, size=110)
    raw.label(x, during[one], "One customer", align="center", dy=-14)
    raw.label(100, cloud.MEAN, "The mean", PLAIN, align="right", dy=11)
    raw.heading("The line predicts each customer's spend")

    rest = Chart(
        "The same customers, minus what the line predicts.",
        Axis("Spend before, $", 0, 125, ticks=((0, "0"), (50, "50"), (100, "100"))),
        Axis("Adjusted spend, $", 0, 100),
    )
    rest.dots(before, left, ADJUSTED, size=24, opacity=0.6)
    rest.line(cloud.ENDS, cloud.MEAN, INK)
    rest.line(x, [cloud.MEAN, left[one]], ADJUSTED, width=4)
    rest.dots(x, left[one], INK, size=110)
    for at, size, colour in ((106, spread, PLAIN), (116, spread_left, ADJUSTED)):
        rest.boxes(
            (at, at + 7), (cloud.MEAN - size, cloud.MEAN + size), colour, tip=f"± ${size:.2f}"
        )
    rest.label(125, 72, "Spread", align="right")
    rest.heading("What is left", ADJUSTED)
    rest.describe(f"The spread goes from ${spread:.2f} to ${spread_left:.2f}.")
    return Scene(
        [raw, rest],
        _meaning(theta, best, during[one], left[one]),
        [
            Headline("Spread, not adjusted", f"${spread:.2f}", term="spread"),
            Headline("Spread of what is left", f"${spread_left:.2f}"),
            Headline("Mean, both ways", f"${left.mean():.2f}"),
        ],
        lambda: Hood(
            rf"""
            Each customer's spend $Y$ becomes $Y - \theta\,(X - \bar X)$, where $X$ is their spend
            before. The least spread is left by $\theta = \mathrm{{Cov}}(Y, X) / \mathrm{{Var}}(X) =
            {best:.2f}$. Your θ changes the variance by {formats.lift(-cut)}.
            """,
            f"""
            before, during = data.scenarios.customers({RHO}, seed={cloud.SEED})
            print(f"{{stats.cuped_adjust(during, before, theta={theta}).std(ddof=1):.2f}}")
            """,
            [stats.cuped_theta, stats.cuped_adjust],
        ),
    )


def _meaning(theta: float, best: float, spent: float, left: float) -> str:
    if theta == 0:
        return (
            "The line is flat, so nothing is subtracted yet. Drag θ until the line follows the "
            "dots."
        )
    extra = round(spent) - round(left)
    taken = (
        f"The marked customer spent ${spent:.0f}. The line predicts ${extra} above the mean, so "
        f"their adjusted spend is {spent:.0f} − {extra} = ${left:.0f}."
    )
    if abs(theta - best) < 0.025:
        return (
            f"{taken} This θ is the best: what is left is unrelated to the past. CUPED calculates "
            "it for you."
        )
    if theta < best:
        return f"{taken} What is left still rises to the right, so go further."
    return (
        f"{taken} That is too much: what is left now falls to the right, and its spread grows "
        "again."
    )


STEP = Step(
    "cuped",
    "Take out what you knew",
    "Can we remove the differences that we already knew about?",
    """
    Each dot is a customer. Some always spend much, and some little, whichever checkout they see.
    This [[spread]] is [[noise]]: it makes the interval long, and hides the effect.

    [[CUPED]] removes part of it, in three steps:

    1. Choose a [[covariate]]: a number from each user's past. Here it is their spend before the
       test.
    2. Fit one line through the users of both groups. Its slope is [[θ (theta)|theta]].
    3. If the line predicts that a user will be $10 above the mean, subtract $10. If $10 below, add
       $10. Compare A and B on what is left.

    There is **one condition**: the covariate must come from before the coin was tossed.
    """,
    Settings(),
    scene,
    live="theta",
    reveal={"theta": RHO},
    presets={"The best θ": {"theta": RHO}},
)
