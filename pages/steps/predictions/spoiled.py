"""What a bad model does to each way of using it."""

from dataclasses import dataclass

import stats
from data import learnable
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import HEIGHT
from pages.parts.colours import ADJUSTED, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting

from .setup import Setup

RAW = "Subtract it all"


@dataclass(frozen=True)
class Settings(Setup):
    damage: int = setting(
        60, Slider("Noise mixed into the predictions", "damage", 0, 100, 5, "{}%".format)
    )


def scene(settings: Settings) -> Scene:
    users, damage = settings.experiment, settings.damage / 100
    predictions = learnable.spoil(settings.predictions(), damage, settings.seed)
    a, b = stats.by_arm(users.treated, users.y, predictions)
    plain = stats.compare_moments(a.select(0), b.select(0)).require_lift()
    results = {
        RAW: stats.compare_moments(a, b, theta=1),
        "CUPAC": stats.compare_moments(a, b),
        "MLRATE": stats.compare_moments(a, b, per_arm=True),
    }
    rows = [Row("Plain", plain, PLAIN)]
    rows += [Row(name, result.require_lift(), ADJUSTED) for name, result in results.items()]
    x = Axis.around(
        plots.LIFT_TITLE, [0, users.truth + 8 * plain.se, users.truth - 8 * plain.se], LIFT
    )
    theta, raw = results["CUPAC"].theta[0], results[RAW].variance_reduction
    harm = (
        f"Subtracting all of it makes the variance {1 - raw:.2f} times the plain one."
        if raw < 0
        else "Subtracting all of it still helps."
    )
    return Scene(
        [plots.intervals(rows, x, truth=users.truth, height=HEIGHT)],
        f"The best θ for this prediction is {formats.decimal(theta)}. {harm} CUPAC and MLRATE fit "
        "θ again, so at worst they are like the plain test.",
        [_headline(name, each.variance_reduction) for name, each in results.items()],
        lambda: Hood(
            rf"""
            $\mathrm{{Var}}(Y - \theta g) = \mathrm{{Var}}(Y) - 2\theta\,\mathrm{{Cov}}(Y, g) +
            \theta^2\,\mathrm{{Var}}(g)$ is least at θ = {theta:.2f}. Subtracting it all fixes θ =
            1, which is worse than nothing once the best θ falls under ½. All three stay unbiased.
            In large tests, MLRATE is never less precise than CUPAC.
            """,
            settings.code(
                f"""
                g = data.learnable.spoil(g, {damage}, seed={settings.seed})
                a, b = stats.by_arm(users.treated, users.y, g)
                print(f"{{abs(stats.compare_moments(a, b, theta=1).variance_reduction):.1%}}")
                """
            ),
        ),
    )


def _headline(name: str, cut: float) -> Headline:
    return Headline(name, formats.share(abs(cut)), "more variance" if cut < 0 else "less variance")


STEP = Step(
    "predictions",
    "A bad model",
    "Can a bad model make the test worse?",
    """
    A model gets worse as users' habits change. Here we spoil its predictions on purpose.

    One analysis subtracts the whole prediction. [[CUPAC]] and [[MLRATE]] first fit [[θ|theta]],
    which says how much of the prediction to trust.
    """,
    Settings(),
    scene,
    live="damage",
)
