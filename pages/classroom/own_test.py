"""Every student peeks at an A/A test of their own."""

import secrets
from dataclasses import dataclass

import stats
from pages.parts import formats, paths
from pages.parts.colours import MISLEADING
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import OwnSeed, setting
from pages.steps import checkout_results
from pages.steps.sequential.hundred_tests import DAYS, LOOKS, X
from stats.simulation.paths import simulate_paths


@dataclass(frozen=True)
class Settings:
    day: int = setting(1, checkout_results.DAY)
    seed: int = setting(0, OwnSeed("", "mine", 0, 2**32, when=lambda settings: False))


def scene(settings: Settings) -> Scene:
    day, line = settings.day, stats.boundary(LOOKS, "peeking")
    z = simulate_paths(line.information, 0, 1, rng=settings.seed)[:, :day]
    stops = stats.first_stop(z, line.z[:day])
    chart = paths.z_chart(X, 4)
    paths.draw_line(chart, [0, LOOKS], line.z[0], MISLEADING, dash="dashed")
    paths.draw_paths(chart, DAYS[:day], z, stops)
    if stops.crossed[0]:
        chart.heading(f"Your test crossed on day {stops.look[0] + 1}. Raise your hand.", MISLEADING)
    else:
        chart.heading(
            "Your test never crossed. Keep your hand down." if day == LOOKS else "No crossing yet."
        )
    return Scene(
        [chart],
        "Nobody's test had a real effect, so every raised hand is a false alarm. Expect about "
        f"{30 * line.spent[-1]:.0f} hands in a room of 30.",
        [
            Headline(
                "Tests that cross",
                formats.share(line.spent[-1]),
                "and not the promised 5%",
                "false alarm",
            )
        ],
        lambda: Hood(
            "Each visitor gets different random users.",
            f"print(f\"{{stats.boundary({LOOKS}, 'peeking').spent[-1]:.1%}}\")",
        ),
    )


STEP = Step(
    "teach",
    "Your own test",
    "Will your test find a winner?",
    "Each visitor gets a different test. Press Play to look at yours on each day.",
    Settings(),
    scene,
    live="day",
    play=True,
    opening=lambda: {"seed": secrets.randbits(32)},
    private=lambda settings: True,
)
