"""Four ways to misread a sound test."""

from pages.parts.scene import Lesson

from . import fishing, give_up, not_safe, past_tests

LESSON = Lesson(
    "Reading results",
    "What can go wrong after a sound test?",
    [fishing.STEP, not_safe.STEP, give_up.STEP, past_tests.STEP],
    "We fish, we call “not known” safe, we wait too long, and we believe a winner's size.",
    traps=[
        "**“It worked on tablets.”** First ask whether the segments differ at all.",
        "**“No significant harm.”** Read the interval's far end against a margin.",
        "**Giving up on a feeling.** Write the futility line into the plan.",
        "**A prior from the winners alone.** Use every past test.",
    ],
    questions=[
        (
            "In **When to give up**, can a futility line add false alarms?",
            "No. It only ends tests that have not crossed the line for a win.",
        )
    ],
    papers=[
        "Schultzberg, Ankargren and Frånberg (2024). Risk-aware product decisions in A/B tests "
        "with multiple metrics.",
    ],
)
