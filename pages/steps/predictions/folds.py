"""Why a model must not predict the users that it learned from."""

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import stats
from pages.parts import controls, formats, learners, lesson, plots, show
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.plots import Row
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, INK, MISLEADING, PLAIN

from .setup import CONTROL_ONLY, CROSS_FITTED, FOLDS, IN_SAMPLE, Setup, choose_data, choose_learner

DRAWN = 200


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        training = controls.choice(
            "Training",
            "training",
            {name: name for name in (CROSS_FITTED, IN_SAMPLE, CONTROL_ONLY)},
            term="cross-fitting",
        )
        learner = choose_learner()
        controls.try_this(
            {"Swallow the effect": {"training": IN_SAMPLE, "model": learners.MEMORISER}}
        )
        with controls.more():
            setup = Setup(choose_data(), controls.seed(), learner)
            controls.fresh_noise()
    with stage:
        users, predictions = setup.experiment, setup.predictions(training)
        plain = stats.compare(users.y, users.treated)
        proper, result = (
            stats.compare(users.y, users.treated, g) for g in (setup.predictions(), predictions)
        )
        colour = MISLEADING if training == IN_SAMPLE else ADJUSTED
        left, right = st.columns(2)
        with left:
            _folds(training, colour)
        with right:
            _scatter(predictions[:DRAWN], users.y[:DRAWN], colour)
        plots.intervals(
            [
                Row("Plain", plain.require_lift(), PLAIN),
                Row("CUPAC", result.require_lift(), colour),
            ],
            truth=users.truth,
        )
        show.answer(
            _meaning(training, proper, result),
            Headline("CUPAC's lift", formats.lift(result.require_lift().value)),
            Headline(
                "Variance cut" + (" that it claims" if training == IN_SAMPLE else ""),
                formats.share(result.variance_reduction),
                term="variance cut",
            ),
        )
    lesson.under_the_hood(
        f"""
        The users are dealt at random into {FOLDS} folds, whatever their arm. Each fold is predicted by a
        model trained on the other {FOLDS - 1}, so a prediction knows nothing of its own user's arm or luck.
        These predictions correlate {stats.correlation(users.y, predictions):.2f} with the outcomes;
        the chart shows {DRAWN} users. The code gives the cross-fitted result.
        """,
        setup.code() + "print(stats.compare(users.y, users.treated, g).lift)",
    )


def _folds(training: str, colour: str) -> None:
    models, folds = 1 if training == IN_SAMPLE else FOLDS, np.arange(1, FOLDS + 1)
    chart = Chart(
        Axis(
            "Folds of users (a row is a model)",
            0.5,
            FOLDS + 0.5,
            ticks={n: str(n) for n in folds.tolist()},
        ),
        Axis(None, -models, 0),
        200,
    )
    for model in range(models):
        predicted = folds[(folds == model + 1) | (models == 1)]
        learned = folds if models == 1 else folds[folds != model + 1]
        # Learning from the control alone uses half of each fold.
        chart.boxes(
            (learned - 0.47, learned + 0.47 * (training != CONTROL_ONLY)),
            (-model - 0.9, -model),
            PLAIN,
            opacity=0.3,
            tip="Learns from these users",
        )
        chart.boxes(
            (predicted - 0.47, predicted + 0.47),
            (-model - 0.9, -model),
            colour,
            opacity=0.35,
            tip="Predicts these users",
        )
        chart.label(
            predicted, -model - 0.45, "both" if models == 1 else "predict", colour, align="center"
        )
        if models > 1:
            chart.label(learned, -model - 0.45, "learn", INK, align="center")
    chart.show(
        "One model learns from every fold, and predicts them too."
        if models == 1
        else "Each model learns from four folds, and predicts the fifth."
    )


def _scatter(predictions: NDArray[np.float64], y: NDArray[np.float64], colour: str) -> None:
    both = np.append(predictions, y)
    chart = Chart(Axis.around("Prediction", both), Axis.around("Outcome", both), 200)
    chart.line(
        [both.min(), both.max()],
        [both.min(), both.max()],
        INK,
        dash="dashed",
        width=1,
        tip="A perfect prediction",
    )
    chart.dots(
        predictions,
        y,
        colour,
        size=12,
        tip=[f"Predicted {g:.1f}, saw {each:.1f}" for g, each in zip(predictions, y, strict=True)],
    )
    chart.show("Outcomes against predictions. Dots on the diagonal are perfect predictions.")


def _meaning(training: str, proper: stats.Comparison, result: stats.Comparison) -> str:
    honest = formats.lift(proper.require_lift().value)
    gap = result.variance_reduction - proper.variance_reduction
    if training == CROSS_FITTED:
        return (
            "No model saw the users that it predicts, so its predictions cannot contain their "
            "treatment effect. A weak model costs precision, and nothing else."
        )
    if training == CONTROL_ONLY:
        cost = (
            f"costs {formats.gap_in_shares(-gap)} of the variance cut"
            if gap < -0.002
            else "makes next to no difference here"
            if gap < 0.002
            else "happens to do better here, by luck"
        )
        return (
            f"Learning from the control alone is valid, but halves the training data. That {cost}."
        )
    if gap > 0.2:
        return (
            "The model has memorised the outcomes, effect and all, so subtracting its "
            f"predictions swallows the effect. Cross-fitted, the lift is {honest}."
        )
    if gap > 0.02:
        return (
            "The model has memorised part of the outcomes. It claims "
            f"{formats.gap_in_shares(gap)} more cut than it earned, and on average pulls "
            "the lift towards zero, so its interval misses too often. Cross-fitted, the lift is "
            f"{honest}."
        )
    return (
        "This model is too stiff to memorise much of these data, so the harm is small: "
        f"cross-fitted, the lift is {honest}. Try the memoriser."
    )


STEP = lesson.Step(
    "Folds",
    "Why must the model never see the user that it predicts?",
    "A user's outcome includes the treatment's effect. **Cross-fitting** predicts each user with "
    "a model trained on other users.",
    draw,
    ["cross-fitting", "CUPAC"],
)
