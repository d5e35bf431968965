"""Why a model must not predict the users that it learned from."""

from dataclasses import dataclass

import numpy as np

import stats
from pages.parts import formats, learners, plots
from pages.parts.axis import Axis
from pages.parts.chart import HEIGHT, Chart
from pages.parts.colours import ADJUSTED, INK, MISLEADING, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Choice, setting

from .setup import CONTROL_ONLY, CROSS_FITTED, FOLDS, IN_SAMPLE, Setup

TRAININGS = {name: name for name in (CROSS_FITTED, IN_SAMPLE, CONTROL_ONLY)}


@dataclass(frozen=True)
class Settings(Setup):
    training: str = setting(
        CROSS_FITTED,
        Choice(
            "Training", "training", TRAININGS, {CONTROL_ONLY: "Cross-fitted, on A's users only"}
        ),
    )


def scene(settings: Settings) -> Scene:
    users, training = settings.experiment, settings.training
    predictions = settings.predictions(training)
    proper, result = (
        stats.compare(users.y, users.treated, g) for g in (settings.predictions(), predictions)
    )
    colour = MISLEADING if training == IN_SAMPLE else ADJUSTED
    rows = [
        Row("Plain", stats.compare(users.y, users.treated).require_lift(), PLAIN),
        Row("CUPAC", result.require_lift(), colour),
    ]
    claimed = " that it claims" if training == IN_SAMPLE else ""
    return Scene(
        [plots.intervals(rows, truth=users.truth, height=HEIGHT), _folds(training, colour)],
        _meaning(training, proper, result),
        [
            Headline("CUPAC's lift", formats.lift(result.require_lift().value)),
            Headline(
                f"Variance cut{claimed}",
                formats.share(result.variance_reduction),
                term="variance cut",
            ),
        ],
        lambda: Hood(
            f"""
            The users are dealt at random into {FOLDS} folds, whatever their group. Each fold is
            predicted by a model that learned from the other {FOLDS - 1}, so a prediction knows
            nothing of its own user's group or luck. These predictions have a correlation of
            {stats.correlation(users.y, predictions):.2f} with the results.
            """,
            settings.code(
                'print(f"{stats.compare(users.y, users.treated, g).variance_reduction:z.1%}")',
                training,
            ),
        ),
    )


def _folds(training: str, colour: str) -> Chart:
    models, folds = 1 if training == IN_SAMPLE else FOLDS, np.arange(1, FOLDS + 1)
    chart = Chart(
        "One model learns from every fold, and predicts them too."
        if models == 1
        else "Each model learns from four folds, and predicts the fifth.",
        Axis.counting("Fold of users", 0.5, FOLDS + 0.5, folds.tolist()),
        Axis(None, -FOLDS, 0),
    )
    chart.heading("Each row is one model")
    for model in range(models):
        predicted = folds[(folds == model + 1) | (models == 1)]
        learned, rows = (
            folds[folds != model + 1] if models > 1 else folds[:0],
            (-model - 0.9, -model),
        )
        # Learning from A alone uses half of each fold.
        ends = learned - 0.47, learned + 0.47 * (training != CONTROL_ONLY)
        chart.boxes(ends, rows, PLAIN, opacity=0.3, tip="Learns from these users")
        chart.boxes(
            (predicted - 0.47, predicted + 0.47),
            rows,
            colour,
            opacity=0.35,
            tip="Predicts these users",
        )
        chart.label(
            predicted,
            -model - 0.45,
            "both" if models == 1 else "predict",
            colour,
            align="center",
            scale=0.9,
        )
        chart.label(learned, -model - 0.45, "learn", INK, align="center", scale=0.9)
    return chart


def _meaning(training: str, proper: stats.Comparison, result: stats.Comparison) -> str:
    honest = f"Cross-fitted, the lift is {formats.lift(proper.require_lift().value)}."
    gap = result.variance_reduction - proper.variance_reduction
    if training == CROSS_FITTED:
        return (
            "No model saw the users that it predicts, so a prediction cannot contain that user's "
            "effect. A weak model costs only precision."
        )
    if training == CONTROL_ONLY:
        cost = (
            f"That costs {formats.gap_in_shares(-gap)} of the variance cut."
            if gap < -0.002
            else "Here that does no harm."
        )
        return f"Learning from A's users only is valid, but the model gets half the data. {cost}"
    if gap > 0.2:
        return (
            "The model has memorised the results, with the effect in them. Subtracting its "
            f"predictions removes the effect too. {honest}"
        )
    if gap > 0.02:
        return (
            "The model has memorised part of the results. It claims too large a cut, and on "
            f"average it pulls the lift towards zero. {honest}"
        )
    return (
        f"This model is too simple to memorise much, so the harm is small. {honest} Try the one "
        "that memorises."
    )


STEP = Step(
    "predictions",
    "Folds",
    "Why must a model never see the user that it predicts?",
    """
    A user's result includes the effect of B. If the model learns that result, its prediction
    includes the effect too.

    [[Cross-fitting|cross-fitting]] divides the users into five parts, called **folds**. Each fold
    is predicted by a model that learned from the other four.
    """,
    Settings(),
    scene,
    presets={"Lose the effect": {"training": IN_SAMPLE, "learner": learners.MEMORISER}},
)
