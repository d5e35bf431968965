"""Both arms' rates, and what each choice is expected to lose."""

import numpy as np
import streamlit as st

import stats
from pages.parts import checkout_results, controls, formats, lesson, show
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.show import Headline
from pages.parts.theme import BELIEF
from stats.bayesian.beta import Beta

from .update import seen_slider

PRIORS = {"Flat: Beta(1, 1)": (1.0, 1.0), "Jeffreys: Beta(½, ½)": (0.5, 0.5), "My own": None}
MOST_USERS = 10**9


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        typed = controls.choice("Counts", "counts", {"checkout_v2": False, "Typed": True})
        counts = _typed_counts() if typed else _checkout_counts(seen_slider())
        controls.try_this({"A close call": {"counts": "checkout_v2", "seen": 5}})
        with controls.more():
            prior = controls.choice("Prior for each rate", "beta", PRIORS, term="beta prior") or (
                controls.number("Prior conversions", "prior_yes", 0.1, 1e6, 66.0, 1.0),
                controls.number("Prior non-conversions", "prior_no", 0.1, 1e6, 34.0, 1.0),
            )
            higher = not controls.switch("Lower is better", "lower")
    with stage:
        try:
            posterior = stats.beta_posterior(*counts, prior=prior, higher_is_better=higher)
        except stats.StatsError as error:
            show.say(str(error), "failed")
            return
        a, b = Beta.after(*counts[:2], prior), Beta.after(*counts[2:], prior)
        _chart(a, b)
        if show.answer(
            _meaning(posterior),
            Headline(
                "Chance that B is better",
                formats.chance(posterior.chance_b_better),
                f"prior: Beta({prior[0]:g}, {prior[1]:g})",
                "chance that B is better",
            ),
            Headline(
                "Choosing A loses",
                formats.loss(posterior.loss_a),
                "of conversion, on average",
                "expected loss",
            ),
            Headline(
                "Choosing B loses",
                formats.loss(posterior.loss_b),
                "of conversion, on average",
                "points",
            ),
        ):
            for note in posterior.notes:
                show.say(note, "caution")
    worse = "p_A - p_B" if higher else "p_B - p_A"
    lesson.under_the_hood(
        rf"""
        Add the counts to the prior: A's rate is Beta({a.yes:.10g}, {a.no:.10g}), and B's is
        Beta({b.yes:.10g}, {b.no:.10g}).
        Choosing B loses $\mathrm{{E}}[\max({worse}, 0)]$, which is {formats.loss(posterior.loss_b)}. It is
        integrated, not sampled, so the same counts always give the same digits. The lift's 95% credible
        interval is {formats.interval(posterior.low, posterior.high)}.
        """,
        f"print(stats.beta_posterior(*{counts}, prior={prior}, higher_is_better={higher}))",
    )


def _checkout_counts(seen: int) -> tuple[int, int, int, int]:
    a, b = checkout_results.arms("converted", seen)
    return round(a.means[0] * a.count), a.count, round(b.means[0] * b.count), b.count


def _typed_counts() -> tuple[int, int, int, int]:
    def arm(name: str, converted: int) -> tuple[int, int]:
        left, right = st.columns(2)
        with left:
            converted = controls.number(
                f"{name}: converted", f"converted_{name.lower()}", 0, MOST_USERS, converted
            )
        with right:
            return converted, controls.number(
                f"{name}: users", f"users_{name.lower()}", 0, MOST_USERS, 1000
            )

    return (*arm("A", 100), *arm("B", 120))


def _chart(a: Beta, b: Beta) -> None:
    grids = [np.linspace(arm.quantile(0.0005), arm.quantile(0.9995), 120) for arm in (a, b)]
    wide = Axis.around("True conversion rate", np.ravel(grids))
    chart = Chart(Axis(wide.title, max(wide.low, 0), min(wide.high, 1), ".3~p"), Axis(None, 0, 1.3))
    curves = [arm.density(grid) for arm, grid in zip((a, b), grids, strict=True)]
    # A density can be endless at 0 or 1, so its outermost points do not set the scale.
    peak = max(curve[2:-2].max() for curve in curves)
    for name, arm, grid, curve in zip("AB", (a, b), grids, curves, strict=True):
        text, height = f"{name}: {formats.number(100 * arm.mean)}%", np.minimum(curve / peak, 1.3)
        chart.line(grid, height, BELIEF, dash="dashed" if name == "A" else "solid", tip=text)
        chart.label(
            arm.mean,
            1.2 if name == "A" else 1.09,
            text + (" (dashed)" if name == "A" else ""),
            BELIEF,
            align=chart.inward(arm.mean),
        )
    chart.area(grid, height, BELIEF, tip=text)
    chart.show(
        "The posteriors of the two rates.",
        f"A is near {formats.share(a.mean)}, and B near {formats.share(b.mean)}.",
    )


def _meaning(posterior: stats.Posterior) -> str:
    if np.isclose(posterior.loss_a, posterior.loss_b, rtol=1e-4, atol=0):
        return (
            "The two choices are expected to lose the same, so the data cannot choose between them."
        )
    safer, right = (
        ("B", posterior.chance_b_better)
        if posterior.loss_b < posterior.loss_a
        else ("A", 1 - posterior.chance_b_better)
    )
    return (
        f"{safer} is the safer choice. The chance that it is the wrong one is "
        f"{formats.chance(1 - right)}; weighed by how wrong it would be, that costs "
        f"{formats.loss(min(posterior.loss_a, posterior.loss_b))}. Decide before the test how "
        "large a loss you can ignore."
    )


STEP = lesson.Step(
    "A wrong choice",
    "What does a wrong choice cost?",
    "Each curve is where an arm's true rate may lie. Where they overlap, you could pick the "
    "worse arm. The **expected loss** is the conversion that a choice gives up, averaged over "
    "every possibility.",
    draw,
    ["expected loss", "points", "beta prior"],
)
