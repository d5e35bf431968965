"""Predictions as covariates."""

from pages.parts import lesson
from pages.steps.predictions import folds, ladder, spoiled

ENDING = lesson.Ending(
    traps=[
        "**Predicting the training users.** A flexible model memorises the effect, and the "
        "adjustment removes it.",
        "**A feature from after assignment.** Cross-fitting does not make it safe.",
        "**Subtracting raw predictions.** Refit θ, and a bad model costs nothing.",
    ],
    questions=[
        (
            "In *The ladder*, does a linear model ever beat CUPED with all features?",
            "Not by more than luck: both fit the same straight lines. A model helps only where "
            "there are curves or interactions.",
        )
    ],
    papers=[
        "Li, Tang and Bauman (2020). Improving experimental power through control using "
        "predictions as covariate (CUPAC). DoorDash Engineering.",
        "Guo and others (2021). Machine learning for variance reduction in online experiments. "
        "*NeurIPS*.",
        "Lin (2013). Agnostic notes on regression adjustments to experimental data. *Annals of "
        "Applied Statistics*.",
    ],
)

lesson.run("Predictions as covariates", [ladder.STEP, folds.STEP, spoiled.STEP], ENDING)
