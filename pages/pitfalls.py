"""A lab for each way that CUPED goes wrong."""

from pages.parts import lesson
from pages.steps.pitfalls import (
    audit,
    measure_rho,
    new_users,
    outliers,
    ratios,
    season,
    sporadic,
    triggers,
)

ENDING = lesson.Ending(
    traps=[
        "**Confusing the two costs.** A low rho, zero-filling and a stale θ widen an honest "
        "interval. The wrong unit or the wrong comparison makes it false.",
        "**Always capping.** A cap changes what is estimated. Choose it in the plan, and report "
        "it.",
        "**Blaming a θ for each arm.** About the pooled mean, that is sound. Centring each arm "
        "on its own mean is the bug.",
    ],
    questions=[
        (
            "In *Ratios*, why does the wrong analysis have the same histogram as the delta method?",
            "Both divide total clicks by total visits. Only the interval is wrong, and coverage "
            "is where that shows.",
        )
    ],
    papers=[
        "Deng, Yuan and Salama-Manteau (2021). Variance reduction for experiments with one-sided "
        "triggering using CUPED. arXiv:2112.13299.",
        "Deng and others (2023). From augmentation to decomposition: a new look at CUPED in "
        "2023. arXiv:2312.02935.",
    ],
)
STEPS = [measure_rho, sporadic, outliers, new_users, season, ratios, triggers, audit]

lesson.run("Pitfalls of CUPED", [module.STEP for module in STEPS], ENDING)
