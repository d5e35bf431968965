"""What to remember, and what to do with it."""

from pages.parts.scene import Lesson

from . import interview, six_traps, your_plan

LESSON = Lesson(
    "Recap",
    "What do I do in my own test?",
    [six_traps.STEP, interview.STEP, your_plan.STEP],
    "Make every choice before the test starts, and write it down. Then do what you wrote.",
)
