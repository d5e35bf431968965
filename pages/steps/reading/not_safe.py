"""A guardrail's interval against its margin, as the test grows."""

from dataclasses import dataclass

import stats
from data import misread
from pages.parts import formats, plots
from pages.parts.axis import LIFT, Axis
from pages.parts.colours import INK, MISLEADING, PLANNED
from pages.parts.plots import Row
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Choice, Scale, Seed, setting

NAME, RATE = "payment errors", 0.02
SIZES = (
    4_000,
    6_000,
    10_000,
    15_000,
    20_000,
    30_000,
    50_000,
    80_000,
    120_000,
    160_000,
    240_000,
    400_000,
)


@dataclass(frozen=True)
class Settings:
    users: int = setting(10_000, Scale("Users in the test", "users", {f"{n:,}": n for n in SIZES}))
    harm: float = setting(
        0.15, Choice("The truth", "truth", {"15% more errors": 0.15, "No harm": 0.0})
    )
    margin: float = setting(
        0.1, Scale("Margin", "margin", {"5%": 0.05, "10%": 0.1, "20%": 0.2}, term="margin")
    )
    seed: int = setting(2, Seed())


def scene(settings: Settings) -> Scene:
    each, margin = settings.users // 2, settings.margin
    errors = misread.errors_so_far(each, RATE, settings.harm, settings.seed)
    arms = {
        arm: stats.Moments.of_rate(count, each) for arm, count in zip("AB", errors, strict=True)
    }
    guardrail = stats.Measured(arms, binary=True)
    options = stats.Options("A", lower_is_better=[NAME], guardrails={NAME: margin})
    # An analysis needs a primary metric, which plays no part here.
    finding = stats.analyse_summaries({"": guardrail, NAME: guardrail}, options).findings[1]
    assert finding.lift
    colour = {"safe": PLANNED, "harmed": INK}.get(finding.outcome, MISLEADING)
    x = Axis("Change in payment errors: right is worse", -0.6, 1.0, LIFT)
    chart = plots.intervals([Row("Seen", finding.lift, colour)], x, height=390)
    chart.boxes((margin, x.high), (-0.4, 0.6), MISLEADING, opacity=0.12, tip="Too much harm")
    chart.label(margin, 0.6, f"More harm than the margin of {margin:.0%}", MISLEADING, dx=6, dy=14)
    chart.dots(settings.harm, -0.25, INK, shape="triangle-up", size=140)
    chart.label(settings.harm, -0.25, "The truth", dx=12)
    needed = stats.Guardrail(NAME, margin, RATE, lower_is_better=True).users()
    return Scene(
        [chart],
        _meaning(finding, margin),
        [
            Headline("Is there a difference?", formats.p(finding.pvalue), term="p-value"),
            Headline("The guardrail is", finding.outcome, term="guardrail"),
            Headline("Users to rule out harm", formats.count(needed), "in 80% of harmless tests"),
        ],
        lambda: Hood(
            """
            This is a non-inferiority test: the guardrail is safe when the lift's interval ends
            before the margin. Each size here is read as a test with one look. Half the margin needs
            about four times the users.
            """,
            f"""
            guardrail = stats.Guardrail("errors", {margin}, baseline={RATE}, lower_is_better=True)
            print(f"{{guardrail.users():,}}")
            """,
        ),
    )


def _meaning(finding: stats.Finding, margin: float) -> str:
    assert finding.lift
    worst = formats.lift(finding.lift.high)
    if finding.outcome == "safe":
        return (
            f"The interval ends at {worst}, before the margin of {margin:.0%}. Now we may call B "
            "safe."
        )
    if finding.outcome == "harmed":
        return (
            "The whole interval is above zero, and it reaches past the margin. The test has "
            "found harm."
        )
    return (
        f"The test shows no clear harm. But the interval reaches {worst}, past the margin. So B is "
        "not shown to be safe: we do not know."
    )


STEP = Step(
    "reading",
    "Not significant is not safe",
    "The errors did not rise significantly. Is B safe?",
    """
    Payment errors are a [[guardrail]]: a metric that must not get worse. About 2% of users have
    one.

    A large p-value only says that the test did not **find** harm. A small test finds almost
    nothing.

    So first choose a [[margin]]: the most harm that you can accept. B is **safe** only when the
    whole [[interval|confidence interval]] ends before the margin. Add users, and try both truths.
    """,
    Settings(),
    scene,
    live="users",
    play=True,
    opening=lambda: {"users": SIZES[0]},
    guess="B has 15% more errors. Will 10,000 users be enough to see that?",
)
