"""Six analyses of the same users."""

from dataclasses import dataclass

import stats
from pages.parts import formats, plots
from pages.parts.chart import HEIGHT
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step, Table
from pages.parts.settings import setting

from .setup import UNFOLDED_TANGLE, Setup

BANDS, ONE, SEVERAL = "Three kinds of user", "CUPED, one feature", "CUPED, all features"


@dataclass(frozen=True)
class Settings(Setup):
    tangle: float = setting(0.75, UNFOLDED_TANGLE)


def rungs(setup: Setup) -> dict[str, stats.Comparison]:
    users, predictions = setup.experiment, setup.predictions()
    y, treated = users.y, users.treated
    return {
        "Plain": stats.compare(y, treated),
        BANDS: stats.post_stratify(y, treated, users.bands()),
        ONE: stats.compare(y, treated, users.features[:, 0]),
        SEVERAL: stats.compare(y, treated, users.features),
        "CUPAC": stats.compare(y, treated, predictions),
        "MLRATE": stats.mlrate(y, treated, predictions),
    }


def scene(settings: Settings) -> Scene:
    results = rungs(settings)
    cuts = {name: result.variance_reduction for name, result in results.items()}
    rows = [
        Row(name, result.require_lift(), PLAIN)
        if name == "Plain"
        else Row(f"{name}: cut {formats.share(cuts[name], 0)}", result.require_lift(), ADJUSTED)
        for name, result in results.items()
    ]
    lifts = [(name, formats.estimate(each.require_lift())) for name, each in results.items()]
    return Scene(
        [plots.intervals(rows, truth=settings.experiment.truth, height=HEIGHT, values=False)],
        _meaning(cuts["CUPAC"] - cuts[SEVERAL]),
        [
            Headline(name, formats.share(cuts[name]), "of the variance is cut")
            for name in (ONE, SEVERAL, "CUPAC")
        ],
        lambda: Hood(
            rf"""
            The second row is post-stratification, within three bands of the strongest feature.
            CUPAC uses the cross-fitted prediction $g$ as its covariate, with θ =
            {results["CUPAC"].theta[0]:.2f}. MLRATE fits $Y = a + \tau T + b\,g + c\,T\,(g - \bar
            g)$. Without the centring, $\tau$ would not be the effect.
            """,
            settings.code(
                """
                print(stats.mlrate(users.y, users.treated, g))
                print(f"{stats.compare(users.y, users.treated, g).variance_reduction:z.1%}")
                """
            ),
            tables=[Table("Each analysis", ["Analysis", "Lift"], lifts)],
        ),
    )


def _meaning(gain: float) -> str:
    gap = formats.gap_in_shares(abs(gain), 0)
    if gain > 0.02:
        return (
            "The model is worth it. It finds curves that straight lines miss, and so it cuts "
            f"{gap} more of the variance."
        )
    if gain < -0.02:
        return (
            f"This model predicts new users worse than straight lines do, and cuts {gap} less. "
            "Its answer is still honest, but CUPED with all features is the better choice."
        )
    return (
        "The model finds almost nothing that straight lines miss. CUPED with all features does "
        "as well, and is simpler."
    )


STEP = Step(
    "predictions",
    "The ladder",
    "When does a model beat a straight line?",
    """
    A [[feature]] is anything that we knew about a user before the test. A model can combine many
    features into one prediction of the metric.

    [[CUPAC]] is CUPED with that prediction as the covariate. [[MLRATE]] also gives each group its
    own slope. Each row reads the same users, and shows its [[variance cut]].
    """,
    Settings(),
    scene,
    presets={"A straight line says it all": {"checkout": False, "tangle": 0.0}},
)
