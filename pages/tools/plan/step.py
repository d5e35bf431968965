"""A plan's size, and what CUPED and the looks save."""

import math
from contextlib import suppress
from dataclasses import replace

import stats
from pages.parts import formats, plots
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, INK, PLAIN, PLANNED
from pages.parts.python_code import literal
from pages.parts.scene import Headline, Hood, Scene, Step
from stats.sequential.planning import TooLong
from stats.sequential.timetable import Timetable

from .inputs import Settings, next_monday

LONG = 8


def scene(settings: Settings) -> Scene:
    try:
        timetable = settings.timetable()
        chart = _mdes(timetable) if settings.by_weeks else _users(timetable)
    except TooLong as error:
        return _too_long(settings, error)
    except stats.StatsError as error:
        return Scene.refusal(error)
    size = (
        Headline("MDE", formats.lift(timetable.mde), term="MDE")
        if settings.by_weeks
        else Headline("Whole weeks, at most", str(timetable.weeks))
    )
    return Scene(
        [chart],
        _meaning(timetable),
        [
            size,
            Headline(
                "Users, at most", formats.count(timetable.users), "all groups, in those weeks"
            ),
            Headline(
                "Weeks on average", f"{timetable.average_weeks:.1f}", "if the lift is the MDE"
            ),
        ],
        lambda: _hood(timetable),
        cautions=[_what_would_help(settings)]
        if not settings.by_weeks and timetable.weeks > LONG
        else [],
    )


def _too_long(settings: Settings, reason: Exception) -> Scene:
    design = settings.design()
    users = design.users(settings.signed_mde)
    rows = [
        (name, float(each.users(settings.signed_mde)), colour)
        for name, each, colour in _variants(design)
    ]
    return Scene(
        [plots.bars(rows, Axis("Users needed", 0, 1.05 * rows[0][1], "~s"), formats.count)],
        str(reason),
        [
            Headline("Weeks, with one look", formats.count(math.ceil(users / settings.weekly))),
            Headline("Users needed", formats.count(users), "in all groups"),
        ],
        cautions=[_what_would_help(settings)],
    )


def _what_would_help(settings: Settings) -> str:
    design, mde = settings.design(), settings.signed_mde
    if guardrail := design.sized_by(mde):
        return (
            f"That is a long test. Twice the margin for {guardrail} needs about a quarter of the "
            "users for it."
        )
    ways = [f"{formats.count(math.ceil(design.users(mde) / LONG))} users a week"]
    with suppress(stats.StatsError):
        ways.append(f"an MDE of {formats.lift(design.mde(LONG * settings.weekly, fall=mde < 0))}")
    cuped = "" if design.rho else " A covariate with ρ = 0.5 would save a quarter of the users."
    return (
        f"That is a long test. To end in {LONG} weeks with one look, it needs "
        f"{', or '.join(ways)}.{cuped}"
    )


def _variants(design: stats.Design) -> list[tuple[str, stats.Design, str]]:
    """The plan, built up a step at a time."""
    variants = [
        ("Plain, one look", replace(design, rho=0, looks=1), PLAIN),
        (
            "With CUPED" if design.rho else "With CUPED (none while ρ is 0)",
            replace(design, looks=1),
            ADJUSTED,
        ),
    ]
    return variants + [(f"And {design.looks} looks", design, PLANNED)] * (design.looks > 1)


def _users(timetable: Timetable) -> Chart:
    design, mde = timetable.design, timetable.mde
    rows = [(name, float(each.users(mde)), colour) for name, each, colour in _variants(design)]
    if design.looks > 1:
        rows[-1] = f"And {design.looks} looks, at most", rows[-1][1], PLANNED
    rows.append(("Rounded up to whole weeks", timetable.users, INK))
    if design.looks > 1:
        rows.append(
            ("On average, with early stops", timetable.average_weeks * timetable.weekly, PLANNED)
        )
    x = Axis(
        f"Users needed for {formats.share(design.power, 0)} power",
        0,
        1.05 * max(row[1] for row in rows),
        "~s",
    )
    return plots.bars(rows, x, formats.count)


def _mdes(timetable: Timetable) -> Chart:
    rows = [
        (name, abs(each.mde(timetable.users, fall=timetable.mde < 0)), colour)
        for name, each, colour in _variants(timetable.design)
    ]
    x = Axis("The smallest lift that the test finds", 0, 1.05 * max(row[1] for row in rows), ".2~p")
    return plots.bars(rows, x, lambda mde: formats.share(mde, 2))


def _meaning(timetable: Timetable) -> str:
    design, mde = timetable.design, timetable.mde
    gap = mde * design.baseline
    meaning = (
        f"In {formats.plural(timetable.weeks, 'week')}, this plan finds a true lift of "
        f"{formats.lift(mde)} "
        f"({formats.points(gap) if design.sd is None else formats.change(gap)}) in "
        f"{formats.chance(design.outcome(mde, timetable.users).power)} of tests."
    )
    if design.guardrails:
        shipping = formats.chance(design.chance_of_shipping(mde, timetable.users))
        meaning += (
            f" With the guardrails, it ships in {shipping}. The size is set by "
            f"{design.sized_by(mde) or 'the primary metric'}."
        )
    if design.looks > 1 and design.futility:
        meaning += (
            f" With no real effect, it ends after {timetable.weeks_with_no_effect:.1f} weeks on "
            "average."
        )
    elif design.looks > 1:
        meaning += " With no real effect, it nearly always runs to the end."
    if mde <= -1:
        meaning += " Only a metric that can go below zero could fall that far."
    if timetable.is_rough:
        meaning += " The first look has so few users or events that these figures are rough."
    return meaning


def _hood(timetable: Timetable) -> Hood:
    design = timetable.design
    plain, cuped = (
        replace(each, guardrails=()).users(timetable.mde) for _, each, _ in _variants(design)[:2]
    )
    return Hood(
        rf"""
        One look needs $n = (z_{{1-\alpha/2}} + z_{{\text{{power}}}})^2 (\sigma_A^2 / w_A +
        \sigma_B^2 / w_B) / \delta^2 = {plain}$ users, where $w$ is a group's share and $\delta$ the
        MDE in the metric's units. CUPED multiplies that by $1 - \rho^2 = {1 - design.rho**2:.4f}$.
        The looks and any guardrails multiply it by {design.users(timetable.mde) / cuped:.4f}, to
        regain the power that they cost.

        It assumes that new users arrive steadily, and that each one's result is final when it is
        counted.
        """,
        f"""
        design = {literal(design)}
        print(design.users(mde={timetable.mde:.6g}), design.line, sep="\\n")
        from abplayground.stats.sequential.timetable import Timetable

        print(f"{{Timetable(design, {timetable.mde!r}, {timetable.weekly}, {timetable.weeks}).average_weeks:.1f}}")
        """,
    )


STEP = Step(
    "plan",
    "",
    "How long must the test run, and when may you look?",
    "Choose the smallest [[lift]] that is worth finding. That is your [[MDE]]. [A file of past "
    "users](analyse) can fill in the rest.",
    Settings(),
    scene,
    live="rho",
    opening=lambda: {"start": next_monday()},
    private=lambda settings: True,
)
