"""The address /predictions."""

from pages.parts import lesson_page
from pages.steps.predictions import LESSON

lesson_page.run(LESSON)
