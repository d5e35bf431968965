"""Decide, then see the truth."""

from pages.parts import lesson_page
from pages.parts.scene import Lesson
from pages.steps.practice import exercises, game

LESSON = Lesson("Practice", "", [game.SCREEN, exercises.SCREEN], released_first=game.SCREEN.name)

lesson_page.run(LESSON, {game.SCREEN.name: game.draw, exercises.SCREEN.name: exercises.draw})
