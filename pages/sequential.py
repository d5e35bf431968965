"""May I look early?"""

from pages.parts import lesson
from pages.steps.sequential import budget, replay, simulator, which_rule

ENDING = lesson.Ending(
    traps=[
        "**Peeking at 1.96.** That line is for one look. Choose the looks and their lines before "
        "the test.",
        "**Quoting the lift at an early stop.** The rule protects the yes or no, and not the size.",
        "**Stopping mid-week.** If behaviour has a weekly cycle, look only at the end of whole "
        "weeks.",
        "**Not naming the line.** Three different boundaries are called O'Brien–Fleming.",
    ],
    questions=[
        (
            "In *The simulator*, how many peeks does it take to double the 5% of false alarms?",
            "Three. The first few extra looks do the most harm.",
        ),
        (
            "At the MDE, which valid rule ends soonest on average, and what does it give up?",
            "Pocock. It finds the effect less often than O'Brien–Fleming, and its wins overstate "
            "the effect more.",
        ),
    ],
    papers=[
        "Pocock (1977). Group sequential methods in the design and analysis of clinical trials. "
        "*Biometrika*.",
        "O'Brien and Fleming (1979). A multiple testing procedure for clinical trials. "
        "*Biometrics*.",
        "Lan and DeMets (1983). Discrete sequential boundaries for clinical trials. *Biometrika*.",
        "Johari, Koomen, Pekelis and Walsh (2017). Peeking at A/B tests: why it matters, and "
        "what to do about it. *KDD*.",
    ],
)

lesson.run(
    "Sequential tests: look early, honestly",
    [simulator.STEP, budget.STEP, replay.STEP, which_rule.STEP],
    ENDING,
)
