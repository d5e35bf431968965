"""Prior, data and posterior of checkout_v2's lift in conversion."""

import math

import numpy as np

import stats
from pages.parts import checkout_results, controls, formats, lesson, plots, presenter, show
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import SAMPLES
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, BELIEF, PLAIN

PRIORS = {"0.25%": 0.0025, "0.5%": 0.005, "1%": 0.01, "2%": 0.02, "5%": 0.05, "Flat": math.inf}


def seen_slider() -> int:
    return controls.slider(
        "Share of checkout_v2's users seen", "seen", 5, 100, 100, 5, style="%d%%"
    )


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        seen = seen_slider()
        width = controls.scale(
            "Prior's width (SD): sceptical to flat", "prior", PRIORS, "1%", term="prior"
        )
        adjusted = controls.switch("Use the CUPED estimate", "cuped", term="CUPED")
        controls.try_this(
            {"Thin data": {"seen": 5, "prior": "1%"}, "No opinion": {"seen": 100, "prior": "Flat"}}
        )
    result = checkout_results.plain_and_adjusted(*checkout_results.arms("converted", seen))[
        adjusted
    ]
    lift, users = result.require_lift(), result.users_a + result.users_b
    posterior = stats.normal_posterior(lift.value, lift.se, prior_sd=width)
    prior = "flat prior" if math.isinf(width) else f"prior: 0, SD {100 * width:g}%"

    with stage:
        _chart(posterior, lift, width, adjusted)
        show.answer(
            _meaning(posterior, lift, width, users),
            Headline(
                "Chance that B is better",
                formats.chance(posterior.chance_b_better),
                prior,
                "chance that B is better",
            ),
            Headline(
                "95% credible interval",
                formats.interval(posterior.low, posterior.high),
                f"median {formats.lift(posterior.median)}",
                "credible interval",
            ),
            Headline(
                "If nothing changed",
                formats.p(lift.pvalue),
                "how often a gap this large",
                "p-value",
            ),
        )
    lesson.under_the_hood(
        rf"""
        The posterior's centre is the estimate, shrunk towards the prior's zero. The data's weight is
        $w = 1 / (1 + \mathrm{{SE}}^2 / \mathrm{{SD}}_{{\text{{prior}}}}^2)$, with SE =
        {formats.share(lift.se, 3)} and {prior}:

        ${posterior.median / lift.value:.3f} \times {100 * lift.value:.2f}\% = {100 * posterior.median:.2f}\%$,
        with an SD of $\mathrm{{SE}}\sqrt w$.

        With a flat prior, the chance that B is better is about one minus the one-sided p-value.
        The users seen are a random share, each with their whole two weeks.
        """,
        f"""
        users = data.checkout_v2().head({users})
        lift = stats.compare(users.converted, users.group == "B"{", users.pre_visits" if adjusted else ""}).lift
        print(stats.normal_posterior(lift.value, lift.se, prior_sd=float("{width}")))
        """,
    )


def _chart(posterior: stats.Posterior, lift: stats.Estimate, width: float, adjusted: bool) -> None:
    x = Axis("True lift in conversion", -0.05, 0.07, LIFT)
    chart, peak = plots.belief(posterior, x)
    colour, evidence = ADJUSTED if adjusted else PLAIN, stats.normal_posterior(lift.value, lift.se)
    grid = plots.grid_under(evidence)
    tip = f"The data alone: {formats.estimate(lift)}"
    chart.line(grid, evidence.density(grid) / peak, colour, dash="dotted", tip=tip)
    if math.isinf(width):
        chart.across(0.06, BELIEF, tip="A flat prior")
    else:
        prior = stats.normal_posterior(0, width)
        grid = plots.grid_under(prior)
        chart.line(grid, prior.density(grid) / peak, BELIEF, dash="dashed", width=2, tip="Prior")
    chart.label(x.low, 0.75, f"{SAMPLES['dashed']} Prior", BELIEF)
    chart.label(x.low, 0.75, f"{SAMPLES['dotted']} The data alone", colour, dy=18)
    better = np.unique(plots.grid_under(posterior).clip(0))
    chart.area(better, posterior.density(better) / peak, BELIEF, tip="B is better")
    if not presenter.is_hidden():
        share = f"Right of 0: {formats.chance(posterior.chance_b_better)}"
        chart.label(x.high, 0.75, share, BELIEF, align="right")
    chart.show(
        "Prior, data and posterior.", f"The posterior centres on {formats.lift(posterior.median)}."
    )


def _meaning(posterior: stats.Posterior, lift: stats.Estimate, width: float, users: int) -> str:
    pull = (
        "A flat prior leaves that as it is."
        if math.isinf(width)
        else (
            f"The prior pulls that {formats.share(1 - posterior.median / lift.value, 0)} of the "
            f"way to zero, to {formats.lift(posterior.median)}."
        )
    )
    return (
        f"On their own, {users:,} users say {formats.lift(lift.value)}. {pull} The chance answers "
        "“given this prior and these data, is B better?” The p-value answers “if nothing "
        "changed, how often would a gap be this large?”"
    )


STEP = lesson.Step(
    "Prior to posterior",
    "What is the chance that B is better?",
    "The **prior** is what you believed about the lift before the test. The data update it into "
    "the **posterior**. Most changes do little, so a sceptical prior is narrow and sits on zero.",
    draw,
    ["Bayesian", "prior", "posterior", "credible interval"],
)
