"""The address /sequential."""

from pages.parts import lesson_page
from pages.steps.sequential import LESSON

lesson_page.run(LESSON)
