"""The address /pitfalls."""

from pages.parts import lesson_page
from pages.steps.pitfalls import LESSON

lesson_page.run(LESSON)
