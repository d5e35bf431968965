"""Home's words and pictures."""

from functools import cache

from pages.parts import markup
from pages.parts.scene import Card

from . import course, thumbnails
from .bayesian import update
from .cuped import before_after
from .sequential import simulator

QUESTION = "Learn to run faster A/B tests that stay honest"
WHAT = """
    An A/B test shows two versions of something to different people, to learn which one is better.
    In this course you follow one test, and move the pictures yourself. You only need to know what a
    mean is.
    """
OWN_TEST = "For a test of your own, [plan it](plan) or [analyse it](analyse)."
CREDIT = (
    "The course follows the chapter “Faster, Smarter Tests”. That chapter's data are not public, "
    "so ours are simulated, with random numbers chosen to tell the same story."
)
HEIGHT = 170


def introduction() -> str:
    start = markup.link(course.PATH[0].link(), "Start the course", "button primary large")
    return (
        f'<div class="prose large">{markup.prose(WHAT)}<p>{start} {len(course.PATH)} short steps, about an hour</p>'
        "<h3>Already know the subject? Go straight to a playground.</h3></div>"
    )


@cache
def cards() -> list[Card]:
    return [
        Card(
            "Can we be sure sooner?",
            thumbnails.shorter_interval(HEIGHT),
            "Use each user's past to get a more precise answer.",
            before_after.STEP.link(),
            "CUPED, before and after",
        ),
        Card(
            "May I look early?",
            thumbnails.planned_line(HEIGHT),
            "Check a running test often, without fooling yourself.",
            simulator.STEP.link(),
            "The boundary simulator",
        ),
        Card(
            "What is the chance that B is better?",
            thumbnails.posterior(HEIGHT),
            "Combine what you expected with what you saw.",
            update.STEP.link(),
            "The Bayesian posterior",
        ),
    ]
