"""Look at a test many times, without raising its false alarms."""

from pages.parts.scene import Lesson

from . import bet, budget, peek, raise_the_line, replay, simulator, which_rule

STEPS = [peek, raise_the_line, budget, bet, replay, which_rule, simulator]
LESSON = Lesson(
    "Sequential",
    "May I look early?",
    [module.STEP for module in STEPS],
    "Yes, with a higher line that you choose before the test. It protects the decision, but an "
    "early win still overstates the lift.",
    released_first="The simulator",
    traps=[
        "**Peeking at 1.96.** That line is for one look. Choose the looks and their line before "
        "the test.",
        "**Reporting the lift at an early stop.** The line protects the yes or no, and not the "
        "size.",
        "**Stopping in the middle of a week.** If weekends differ, look only at the end of whole "
        "weeks.",
        "**Not naming the line.** Three slightly different lines are called O'Brien–Fleming.",
    ],
    questions=[
        (
            "In **The simulator**, how many looks at 1.96 does it take to double the 5% of false "
            "alarms?",
            "Three. The first few extra looks do the most harm.",
        ),
        (
            "If the true lift is the MDE, which valid rule ends soonest on average? What does it "
            "give up?",
            "Pocock. It finds the lift less often than O'Brien–Fleming, and its wins overstate "
            "the lift more.",
        ),
    ],
    papers=[
        "Pocock (1977). Group sequential methods in the design and analysis of clinical trials. "
        "Biometrika.",
        "O'Brien and Fleming (1979). A multiple testing procedure for clinical trials. Biometrics.",
        "Lan and DeMets (1983). Discrete sequential boundaries for clinical trials. Biometrika.",
        "Johari, Koomen, Pekelis and Walsh (2017). Peeking at A/B tests: why it matters, and "
        "what to do about it. KDD.",
    ],
)
