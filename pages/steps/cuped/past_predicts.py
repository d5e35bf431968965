"""The same adjustment on checkout_v2: turn it up by hand, and watch the bars level out."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import data
import stats
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import HEIGHT, Chart
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting
from stats.cuped.gains import Levelling, level_by_group

from .. import checkout_results

MOST_VISITS = 8


@dataclass(frozen=True)
class Settings:
    theta: float = setting(
        0.0,
        Slider(
            "θ, in orders for each earlier visit", "theta", 0.0, 0.5, 0.01, style="{:.2f}".format
        ),
    )


@cache
def _groups() -> Levelling:
    users = data.checkout_v2()
    return level_by_group(users.orders, users.pre_visits, users.pre_visits.clip(upper=MOST_VISITS))


def scene(settings: Settings) -> Scene:
    theta, best = settings.theta, float(checkout_results.result("orders", True).theta[0])
    adjusted = stats.compare_moments(*checkout_results.arms("orders"), theta=theta)
    before, after = checkout_results.result("orders").require_lift(), adjusted.require_lift()
    rows = [Row("Plain", before, PLAIN), Row("Adjusted", after, ADJUSTED)]
    x = Axis("Lift in orders per user", -0.005, 0.075, LIFT)
    return Scene(
        [_bars(theta), plots.intervals(rows, x, height=HEIGHT)],
        _meaning(theta, best, after.se / before.se),
        [
            Headline("Plain interval", f"± {formats.share(before.half_width, 2)}"),
            Headline("Adjusted interval", f"± {formats.share(after.half_width, 2)}"),
            Headline(
                "Variance cut", formats.share(adjusted.variance_reduction), term="variance cut"
            ),
        ],
        lambda: _hood(theta, best),
    )


def _bars(theta: float) -> Chart:
    groups, visits = _groups(), np.arange(MOST_VISITS + 1)
    names = [*map(str, visits[:-1]), f"{MOST_VISITS}+"]
    chart = Chart(
        "Orders per user, by earlier visits. The plain bars rise, and the best θ makes them level.",
        Axis(
            "Visits in the two weeks before the test",
            -0.6,
            MOST_VISITS + 0.6,
            ticks=tuple(enumerate(names)),
        ),
        Axis("Orders per user, during the test", -1.5, 3.2),
    )
    for place, (name, means, colour, half, opacity) in enumerate(
        [
            ("Plain: the bars behind", groups.means, PLAIN, 0.44, 0.45),
            ("Adjusted: the bars in front", groups.adjusted(theta), ADJUSTED, 0.18, 1),
        ]
    ):
        tips = [
            f"{n} visits: {formats.decimal(mean)} orders"
            for n, mean in zip(names, means, strict=True)
        ]
        chart.boxes((visits - half, visits + half), (0, means), colour, opacity=opacity, tip=tips)
        chart.label(-0.4, 2.8, name, colour, dy=17 * place)
    chart.heading("All users, A and B together")
    return chart


def _meaning(theta: float, best: float, width: float) -> str:
    if theta == 0:
        light, heavy = _groups().means[[0, -1]]
        return (
            f"The most active users order {heavy:.1f} times, and the least active {light:.1f} "
            "times, whichever checkout they see. Drag θ to take this difference out."
        )
    gap = formats.share(abs(1 - width), 0)
    if abs(theta - best) < 0.02:
        return (
            f"The adjusted bars are nearly level, and the interval is {gap} shorter. CUPED "
            f"calculates the best θ for you: {best:.2f}."
        )
    if theta < best:
        return (
            f"The adjusted bars still rise, but less, and the interval is {gap} shorter. Go "
            "further."
        )
    return (
        "This is too much. The adjusted bars now fall, which adds new noise. The interval has "
        f"grown again, and is {gap} {'shorter' if width < 1 else 'longer'} than the plain one."
    )


def _hood(theta: float, best: float) -> Hood:
    everyone = stats.Moments.merge(*checkout_results.arms("orders"))
    return Hood(
        rf"""
        Each user's orders, $Y$, are adjusted by their earlier visits, $X$:
        $Y - {theta:.2f}\,(X - {everyone.means[1]:.2f})$. The least variance is left by

        $\theta = \mathrm{{Cov}}(Y, X) / \mathrm{{Var}}(X)
        = {everyone.covariance[0, 1]:.3f} / {everyone.covariance[1, 1]:.3f} = {best:.3f}$

        The variance cut is that of the gap in orders. The interval's length follows the square root
        of the variance, so a cut of 24% makes it about 13% shorter.
        """,
        f"""
        {checkout_results.LOAD}
        a, b = stats.by_arm(treated, users.orders, users.pre_visits)
        print(f"{{stats.compare_moments(a, b, theta={theta:.2f}).variance_reduction:.1%}}")
        """,
        [stats.cuped_theta, stats.cuped_adjust],
    )


STEP = Step(
    "cuped",
    "The past predicts",
    "Does it work on checkout_v2?",
    """
    Now use the shop's own test. The metric is **orders per user**. The [[covariate]] is how often
    each user visited the app in the two weeks before the test.

    There are too many users for dots, so each bar is the mean of the users with the same number of
    earlier visits. Adjusting lowers the numbers of the active users, and raises those of the
    others.

    The other chart shows the result: the [[lift]], with its [[interval|confidence interval]].
    **Plain** means without CUPED. The lift moves a little too, because B got slightly more active
    users by chance. A later step explains that.
    """,
    Settings(),
    scene,
    live="theta",
    reveal={"theta": 0.21},
    presets={"The best θ": {"theta": 0.21}, "Far too much": {"theta": 0.5}},
)
