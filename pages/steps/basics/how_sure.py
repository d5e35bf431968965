"""More users give shorter intervals, which miss just as often."""

from dataclasses import dataclass

from pages.parts import formats
from pages.parts.axis import LIFT, Axis
from pages.parts.colours import MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Scale, setting

from . import reruns

TRUTH, FEWEST = 0.02, 2000
USERS = [size * 2**doubling for doubling in range(6) for size in (2000, 2500, 3000, 3500)] + [
    128_000
]


@dataclass(frozen=True)
class Settings:
    users: int = setting(FEWEST, Scale.counting("Users in each test", "users", USERS))


def scene(settings: Settings) -> Scene:
    lifts = reruns.lifts(TRUTH, settings.users)
    missed, reach = ~lifts.covers(TRUTH), lifts.half_width[0]
    chart = reruns.stack(
        "The intervals of 40 reruns, stacked around the true lift. Those that miss it are marked.",
        Axis("Lift in conversion", -0.13, 0.17, LIFT),
        lifts,
        missed,
        (PLAIN, MISLEADING),
    )
    chart.upright(TRUTH, dash="solid", text="True lift +2%")
    chart.label(chart.x.high, 1, "◆ misses", MISLEADING, align="right")
    chart.describe(f"Each reaches {formats.share(reach, 2)} either way, and {missed.sum()} miss.")
    times = settings.users / FEWEST
    meaning = (
        "With so few users, the intervals are much longer than the lift. Drag the slider to add "
        "users."
    )
    if times > 1:
        meaning = (
            f"{times:g} times the users made the intervals {times**0.5:.1f} times shorter. So to "
            "halve an interval, you need four times the users. At any size, about 1 interval in "
            "20 misses the truth."
        )
    return Scene(
        [chart],
        meaning,
        [
            Headline(
                "Each interval reaches", f"± {formats.share(reach, 2)}", "around its own estimate"
            ),
            Headline("Intervals that miss", f"{missed.sum()} of {reruns.RERUNS}"),
        ],
        lambda: Hood(
            r"""
            A 95% interval is the estimate $\pm 1.96$ standard errors. The standard error falls with
            the square root of the users, so $\sqrt 4 = 2$.

            The slider keeps each rerun's luck and changes only its size, so the same reruns miss.
            """,
            f'print(f"{{1.96 * stats.Design(baseline=0.66).lift_se({settings.users}):.2%}}")',
        ),
    )


STEP = Step(
    "basics",
    "How sure?",
    "How close is one test to the truth?",
    """
    A test never finds the true lift exactly. It gives an estimate, which is off by some chance
    amount.

    So we report a range: the estimate, plus or minus about two standard errors. This is the 95%
    [[confidence interval]], or just the **interval**. It contains the true lift in 95% of tests.

    Each bar here is the interval of one rerun. We simulated them, so we know that the true lift is
    +2%.

    A shorter interval is more [[precise|precision]].
    """,
    Settings(),
    scene,
    live="users",
    play=True,
    guess="How many times more users will make the intervals half as long?",
)
