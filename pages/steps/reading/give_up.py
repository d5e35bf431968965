"""A futility line: the weeks that it saves, and the wins that it loses."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import stats
from pages.parts import formats, paths
from pages.parts.axis import Axis
from pages.parts.colours import INK, PLANNED
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, Switch, setting
from stats.simulation.paths import simulate_paths, stops_under

WEEKS, TESTS, SEED = 8, 40, 5
DRIFT = stats.mde_drift()


@dataclass(frozen=True)
class Settings:
    chance: int = setting(
        20, Slider("Give up if the chance of winning is under", "chance", 0, 60, 5, "{}%".format)
    )
    real_effect: bool = setting(False, Switch("Draw tests where B is better, by the MDE", "better"))


@cache
def _planned() -> stats.Boundary:
    return stats.boundary(WEEKS, "obf")


def scene(settings: Settings) -> Scene:
    chance, plain = settings.chance / 100, _planned()
    line = stats.with_futility(plain, DRIFT, chance) if chance else plain
    weeks = np.arange(1.0, WEEKS + 1)
    z = simulate_paths(line.information, DRIFT * settings.real_effect, TESTS, rng=SEED)
    chart = paths.z_chart(Axis.counting("Week of the test", 0, WEEKS, range(1, WEEKS + 1)), 4.5)
    paths.draw_paths(chart, weeks, z, stops_under(line, z), real_effect=settings.real_effect)
    paths.draw_line(chart, weeks, line.z, PLANNED)
    chart.label(WEEKS, line.z[-1], "A win", PLANNED, align="right", dy=-16)
    chart.heading("Each path ends where its test stops", INK)
    if chance:
        paths.draw_futility(chart, line, WEEKS)
    idle, real, before = (
        stats.operating_characteristics(*each)
        for each in ((line, 0), (line, DRIFT), (plain, DRIFT))
    )
    saved = WEEKS * (
        stats.operating_characteristics(plain, 0).expected_information - idle.expected_information
    )
    lost = 1 - real.power / before.power
    code = f'stats.boundary({WEEKS}, "obf")'
    code = f"stats.with_futility({code}, stats.mde_drift(), {chance})" if chance else code
    return Scene(
        [chart],
        f"A test with no effect now ends {saved:.1f} weeks sooner on average. The price is "
        f"{formats.share(lost)} of the real wins, which started badly and would have recovered."
        if chance
        else "With no futility line, nearly every test with no effect runs for all 8 weeks.",
        [
            Headline(
                "Weeks, with no real effect",
                f"{WEEKS * idle.expected_information:.1f}",
                f"of {WEEKS}, on average",
            ),
            Headline(
                "Power at the MDE",
                formats.share(real.power),
                f"{formats.share(before.power)} if we never give up",
                "power",
            ),
        ],
        lambda: Hood(
            r"""
            The chance of winning is the **conditional power**. With the last line $c$, the MDE's
            drift $\delta$ and information $t$, it is $\Phi((z\sqrt t + \delta(1 - t) - c) /
            \sqrt{1 - t})$. The line for a win does not move, so you may ignore the futility line.
            """,
            f"""
            line = {code}
            print(f"{{{WEEKS} * stats.operating_characteristics(line, 0).expected_information:.1f}}")
            """,
        ),
    )


STEP = Step(
    "reading",
    "When to give up",
    "Half-way, B is no better. Must we wait to the end?",
    """
    Most changes do nothing, and their tests use up every planned week.

    At each [[look]], ask a hopeful question: **if the true lift is the planned [[MDE]]**, what is
    the chance that this test still wins? If even that chance is small, give up. The [[z]] where
    this happens is the [[futility]] line.

    Raise it, and compare the weeks that you save with the [[power]] that you lose.
    """,
    Settings(),
    scene,
    live="chance",
    reveal={"chance": 20},
    opening=lambda: {"chance": 0},
    guess="Can we save 3 of the 8 weeks, and lose almost no wins?",
)
