"""What choosing B is expected to lose, as an area."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import stats
from pages.parts import formats
from pages.parts.axis import POINTS, Axis
from pages.parts.chart import Chart
from pages.parts.colours import BELIEF, INK, MISLEADING
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Choice, Number, Scale, Switch, setting
from stats.bayesian.beta import Beta, gap_density
from stats.bayesian.textbook import expected_loss

from .. import checkout_results
from .seen import SEEN

type Counts = tuple[int, int, int, int]
PRIORS = {"Flat: Beta(1, 1)": (1.0, 1.0), "Jeffreys: Beta(½, ½)": (0.5, 0.5), "My own": None}
LIMITS = {f"{points:g} points": points / 100 for points in (0.001, 0.005, 0.01, 0.02, 0.05, 0.1)}
MOST_USERS = 10**9
_count = partial(Number, low=0, high=MOST_USERS, folded=True, when=lambda s: s.typed)
_imagined = partial(Number, low=0.1, high=1e6, folded=True, when=lambda s: s.beta is None)


@dataclass(frozen=True)
class Settings:
    seen: int = setting(100, replace(SEEN, when=lambda s: not s.typed))
    acceptable: float = setting(
        LIMITS["0.01 points"], Scale("Loss that I can accept", "accept", LIMITS)
    )
    typed: bool = setting(
        False,
        Choice(
            "Data",
            "counts",
            {"checkout_v2": False, "Typed": True},
            {"Typed": "My own counts"},
            folded=True,
        ),
    )
    converted_a: int = setting(100, _count("A: users who ordered", "converted_a"))
    users_a: int = setting(1000, _count("A: all users", "users_a"))
    converted_b: int = setting(120, _count("B: users who ordered", "converted_b"))
    users_b: int = setting(1000, _count("B: all users", "users_b"))
    beta: tuple[float, float] | None = setting(
        (1.0, 1.0),
        Choice("Prior for each group's conversion", "beta", PRIORS, term="beta prior", folded=True),
    )
    prior_yes: float = setting(66.0, _imagined("Imagined users who ordered", "prior_yes"))
    prior_no: float = setting(34.0, _imagined("Imagined users who did not", "prior_no"))
    lower: bool = setting(False, Switch("Lower is better", "lower", folded=True))

    @property
    def prior(self) -> tuple[float, float]:
        return self.beta or (self.prior_yes, self.prior_no)

    @property
    def counts(self) -> Counts:
        if self.typed:
            return self.converted_a, self.users_a, self.converted_b, self.users_b
        a, b = checkout_results.arms("converted", self.seen)
        return round(a.means[0] * a.count), a.count, round(b.means[0] * b.count), b.count


def scene(settings: Settings) -> Scene:
    counts, prior = settings.counts, settings.prior
    try:
        posterior = stats.beta_posterior(*counts, prior=prior, higher_is_better=not settings.lower)
    except stats.StatsError as error:
        return Scene.refusal(error)
    a, b = Beta.after(*counts[:2], prior), Beta.after(*counts[2:], prior)
    return Scene(
        _charts(a, b, posterior, settings),
        _meaning(posterior, settings.acceptable),
        [
            Headline("Chance that B is worse", formats.chance(1 - posterior.chance_b_better)),
            Headline(
                "Expected loss if we ship B", formats.loss(posterior.loss_b), term="expected loss"
            ),
            Headline("Expected loss if we keep A", formats.loss(posterior.loss_a)),
        ],
        lambda: _hood(settings, a, b),
        cautions=posterior.notes,
    )


def _charts(a: Beta, b: Beta, posterior: stats.Posterior, settings: Settings) -> list[Chart]:
    centre, sd = b.mean - a.mean, (a.variance + b.variance) ** 0.5
    gap = np.unique(np.append(centre + sd * np.linspace(-4, 4, 61), 0))
    density, loss = gap_density(a, b, gap), np.maximum(gap if settings.lower else -gap, 0)
    losing = (loss > 0) | (gap == 0)
    x = Axis.around("True gap in conversion, B minus A, in points", gap, POINTS)

    belief = Chart("The posterior of the gap, shaded where B is worse.", x, Axis(None, 0, 1.1))
    height = density / density.max()
    belief.area(gap[losing], height[losing], MISLEADING, opacity=0.6, tip="B is worse")
    belief.line(gap, height, BELIEF, width=3, tip="Posterior")
    belief.line(0, [0, 1], INK, width=1.2)
    belief.heading("How likely each gap is. Shaded: B is worse", BELIEF)
    belief.describe(f"B is worse with a chance of {formats.chance(1 - posterior.chance_b_better)}.")

    weighted = (loss * density)[losing]
    cost = Chart(
        "Each possible loss, multiplied by how likely it is. The area is the expected loss.",
        Axis.around("If B is worse by, in points", [0, sd, *loss], POINTS),
        Axis(None, 0, max(1.15 * weighted.max(), 0.01)),
    )
    cost.area(loss[losing], weighted, MISLEADING, opacity=0.6, tip="The expected loss")
    cost.line(loss[losing], weighted, MISLEADING)
    cost.heading("Loss × how likely it is", MISLEADING)
    return [belief, cost]


def _meaning(posterior: stats.Posterior, acceptable: float) -> str:
    limit = formats.points(acceptable, signed=False)
    if min(posterior.loss_a, posterior.loss_b) > acceptable:
        return (
            f"Each choice is expected to lose more than the {limit} that you accept. It is too "
            "early to choose."
        )
    if posterior.loss_b <= posterior.loss_a:
        return (
            f"Shipping B is expected to lose less than the {limit} that you accept. B could still "
            "be worse, but that is unlikely, or the difference is small."
        )
    return (
        f"Keeping A is the safer choice. It is expected to lose less than the {limit} that you "
        "accept."
    )


def _hood(settings: Settings, a: Beta, b: Beta) -> Hood:
    worse = "p_B - p_A" if settings.lower else "p_A - p_B"
    return Hood(
        rf"""
        Add the counts to the prior: A's conversion is Beta({a.yes:.10g}, {a.no:.10g}), and B's is
        Beta({b.yes:.10g}, {b.no:.10g}). Shipping B loses $\mathrm{{E}}[\max({worse}, 0)]$. It is
        integrated, so the same counts always give the same digits. With many users it is close to
        this formula.
        """,
        f"""
        counts, prior = {settings.counts}, {settings.prior}
        print(posterior := stats.beta_posterior(*counts, prior=prior, higher_is_better={not settings.lower}))
        print(f"{{min(max(1 - posterior.chance_b_better, 0.001), 0.999):.1%}}")
        """,
        [expected_loss],
    )


STEP = Step(
    "bayesian",
    "A wrong choice",
    "If we ship B and it is worse, how much do we lose?",
    """
    Being a little worse costs little. So multiply each possible loss by how likely it is, and add
    these up. That is the [[expected loss]]: the shaded area in the second chart.

    **To choose a loss that you can accept,** turn it into money. With 100,000 users a month, 0.01
    [[points]] is 10 buyers a month. Pick an amount too small to matter, before the test. Ship B if
    its expected loss is below that.
    """,
    Settings(),
    scene,
    live="seen",
    play=True,
    opening=lambda: {"seen": 5},
    private=lambda settings: settings.typed,
)
