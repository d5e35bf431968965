"""The address /recap."""

from pages.parts import lesson_page
from pages.steps.recap import LESSON

lesson_page.run(LESSON)
