"""Decide, then see the truth."""

from pages.parts import lesson
from pages.steps.practice import exercises, game

lesson.run("Practice", [game.STEP, exercises.STEP])
