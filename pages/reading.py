"""The address /reading."""

from pages.parts import lesson_page
from pages.steps.reading import LESSON, past_tests
from pages.tools import own_prior

lesson_page.run(LESSON, {past_tests.STEP.name: lambda _: own_prior.draw()})
