"""A plan's size, and what CUPED and the looks save."""

from dataclasses import replace

import stats
from pages.parts import formats, plots
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, PLAIN, PLANNED
from pages.parts.python_code import literal
from pages.parts.scene import Headline, Hood, Scene, Step
from stats.sequential.timetable import Timetable

from .inputs import Settings, next_monday


def scene(settings: Settings) -> Scene:
    try:
        timetable = settings.timetable()
        chart = _mdes(timetable) if settings.by_weeks else _users(timetable)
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
                "Users, at most", formats.count(timetable.users), "both groups, in those weeks"
            ),
            Headline(
                "Weeks on average", f"{timetable.average_weeks:.1f}", "if the lift is the MDE"
            ),
        ],
        lambda: _hood(timetable),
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
        name, most, colour = rows.pop()
        average = most * design.outcome(mde, most).expected_information
        rows += [(f"{name}, at most", most, colour), (f"{name}, on average", average, colour)]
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
    if design.looks > 1:
        meaning += " With no real effect, it nearly always runs to the end."
    if mde <= -1:
        meaning += " Only a metric that can go below zero could fall that far."
    if timetable.is_rough:
        meaning += " The first look has so few users or events that these figures are rough."
    return meaning


def _hood(timetable: Timetable) -> Hood:
    design = timetable.design
    plain, cuped = (each.users(timetable.mde) for _, each, _ in _variants(design)[:2])
    return Hood(
        rf"""
        One look needs $n = (z_{{1-\alpha/2}} + z_{{\text{{power}}}})^2 (\sigma_A^2 / w_A +
        \sigma_B^2 / w_B) / \delta^2 = {plain}$ users, where $w$ is a group's share and $\delta$ the
        MDE in the metric's units. CUPED multiplies that by $1 - \rho^2 = {1 - design.rho**2:.4f}$.
        The looks multiply it by {design.users(timetable.mde) / cuped:.4f}, to regain the power that
        they cost.

        It assumes that new users arrive steadily, and that each one's result is final when it is
        counted.
        """,
        f"""
        design = {literal(design)}
        print(design.users(mde={timetable.mde:.6g}), design.line, sep="\\n")
        print(f"{{{timetable.weeks} * design.outcome({timetable.mde!r}, {timetable.users}).expected_information:.1f}}")
        """,
    )


STEP = Step(
    "plan",
    "",
    "How long must the test run, and when may you look?",
    "Choose the smallest [[lift]] that is worth finding. That is your [[MDE]].",
    Settings(),
    scene,
    live="rho",
    opening=lambda: {"start": next_monday()},
    private=lambda settings: True,
)
