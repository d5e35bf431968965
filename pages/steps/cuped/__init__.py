"""Use each user's past to take noise out of a test."""

from pages.parts.scene import Lesson

from . import before_after, days_saved, head_start, honest, how_much, past_predicts, take_out

STEPS = [take_out, how_much, past_predicts, honest, before_after, head_start, days_saved]
LESSON = Lesson(
    "CUPED",
    "Can we be sure sooner?",
    [module.STEP for module in STEPS],
    "Yes, if the users' past predicts the metric. Subtract what it predicts, and the share ρ² of "
    "your users is no longer needed.",
    released_first="The past predicts",
    traps=[
        "**A covariate from after the coin.** If the change can move it, adjusting for it can hide "
        "a real effect, or create a false one.",
        "**Expecting a smaller p-value.** CUPED also corrects a chance head start, which can make "
        "the p-value larger.",
        "**Choosing after looking.** Name the covariate in the plan. If you keep the best of "
        "several analyses, you get more false alarms.",
        "**Users with no past.** A test on new users has little to adjust with.",
    ],
    questions=[
        (
            "In **The past predicts**, how large must θ be before adjusting is worse than doing "
            "nothing?",
            "About twice the best θ. The variance rises again just as it fell.",
        ),
        (
            "In **Before and after**, which metric gains more from earlier visits, and why?",
            "Orders per user. Conversion is the same for one order and for ten, so it follows "
            "earlier visits less closely.",
        ),
    ],
    papers=[
        "Deng, Xu, Kohavi and Walker (2013). Improving the sensitivity of online controlled "
        "experiments by utilizing pre-experiment data. WSDM.",
        "Kohavi, Tang and Xu (2020). Trustworthy Online Controlled Experiments. Cambridge "
        "University Press.",
    ],
)
