"""Plain against CUPED on both metrics, for a chosen covariate and set of users."""

from dataclasses import dataclass, replace

import numpy as np

import data
import stats
from data import checkout
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.cache import shared
from pages.parts.chart import HEIGHT
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Choice, Seed, setting

from .. import checkout_results
from ..checkout_results import METRIC

COVARIATES = {"Earlier visits": "visits", "All earlier data": "all", "Pure noise": "noise"}
# The fewest and the most earlier visits.
USERS = {"All": (0, 999), "With history": (1, 999), "With no history": (0, 0)}
USER_LABELS = {"With history": "Those who visited before", "With no history": "Those who did not"}


@dataclass(frozen=True)
class Settings:
    metric: str = setting("orders", replace(METRIC, label="Metric to read"))
    covariate: str = setting(
        "visits",
        Choice(
            "Covariate", "covariate", COVARIATES, {"Pure noise": "Random numbers"}, term="covariate"
        ),
    )
    visits: tuple[int, int] = setting(USERS["All"], Choice("Users", "users", USERS, USER_LABELS))
    seed: int = setting(1, Seed(button="New random numbers", when=lambda s: s.covariate == "noise"))


@shared(most=64)
def results(
    metric: str, covariate: str, visits: tuple[int, int], seed: int
) -> tuple[stats.Comparison, stats.Comparison]:
    users = data.checkout_v2()
    if covariate == "noise":
        x = np.random.default_rng(seed).normal(size=len(users))
    else:
        x = checkout.earlier_data() if covariate == "all" else users.pre_visits.to_numpy(float)
    kept = users.pre_visits.between(*visits).to_numpy()
    y, treated = users[metric].to_numpy()[kept], checkout_results.treated()[kept]
    return stats.compare(y, treated), stats.compare(y, treated, x[kept])


def scene(settings: Settings) -> Scene:
    both = {
        y: results(y, settings.covariate, settings.visits, settings.seed) for y in METRIC.values
    }
    rows = [
        Row(
            f"{METRIC.show(y)}, {name}: {formats.lift(lift.value)}, {formats.p(lift.pvalue)}",
            lift,
            colour,
        )
        for y, pair in both.items()
        for name, colour, lift in zip(
            ("plain", "CUPED"),
            (PLAIN, ADJUSTED),
            (each.require_lift() for each in pair),
            strict=True,
        )
    ]
    ends = [end for row in rows for end in (row.estimate.low, row.estimate.high)]
    chart = plots.intervals(
        rows, Axis.around(plots.LIFT_TITLE, [0, *ends], LIFT), height=HEIGHT, values=False
    )
    plain, adjusted = both[settings.metric]
    more = formats.count(max(adjusted.extra_users, 0))
    return Scene(
        [chart],
        _meaning(settings, both),
        [
            Headline(
                "Variance cut",
                formats.share(adjusted.variance_reduction),
                METRIC.show(settings.metric).lower(),
                "variance cut",
            ),
            Headline(
                "As precise as a plain test with",
                f"{more} more users",
                f"than its {plain.users_a + plain.users_b:,}",
            ),
        ],
        lambda: _hood(settings, adjusted),
    )


def _meaning(settings: Settings, both: dict[str, tuple[stats.Comparison, stats.Comparison]]) -> str:
    plain, adjusted = both[settings.metric]
    cut = adjusted.variance_reduction
    if not adjusted.theta.any():
        return (
            "All of these users had zero earlier visits. Their past cannot tell them apart, so "
            "CUPED changes nothing."
        )
    if settings.covariate == "noise":
        return (
            "Random numbers predict nothing, so θ is near zero. A useless covariate gains "
            "nothing, and costs almost nothing."
        )
    if cut < 0.02:
        return (
            "These users have no history. Only their city, phone and signup date are left, and "
            "those predict very little."
        )
    shorter = formats.share(1 - adjusted.require_lift().se / plain.require_lift().se, 0)
    meaning = (
        f"For {METRIC.show(settings.metric).lower()}, CUPED makes the interval {shorter} shorter."
    )
    before, after = (each.difference.pvalue for each in both["converted"])
    if after > before:
        meaning += (
            " But look at conversion: its p-value went up with CUPED. The next step explains why."
        )
    return meaning


def _hood(settings: Settings, adjusted: stats.Comparison) -> Hood:
    users = adjusted.users_a + adjusted.users_b
    source = {
        "visits": "users.pre_visits.to_numpy()",
        "all": "data.checkout.earlier_data()",
        "noise": f"np.random.default_rng({settings.seed}).normal(size=len(users))",
    }
    return Hood(
        rf"""
        One covariate cuts the variance by about $\rho^2$. Several cut it by the share that their
        regression explains. A plain test would be as precise with $n / (1 - \text{{cut}}) = {users}
        / (1 - {adjusted.variance_reduction:.4f}) = {users + adjusted.extra_users:.0f}$ users.

        All earlier data means visits, orders and spend before the test, the signup date, city and
        platform.
        """,
        f"""
        import numpy as np

        {checkout_results.LOAD}
        x = {source[settings.covariate]}
        kept = users.pre_visits.between{settings.visits}
        print(result := stats.compare(users.{settings.metric}[kept], treated[kept], x[kept]))
        print(f"{{result.variance_reduction:z.1%}}")
        """,
    )


STEP = Step(
    "cuped",
    "Before and after",
    "When does CUPED help, and by how much?",
    """
    Here are both of checkout_v2's metrics, without and with [[CUPED]]. Each bar is the
    [[interval|confidence interval]] of the [[lift]].

    Try other covariates and users. When does the interval get shorter? Does the [[p-value]] always
    get smaller?
    """,
    Settings(),
    scene,
    playground=True,
)
