"""Turn a test into the chance that B is better, and the cost of a wrong choice."""

from pages.parts.scene import Lesson

from . import data_alone, loss, peeking, update

LESSON = Lesson(
    "Bayesian",
    "What is the chance that B is better?",
    [data_alone.STEP, update.STEP, loss.STEP, peeking.STEP],
    "Over 99% for checkout_v2, with a prior of ±2% or wider. Choose the prior first, and with "
    "many looks, ask for a higher chance.",
    released_first="Prior to posterior",
    traps=[
        "**“It is Bayesian, so I may peek.”** Choose the looks and the rule first, and check the "
        "rule on A/A tests.",
        "**Treating a 95% chance like p < 0.05.** Even with one look, it gives B twice the false "
        "wins.",
        "**Not stating the prior.** With few users, the prior is most of the answer. Print it "
        "beside the result.",
        "**Confusing sure with large.** B can be almost certainly better, by almost nothing. "
        "Read the interval.",
    ],
    questions=[
        (
            "In **Prior to posterior**, when does the prior change the answer most?",
            "When there are few users. The data's weight grows with every user, and the prior's "
            "does not.",
        ),
        (
            "With 14 looks, which limit on the chance keeps false wins under 2.5%?",
            "About 99.6%. A limit that is raised for the looks is the same idea as Pocock's line.",
        ),
    ],
    papers=[
        "Deng, Lu and Chen (2016). Continuous monitoring of A/B tests without pain: optional "
        "stopping in Bayesian testing. DSAA.",
        "Gelman and others (2013). Bayesian Data Analysis, third edition. CRC Press.",
    ],
)
