"""The address /bayesian."""

from pages.parts import lesson_page
from pages.steps.bayesian import LESSON

lesson_page.run(LESSON)
