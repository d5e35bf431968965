"""Run the 50-minute class."""

from pages.classroom.slots import LESSON
from pages.parts import lesson_page

lesson_page.run(LESSON, always_hide=True)
