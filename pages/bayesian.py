"""What is the chance that B is better?"""

from pages.parts import lesson
from pages.steps.bayesian import loss, peeking, update

ENDING = lesson.Ending(
    traps=[
        "**“Bayesian, so I may peek.”** Fix the looks and the rule beforehand, and check the "
        "rule on A/A tests.",
        "**Reading 95% as a 5% two-sided test.** Even at one look, it gives B twice the false "
        "wins.",
        "**An unstated prior.** With thin data the prior is most of the answer, so print it "
        "beside the result.",
        "**Taking sure for large.** B can be almost certainly better, by almost nothing. Read "
        "the interval.",
    ],
    questions=[
        (
            "In *Prior to posterior*, when does the prior's width change the answer most?",
            "When little of the data has been seen. The data's weight grows with every user, and "
            "the prior's does not.",
        ),
        (
            "With 14 looks, which threshold on the chance keeps false wins under 2.5%?",
            "Of those on offer, only 99.9%. A threshold chosen for its looks is a sequential "
            "boundary by another name.",
        ),
    ],
    papers=[
        "Deng, Lu and Chen (2016). Continuous monitoring of A/B tests without pain: optional "
        "stopping in Bayesian testing. *DSAA*.",
        "Gelman and others (2013). *Bayesian Data Analysis*, third edition. CRC Press.",
    ],
)

lesson.run(
    "Bayesian tests: the chance that B is better", [update.STEP, loss.STEP, peeking.STEP], ENDING
)
