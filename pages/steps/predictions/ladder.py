"""Six analyses of the same users."""

import stats
from data.simulated.checkout import DAYS
from pages.parts import controls, formats, lesson, plots, show
from pages.parts.plots import Row
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, PLAIN

from .setup import Setup, choose_data, choose_learner

SEVERAL = "CUPED, all features"


def rungs(setup: Setup) -> dict[str, stats.Comparison]:
    users, predictions = setup.experiment, setup.predictions()
    y, treated = users.y, users.treated
    return {
        "Plain": stats.compare(y, treated),
        "Post-stratified": stats.post_stratify(y, treated, users.bands()),
        "CUPED": stats.compare(y, treated, users.features[:, 0]),
        SEVERAL: stats.compare(y, treated, users.features),
        "CUPAC": stats.compare(y, treated, predictions),
        "MLRATE": stats.mlrate(y, treated, predictions),
    }


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        tangle, learner = choose_data(), choose_learner()
        controls.try_this({"One feature says it all": {"data": "A scenario", "tangle": 0.0}})
        with controls.more():
            setup = Setup(tangle, controls.seed(), learner)
            controls.fresh_noise()
    with stage:
        results = rungs(setup)
        cuts = {name: result.variance_reduction for name, result in results.items()}
        days = {name: DAYS - stats.users_needed(DAYS, cut) for name, cut in cuts.items()}
        rows = [
            Row(
                name
                if name == "Plain"
                else (
                    f"{name}: cut {formats.share(cuts[name], 0)}, "
                    f"{formats.decimal(days[name], 1)} days"
                ),
                result.require_lift(),
                PLAIN if name == "Plain" else ADJUSTED,
            )
            for name, result in results.items()
        ]
        plots.intervals(rows, truth=setup.experiment.truth, height=340, values=False)
        show.answer(
            _meaning(cuts["CUPAC"] - cuts[SEVERAL]),
            *(
                Headline(
                    f"{name}: variance cut",
                    formats.share(cuts[name]),
                    f"saves {formats.decimal(days[name], 1)} of {DAYS} days",
                    term,
                )
                for name, term in (("CUPED", "variance cut"), (SEVERAL, ""), ("CUPAC", "CUPAC"))
            ),
        )
    lesson.under_the_hood(
        rf"""
        Post-stratification compares within three bands of the strongest feature, and CUPED uses that
        feature as a line. CUPAC uses the cross-fitted prediction $g$, with θ = {results["CUPAC"].theta[0]:.2f}.
        MLRATE fits $Y = a + \tau T + b\,g + c\,T\,(g - \bar g)$. Without the centring, $\tau$ would not be the effect.

        Days saved are 14 × the cut, which assumes a steady intake of users. checkout_v2's intake
        slows, so its replay in the CUPED lesson saves more.
        """,
        setup.code()
        + (
            "print(stats.compare(users.y, users.treated, g).lift)\nprint(stats.mlrate(users.y, "
            "users.treated, g).lift)"
        ),
        lambda: show.table(
            "Each analysis",
            ["Analysis", "Lift"],
            [(name, formats.estimate(each.require_lift())) for name, each in results.items()],
        ),
    )


def _meaning(gain: float) -> str:
    gap = formats.gap_in_shares(abs(gain))
    if gain > 0.02:
        return (
            f"The model earns its keep: it cuts {gap} more of the variance than straight lines "
            "through the same features, by finding curves and interactions."
        )
    if gain < -0.02:
        return (
            f"This model predicts unseen users worse than straight lines do, and cuts {gap} less. "
            "Cross-fitting keeps its answer honest, but CUPED with all features is the better "
            "choice."
        )
    return (
        "The model finds little or nothing that straight lines miss, so CUPED with all features "
        "does as well, with no model to maintain."
    )


STEP = lesson.Step(
    "The ladder",
    "When does a model beat a straight line?",
    "**CUPAC** is CUPED with a model's prediction as the covariate. **MLRATE** also gives each "
    "arm its own slope. Each analysis below reads the same users, and shows its variance cut and "
    "the days that it saves.",
    draw,
    ["post-stratification", "CUPAC", "MLRATE", "variance cut"],
)
