"""Rho sets the ceiling on everything else."""

from dataclasses import replace
from textwrap import dedent

from pages.parts import formats
from pages.parts.scene import Hood, Scene, Step, Table

from ..cuped.how_much import Settings, rho_scene

TYPICAL = {"Ratings": 0.1, "Searches": 0.7}
REPORTED = Table(
    "Reported gains",
    ["Who", "What they report", "Where"],
    [
        (
            "Microsoft Bing",
            "CUPED cut the variance by about 50%",
            "Deng, Xu, Kohavi and Walker, 2013",
        ),
        ("Etsy", "CUPED cut it by 7% on average, and by up to 30%", "Etsy's Code as Craft, 2021"),
        (
            "DoorDash",
            "CUPAC shortened switchback tests by more than 25%",
            "Li, Tang and Bauman, 2020",
        ),
        ("Etsy", "CUPAC shortened the average test by about 3 days", "Etsy's Code as Craft, 2025"),
    ],
)
CHOOSING = """
**Which method?** CUPED is worth it above a ρ of about 0.5, and does no harm below. CUPAC is worth
it when several features each add something, and someone will maintain the model. MLRATE costs
little more than CUPAC, and does at least as well in large tests.

The typical values, the advice, and the reports from Bing and Etsy are as given in the article
“CUPED and Variants: A/B Tests in Half the Time”.
"""


def scene(settings: Settings) -> Scene:
    rho = settings.rho
    if rho >= 0.5:
        advice = "That is a large gain, so use CUPED."
    elif rho >= 0.3:
        advice = "That is a small gain, but it costs almost nothing."
    else:
        advice = "CUPED does no harm here, but it will not save the test. Plan for more users."
    shared = rho_scene(
        rho, TYPICAL, f"A ρ of {rho:.2f} removes {formats.share(rho**2)} of the variance. {advice}"
    )

    def hood() -> Hood:
        assert shared.hood
        usual = shared.hood()
        return usual._replace(text=dedent(usual.text) + CHOOSING, tables=[REPORTED])

    return replace(shared, hood=hood)


STEP = Step(
    "pitfalls",
    "Measure rho",
    "How much can CUPED give you?",
    """
    That depends on [[ρ|correlation]], between a user's past and their result. So measure it first,
    on two past periods of your own data. [Analyse](analyse) does that for a file with no groups.

    Habits such as searching have a ρ of about 0.5 to 0.8. Rare acts such as rating a film have 0.2
    or less.

    The labs that follow show two kinds of problem. One costs [[precision]]: the interval is longer,
    but still honest. The other costs [[validity]]: the interval misses the truth too often.
    """,
    Settings(),
    scene,
    live="rho",
)
