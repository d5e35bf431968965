"""The one path that Next follows, from Basics to Recap."""

import math
from typing import Any

from pages.parts.scene import Lesson, Screen

from . import basics, bayesian, cuped, recap, sequential

LESSONS = [basics.LESSON, cuped.LESSON, sequential.LESSON, bayesian.LESSON, recap.LESSON]
PATH = [step for lesson in LESSONS for step in lesson.steps]
MINUTES_A_STEP = 2.4


def lesson_of(screen: Screen[Any]) -> Lesson:
    return next(lesson for lesson in LESSONS if screen in lesson.steps)


def minutes_left(screen: Screen[Any]) -> int:
    return 5 * math.ceil((len(PATH) - PATH.index(screen)) * MINUTES_A_STEP / 5)
