"""The address /basics."""

from pages.parts import lesson_page
from pages.steps.basics import LESSON

lesson_page.run(LESSON)
