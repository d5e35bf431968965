"""A model's predictions as the covariate."""

from pages.parts.scene import Lesson

from . import folds, ladder, spoiled

LESSON = Lesson(
    "Predictions",
    "Can a model do better than one covariate?",
    [ladder.STEP, folds.STEP, spoiled.STEP],
    "Yes, when the past acts in ways that a straight line misses. Never let it predict the users "
    "that it learned from.",
    released_first="The ladder",
    traps=[
        "**Predicting the users that the model learned from.** A flexible model memorises the "
        "effect, and the adjustment then removes it.",
        "**A feature from after the coin.** Cross-fitting does not make it safe.",
        "**Subtracting the whole prediction.** Fit θ again, and a bad model costs nothing.",
    ],
    questions=[
        (
            "In **The ladder**, does a linear model ever beat CUPED with all features?",
            "Only by chance, because both fit the same straight lines. A model helps where there "
            "are curves, or where features work together.",
        )
    ],
    papers=[
        "Li, Tang and Bauman (2020). Improving experimental power through control using "
        "predictions as covariate (CUPAC). DoorDash Engineering.",
        "Guo and others (2021). Machine learning for variance reduction in online experiments. "
        "NeurIPS.",
        "Lin (2013). Agnostic notes on regression adjustments to experimental data. Annals of "
        "Applied Statistics.",
    ],
)
