"""What a bad model does to each way of using it."""

import stats
from data import learnable
from pages.parts import controls, formats, lesson, plots, show
from pages.parts.plots import Row
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, MISLEADING, PLAIN

from .setup import Setup, choose_data, choose_learner

RAW = "Subtract raw predictions"


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        damage = controls.percent("Spoil the predictions with noise", "damage", 0, 100, 60, 10)
        learner = choose_learner()
        controls.try_this(
            {"The model as fitted": {"damage": 0}, "A useless model": {"damage": 100}}
        )
        with controls.more():
            setup = Setup(choose_data(), controls.seed(), learner)
            controls.fresh_noise()
    with stage:
        users = setup.experiment
        predictions = learnable.spoil(setup.predictions(), damage, setup.seed)
        arms = stats.by_arm(users.treated, users.y, predictions)
        results = {
            RAW: stats.compare_moments(*arms, theta=1),
            "CUPAC": stats.compare_moments(*arms),
            "MLRATE": stats.mlrate(users.y, users.treated, predictions),
        }
        rows = [
            Row(name, result.require_lift(), MISLEADING if name == RAW else ADJUSTED)
            for name, result in results.items()
        ]
        plots.intervals(
            [Row("Plain", stats.compare(users.y, users.treated).require_lift(), PLAIN), *rows],
            truth=users.truth,
            height=320,
        )
        theta, raw = results["CUPAC"].theta[0], results[RAW].variance_reduction
        harm = (
            f"Subtracting them whole makes the variance {1 - raw:.2f} times the plain one."
            if raw < 0
            else f"Subtracting them whole still helps, with a cut of {formats.share(raw)}."
        )
        show.answer(
            f"The predictions deserve a weight of θ = {formats.decimal(theta)}. {harm} CUPAC and "
            "MLRATE refit θ, so at worst they fall back to the plain test.",
            *(
                Headline(
                    f"{'Raw' if name == RAW else name}: variance cut",
                    formats.share(each.variance_reduction),
                )
                for name, each in results.items()
            ),
        )
    lesson.under_the_hood(
        rf"""
        $\mathrm{{Var}}(Y - \theta g) = \mathrm{{Var}}(Y) - 2\theta\,\mathrm{{Cov}}(Y, g) + \theta^2\,\mathrm{{Var}}(g)$
        is least at θ = {theta:.2f}. Raw subtraction fixes θ = 1, which is worse than nothing once the
        best θ falls under ½. All three stay unbiased. In large samples MLRATE is never less precise
        than CUPAC; it gains when the arms differ in both size and slope.
        """,
        setup.code()
        + f"g = data.learnable.spoil(g, {damage}, seed={setup.seed})\n"
        + "print(stats.compare_moments(*stats.by_arm(users.treated, users.y, g), theta=1).lift)",
    )


STEP = lesson.Step(
    "A bad model",
    "Can a bad model make the test worse?",
    "Models decay. Mix noise into this one's predictions, and compare three ways of using them.",
    draw,
    ["theta (θ)", "CUPAC", "MLRATE"],
)
