"""Can we be sure sooner?"""

from pages.parts import lesson
from pages.steps.cuped import before_after, days_saved, head_start, honest, past_predicts

ENDING = lesson.Ending(
    traps=[
        "**A covariate from after assignment.** If the treatment can move it, adjusting for it "
        "can hide a real effect or invent one.",
        "**Expecting a smaller p-value.** CUPED also corrects a chance head start, in whichever "
        "direction.",
        "**Choosing after looking.** Name the covariate in the plan. Keeping the best of several "
        "analyses raises false alarms.",
        "**No past, no gain.** A test on brand-new users has little to adjust with.",
    ],
    questions=[
        (
            "In *The past predicts*, how large must θ be before adjusting is worse than doing "
            "nothing?",
            "About twice the best θ. The variance is a parabola in θ, so it climbs back as it "
            "came down.",
        ),
        (
            "In *Before and after*, which metric gains more from earlier visits, and why?",
            "Orders per user. Conversion stops at one order, so it cannot tell a keen user from "
            "a very keen one, and follows earlier visits less closely.",
        ),
    ],
    papers=[
        "Deng, Xu, Kohavi and Walker (2013). Improving the sensitivity of online controlled "
        "experiments by utilizing pre-experiment data. *WSDM*.",
        "Kohavi, Tang and Xu (2020). *Trustworthy Online Controlled Experiments*. Cambridge "
        "University Press.",
    ],
)

lesson.run(
    "CUPED: be sure sooner",
    [past_predicts.STEP, before_after.STEP, head_start.STEP, days_saved.STEP, honest.STEP],
    ENDING,
)
