"""Prior, data and posterior of checkout_v2's lift in conversion."""

import math
from dataclasses import dataclass

import stats
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import SAMPLES, Chart
from pages.parts.colours import ADJUSTED, BELIEF, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, Switch, setting
from stats.bayesian.textbook import normal_update

from .. import checkout_results
from .seen import SEEN, credible_interval, lift_code

# A link holds the prior's SD. The label gives twice that, which holds 95% of the prior.
SDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 5)
PRIOR = Scale(
    "Before the test, the lift is probably within",
    "prior",
    {f"{sd:g}%": sd / 100 for sd in SDS} | {"Flat": math.inf},
    {f"{sd:g}%": f"±{2 * sd:g}%" for sd in SDS} | {"Flat": "any range (flat)"},
)


@dataclass(frozen=True)
class Settings:
    prior_sd: float = setting(0.01, PRIOR)
    seen: int = setting(100, SEEN)
    adjusted: bool = setting(False, Switch("Use the CUPED estimate", "cuped", term="CUPED"))


def scene(settings: Settings) -> Scene:
    lift = checkout_results.result("converted", settings.adjusted, settings.seen).require_lift()
    posterior = stats.normal_posterior(lift.value, lift.se, prior_sd=settings.prior_sd)
    pull = (
        "A flat prior leaves that as it is."
        if math.isinf(settings.prior_sd)
        else (
            f"The prior pulls that {formats.share(1 - posterior.median / lift.value, 0)} of the "
            "way to zero. The narrower of the two curves pulls harder."
        )
    )
    return Scene(
        [_chart(posterior, lift, settings)],
        f"Alone, the data say {formats.lift(lift.value)}. {pull} The prior changes the chance "
        f"that B is better, but never the p-value ({formats.p(lift.pvalue)}).",
        [
            Headline("The posterior's centre", formats.lift(posterior.median), term="posterior"),
            Headline(
                "Chance that B is better",
                formats.chance(posterior.chance_b_better),
                term="chance that B is better",
            ),
            credible_interval(posterior),
        ],
        lambda: Hood(
            rf"""
            The prior is a bell curve on zero, whose SD is half the range that you chose. The data's
            weight is $w = 1 / (1 + \mathrm{{SE}}^2 / \mathrm{{SD}}^2) =
            {posterior.median / lift.value:.3f}$, with SE = {formats.share(lift.se, 3)}. The
            posterior's centre is $w$ times the estimate, and its SD is $\mathrm{{SE}}\sqrt w$.
            """,
            f"""
            {lift_code(settings.seen, settings.adjusted)}
            print(posterior := stats.normal_posterior(lift.value, lift.se, prior_sd=float("{settings.prior_sd}")))
            print(f"{{posterior.median:+z.2%}}".replace("+0.00", "0.00"))
            """,
            [normal_update],
        ),
    )


def _chart(posterior: stats.Posterior, lift: stats.Estimate, settings: Settings) -> Chart:
    reach = max(0.04, round(3 * lift.se, 2))
    x = Axis("What the true lift in conversion could be", -reach, reach + 0.01, LIFT)
    chart, peak = plots.belief(
        posterior, x, "Three bell curves: the prior, the data, and the posterior between them."
    )
    colour, evidence = (
        ADJUSTED if settings.adjusted else PLAIN,
        stats.normal_posterior(lift.value, lift.se),
    )
    grid = plots.grid_under(evidence)
    chart.line(
        grid,
        evidence.density(grid) / peak,
        colour,
        dash="dotted",
        tip=f"The data: {formats.estimate(lift)}",
    )
    if math.isinf(settings.prior_sd):
        chart.across(0.06, BELIEF, tip="A flat prior")
    else:
        prior = stats.normal_posterior(0, settings.prior_sd)
        grid = plots.grid_under(prior)
        chart.line(grid, prior.density(grid) / peak, BELIEF, dash="dashed", width=2, tip="Prior")
    chart.label(x.low, 0.8, f"{SAMPLES['dashed']} Prior", BELIEF)
    chart.label(x.low, 0.8, f"{SAMPLES['dotted']} The data alone", colour, dy=18)
    return chart


STEP = Step(
    "bayesian",
    "Prior to posterior",
    "What if we know that most changes do little?",
    """
    A flat [[prior]] says that +50% and +1% are equally likely. In real tests, most lifts are small.

    **To choose a prior,** take the range around zero that holds about 95% of the lifts in your past
    tests, losers included. With no past tests, ask what lift would really surprise you. Choose
    before you see the result. You can also [learn it from past
    tests](reading?step=Where+a+prior+comes+from).

    The [[posterior]] lies between the prior and the data. This pulls a lucky, large estimate back
    towards zero.
    """,
    Settings(),
    scene,
    live="prior_sd",
    presets={
        "Few users": {"seen": 5, "prior_sd": 0.01},
        "No opinion": {"seen": 100, "prior_sd": math.inf},
    },
    playground=True,
)
