"""Turn the adjustment up by hand, and watch the bars level out."""

import numpy as np
import streamlit as st

import data
import stats
from pages.parts import checkout_results, controls, formats, lesson, plots, show
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.plots import Row
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, PLAIN
from stats.cuped.gains import Levelling, level_by_group

MOST_VISITS = 8


@lesson.shared
def _groups() -> Levelling:
    users = data.checkout_v2()
    return level_by_group(users.orders, users.pre_visits, users.pre_visits.clip(upper=MOST_VISITS))


def draw() -> None:
    arms = checkout_results.arms("orders")
    plain, fitted = checkout_results.plain_and_adjusted(*arms)
    best = float(fitted.theta[0])
    side, stage = lesson.columns()
    with side:
        theta = controls.slider(
            "Adjustment, θ: orders taken off for each earlier visit above the average",
            "theta", 0.0, 0.5, 0.0, 0.01, term="theta (θ)",
        )  # fmt: skip
        controls.try_this({"The best θ": {"theta": round(best, 2)}, "Far too much": {"theta": 0.5}})
    adjusted = stats.compare_moments(*arms, theta=theta)
    before, after = plain.require_lift(), adjusted.require_lift()

    with stage:
        left, right = st.columns([1.15, 1])
        with left:
            _bars(theta)
        with right:
            rows = [Row("Plain", before, PLAIN), Row("Adjusted", after, ADJUSTED)]
            plots.intervals(
                rows, Axis("Lift in orders per user, 95% interval", -0.005, 0.075, LIFT), height=320
            )
        show.answer(
            _meaning(theta, best, after.se / before.se),
            Headline(
                "Plain interval",
                f"± {formats.share((before.high - before.low) / 2, 2)}",
                term="confidence interval",
            ),
            Headline("Adjusted interval", f"± {formats.share((after.high - after.low) / 2, 2)}"),
            Headline(
                "Variance cut", formats.share(adjusted.variance_reduction), term="variance cut"
            ),
        )
    everyone = arms[0].merge(arms[1])
    lesson.under_the_hood(
        rf"""
        Each user's orders, $Y$, are adjusted by their earlier visits, $X$:
        $Y - {theta:.2f}\,(X - {everyone.means[1]:.2f})$.
        The least variance is left by the slope of $Y$ on $X$, over both arms together:

        $\theta = \mathrm{{Cov}}(Y, X) / \mathrm{{Var}}(X)
        = {everyone.covariance[0, 1]:.3f} / {everyone.covariance[1, 1]:.3f} = {best:.3f}$

        The variance cut is that of the difference in orders. The lift's interval follows its square root
        only roughly, because θ also moves the lift and the baseline that it is a share of.
        """,
        f"""
        {checkout_results.LOAD}
        a, b = stats.by_arm(treated, users.orders, users.pre_visits)
        print(stats.compare_moments(a, b, theta={theta:.2f}).lift)
        """,
    )


def _bars(theta: float) -> None:
    groups, visits = _groups(), np.arange(MOST_VISITS + 1)
    names = [*map(str, visits[:-1]), f"{MOST_VISITS}+"]
    x = Axis("Visits in the 14 days before", -0.6, MOST_VISITS + 0.6, ticks=dict(enumerate(names)))
    chart = Chart(x, Axis("Orders per user", -1.5, 3.6))
    series = (
        ("Plain", groups.means, PLAIN, -0.4),
        ("Adjusted", groups.adjusted(theta), ADJUSTED, 0),
    )
    for place, (name, means, colour, offset) in enumerate(series):
        tips = [
            f"{name}, {n} visits: {formats.decimal(mean)} orders"
            for n, mean in zip(names, means, strict=True)
        ]
        chart.boxes((visits + offset, visits + offset + 0.4), (0, means), colour, tip=tips)
        chart.label(
            -0.4, 3.3, f"{name} ({'right' if place else 'left'} bar)", colour, dy=17 * place
        )
    chart.show(
        "Bars of orders per user by earlier visits: the plain ones climb, and the best θ levels "
        "them."
    )


def _meaning(theta: float, best: float, width: float) -> str:
    if theta == 0:
        return (
            "Users who visited more before the test order more during it, whichever page they see. "
            "To the test, that climb is noise. Drag θ to take it out."
        )
    gap = formats.share(abs(1 - width))
    if abs(theta - best) < 0.02:
        return (
            f"The bars are about level, and the interval is {gap} narrower: about as narrow as it "
            f"gets. CUPED finds the best θ, {best:.3f}, for you."
        )
    if theta < best:
        return f"The bars still climb, but less, and the interval is {gap} narrower. Keep going."
    return (
        "Too much: the bars now fall, so the adjustment adds noise of its own. The interval has "
        f"grown again, and is {gap} {'narrower' if width < 1 else 'wider'} than the plain one."
    )


STEP = lesson.Step(
    "The past predicts",
    "Can we take out the noise that we saw coming?",
    "**CUPED** subtracts the part of each user's result that their past already predicted. The "
    "measure from the past is the **covariate**: here, visits before the simulated checkout_v2 "
    "test.",
    draw,
    ["CUPED", "covariate", "pre-period", "lift"],
)
