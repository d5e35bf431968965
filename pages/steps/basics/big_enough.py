"""Power: the share of tests that find a true lift."""

from dataclasses import dataclass
from functools import cache

from pages.parts import formats
from pages.parts.axis import LIFT, PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import INK, MISLEADING, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Slider, setting

from . import reruns

USERS, MDE = 40_000, 2.0
TRUE_LIFT = Slider("True lift", "lift", 0.0, 4.0, 0.1, style="{:+.1f}%".format)


@dataclass(frozen=True)
class Settings:
    lift: float = setting(1.0, TRUE_LIFT)


@cache
def power(percent: float) -> float:
    return reruns.DESIGN.outcome(percent / 100, USERS).power


def scene(settings: Settings) -> Scene:
    truth = settings.lift / 100
    lifts = reruns.lifts(truth, USERS)
    wins = lifts.low > 0
    chart = reruns.stack(
        "The intervals of 40 reruns. Those that lie wholly above zero are marked as wins.",
        Axis("Lift in conversion", -0.04, 0.08, LIFT),
        lifts,
        wins,
        (PLAIN, INK if truth else MISLEADING),
    )
    chart.upright(0, dash="solid", text="No effect")
    chart.label(chart.x.high, chart.y.high, "◆ a win", align="right", dy=-10)
    chart.describe(f"{wins.sum()} of {reruns.RERUNS} are wins.")
    return Scene(
        [chart, _curve(settings.lift)],
        _meaning(settings.lift),
        [
            Headline("Wins in this picture", f"{wins.sum()} of {reruns.RERUNS}"),
            Headline(
                "Power", formats.chance(power(settings.lift)), "the share in the long run", "power"
            ),
            Headline("MDE", "+2.0%", f"with {USERS:,} users", "MDE"),
        ],
        lambda: Hood(
            r"""
            A test wins when its z passes 1.96, so $\text{power} = \Phi(\text{lift} / \mathrm{SE} -
            1.96)$, where $\Phi$ is the area under the bell curve. That is 80% when the lift is 2.8
            standard errors.
            """,
            f"""
            design = stats.Design(baseline=0.66)
            print(design.mde(users={USERS}), design.outcome({truth:g}, users={USERS}))
            print(f"{{design.outcome({truth:g}, users={USERS}).power:.1%}}".replace("100.0", "over 99.9"))
            """,
        ),
    )


def _curve(lift: float) -> Chart:
    x, y = Axis("True lift", 0, 0.04, LIFT), Axis("Power", 0, 1, PERCENT)
    chart = Chart("Power rises with the true lift, and passes 80% at the MDE.", x, y)
    lifts = TRUE_LIFT.values
    chart.line([each / 100 for each in lifts], list(map(power, lifts)), PLAIN, tip="Power")
    chart.line([0, MDE / 100], 0.8, INK, dash="dashed", width=1.2)
    chart.upright(MDE / 100, text="MDE")
    chart.dots(lift / 100, power(lift), INK, size=170, tip=formats.chance(power(lift)))
    return chart


def _meaning(lift: float) -> str:
    if lift == 0:
        return (
            "There is no real effect, but 2.5% of tests say that B is better, and 2.5% say that it "
            "is worse. These 5% are false alarms."
        )
    if lift == MDE:
        return "At this lift, 80% of tests find the win. So +2% is the MDE of a test of this size."
    if lift < MDE:
        return (
            "B really is better, but many tests miss it, because their interval includes zero. "
            "Finding no win does not prove that there is no effect."
        )
    return "This lift is larger than the MDE, so more than 80% of tests find it."


STEP = Step(
    "basics",
    "Big enough to see?",
    "Will the test find a lift that is really there?",
    """
    A test finds a **win** when its whole interval is above zero. That is the same as B being ahead
    with p under 0.05. The shop then [[ships|ship]] B: it gives B to all users.

    A test can be wrong in two ways. It can report a difference when there is none, which is a
    [[false alarm]]. Or it can miss a real lift.

    [[Power|power]] is the share of tests that find a real lift. The [[MDE]], or minimum detectable
    effect, is the smallest true lift that has 80% power.

    Each rerun here has 40,000 users. Drag the true lift down to zero, and then up.
    """,
    Settings(),
    scene,
    live="lift",
)
