"""What an A/B test is, and what its numbers mean."""

from pages.parts.scene import Lesson

from . import big_enough, chance_gaps, coin, how_sure

LESSON = Lesson(
    "Basics",
    "Did the new checkout help?",
    [coin.STEP, chance_gaps.STEP, how_sure.STEP, big_enough.STEP],
    "Yes: chance alone would seldom make a gap so large. But a small lift needs very many users, "
    "so next we learn to need fewer.",
)
