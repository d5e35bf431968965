"""A lab for each way that CUPED goes wrong."""

from pages.parts.scene import Lesson

from . import audit, measure_rho, new_users, outliers, ratios, season, sporadic, triggers

STEPS = [measure_rho, sporadic, outliers, new_users, season, ratios, triggers, audit]
LESSON = Lesson(
    "Pitfalls",
    "What can go wrong with CUPED?",
    [module.STEP for module in STEPS],
    "Most problems only make an honest interval longer. A few make it wrong, and those you must "
    "mend.",
    released_first="Measure rho",
    traps=[
        "**Confusing the two costs.** A low ρ, filling with zero and an old θ cost precision. "
        "Counting the wrong unit, or comparing the wrong users, costs validity.",
        "**Always capping.** A cap changes what is estimated. Choose it in the plan, and report "
        "it.",
        "**Blaming a θ for each group.** That is sound, if both use the mean of all users. The "
        "fault is to centre each group on its own mean.",
    ],
    questions=[
        (
            "In **Ratios**, why do the wrong analysis and the delta method have their intervals "
            "in the same places?",
            "Both divide all clicks by all visits, so their estimates are equal. Only the "
            "interval's length is wrong.",
        )
    ],
    papers=[
        "Deng, Yuan and Salama-Manteau (2021). Variance reduction for experiments with one-sided "
        "triggering using CUPED. arXiv:2112.13299v1. Later versions have another title.",
        "Deng and others (2023). From augmentation to decomposition: a new look at CUPED in "
        "2023. arXiv:2312.02935.",
    ],
)
