"""The address /cuped."""

from pages.parts import lesson_page
from pages.steps.cuped import LESSON

lesson_page.run(LESSON)
