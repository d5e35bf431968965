"""Plain against CUPED, for a chosen metric, covariate and set of users."""

import numpy as np

import data
import stats
from data import checkout
from pages.parts import checkout_results, controls, formats, lesson, plots, show
from pages.parts.plots import Row
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, PLAIN

COVARIATES = {"Earlier visits": "visits", "All earlier data": "all", "Pure noise": "noise"}
# The fewest and the most earlier visits.
USERS = {"All": (0, 999), "With history": (1, 999), "With no history": (0, 0)}


@lesson.shared
def results(
    metric: str, covariate: str, visits: tuple[int, int], seed: int = 1
) -> tuple[stats.Comparison, stats.Comparison]:
    users = data.checkout_v2()
    if covariate == "noise":
        x = np.random.default_rng(seed).normal(size=len(users))
    else:
        x = checkout.earlier_data() if covariate == "all" else users.pre_visits.to_numpy(float)
    kept = users.pre_visits.between(*visits).to_numpy()
    y, treated = users[metric].to_numpy()[kept], checkout_results.treated()[kept]
    return stats.compare(y, treated), stats.compare(y, treated, x[kept])


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        metric = controls.choice("Metric", "metric", checkout_results.METRICS, term="conversion")
        covariate = controls.choice("Covariate", "covariate", COVARIATES, term="covariate")
        visits = controls.choice("Users", "users", USERS)
        seed = 1
        if covariate == "noise":
            controls.fresh_noise()
            with controls.more():
                seed = controls.seed()
        controls.try_this(
            {"Users with no past": {"covariate": "Earlier visits", "users": "With no history"}}
        )
    plain, adjusted = results(metric, covariate, visits, seed)
    before, after = plain.require_lift(), adjusted.require_lift()
    users = plain.users_a + plain.users_b

    with stage:
        plots.intervals([Row("Plain", before, PLAIN), Row("CUPED", after, ADJUSTED)], height=260)
        show.answer(
            _meaning(plain, adjusted, covariate),
            Headline(
                "With CUPED",
                formats.p(after.pvalue),
                f"plain: {formats.p(before.pvalue)}",
                "p-value",
            ),
            Headline(
                "Variance cut", formats.share(adjusted.variance_reduction), term="variance cut"
            ),
            Headline(
                "Worth extra users",
                formats.count(max(adjusted.extra_users, 0)),
                f"on top of {users:,}",
            ),
        )
    source = {
        "visits": "users.pre_visits.to_numpy()",
        "all": "data.checkout.earlier_data()",
        "noise": f"np.random.default_rng({seed}).normal(size=len(users))",
    }
    lesson.under_the_hood(
        rf"""
        One covariate cuts the variance by about $\rho^2$, its squared correlation with the metric.
        Several cut it by the share that their regression explains. A plain test would be as precise
        with $n / (1 - \text{{cut}}) = {users} / (1 - {adjusted.variance_reduction:.4f})
        = {users + adjusted.extra_users:.0f}$ users.

        The difference's interval shrinks by $1 - \sqrt{{1 - \text{{cut}}}}$, which is
        {formats.share(1 - adjusted.difference.se / plain.difference.se)}. The lift's shrinks by a little more or
        less, because CUPED also moves the lift and the baseline that it is a share of.

        All earlier data is visits, orders and spend before the test, the signup date, city and platform.
        """,
        f"""
        import numpy as np

        {checkout_results.LOAD}
        x = {source[covariate]}
        kept = users.pre_visits.between{visits}
        print(stats.compare(users.{metric}[kept], treated[kept], x[kept]).lift)
        """,
    )


def _meaning(plain: stats.Comparison, adjusted: stats.Comparison, covariate: str) -> str:
    cut = adjusted.variance_reduction
    if not adjusted.theta.any():
        gain = "Every one of these users has zero earlier visits, so CUPED changes nothing."
    elif covariate == "noise":
        gain = (
            "Noise predicts nothing, so θ is near zero: a useless covariate gains nothing, and "
            "costs next to nothing."
        )
    elif cut < 0.02:
        gain = (
            "Without a history, only city, platform and signup date are left, and they predict "
            "very little."
        )
    else:
        narrower = formats.share(1 - adjusted.require_lift().se / plain.require_lift().se)
        gain = (
            f"The past explains {formats.share(cut)} of the variance, and the lift's interval "
            f"is {narrower} narrower."
        )
    clear = [result.difference.low > 0 for result in (plain, adjusted)]
    if all(clear):
        return f"{gain} Both intervals lie above zero: B is ahead."
    if any(clear):
        return (
            f"{gain} Only the {'plain' if clear[0] else 'CUPED'} interval clears zero, so it "
            "matters which one was planned."
        )
    return (
        f"{gain} Both intervals include zero: these users alone give no evidence of a difference."
    )


STEP = lesson.Step(
    "Before and after",
    "When does CUPED help, and by how much?",
    "The gain depends on how well the covariate predicts the metric. Each line is a **95% "
    "interval** for the **lift**: B's gain as a percentage of A. A shorter line is a surer "
    "answer.",
    draw,
    ["confidence interval", "lift", "correlation (rho, ρ)", "variance"],
)
