"""Every step of the app, with no Streamlit."""

from pages.classroom import slots
from pages.parts.scene import Step
from pages.parts.settings import Number, changed, controls
from pages.steps import course, pitfalls, predictions, reading
from pages.tools.plan.step import STEP as PLAN

LESSONS = [*course.LESSONS, pitfalls.LESSON, predictions.LESSON, reading.LESSON]
SCREENS = [screen for lesson in LESSONS for screen in lesson.steps]
STEPS = [screen for screen in SCREENS if isinstance(screen, Step)] + [PLAN]
ALL_STEPS = STEPS + slots.SLOTS


def scene(step, **changes):
    return step.scene(changed(step.opening_settings, changes))


def figures(step, **changes):
    return [headline.value for headline in scene(step, **changes).headlines]


def ends(step):
    """Each setting's lowest and highest value, or all of its few options."""
    found = {}
    for name, control in controls(step.defaults).items():
        if values := list(control.values):
            found[name] = values if len(values) <= 5 else [values[0], values[-1]]
        elif isinstance(control, Number):
            found[name] = [control.low, control.high]
    return found
