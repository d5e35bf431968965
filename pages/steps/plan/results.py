"""A schedule's size, power curve and meaning."""

import math
from dataclasses import replace

import numpy as np

from pages.parts import formats, lesson, show
from pages.parts.axis import LIFT, PERCENT, Axis
from pages.parts.chart import SAMPLES, Chart
from pages.parts.python_code import literal
from pages.parts.show import Headline
from pages.parts.theme import ADJUSTED, PLAIN, PLANNED

from .inputs import Schedule


def power_curve(schedule: Schedule) -> None:
    design, reach = schedule.design, 2 * schedule.mde
    if design.sd is None:
        reach = float(np.clip(reach, -0.9999, (1 / design.baseline - 1) * 0.9999))
    lifts = np.linspace(0, reach, 21)
    chart = Chart(
        Axis("True lift", min(reach, 0), max(reach, 0), LIFT),
        Axis(f"Power within {formats.plural(schedule.weeks, 'week')}", 0, 1, PERCENT),
        280,
    )
    # Last to first, so that the broken lines show where they lie on the solid one.
    for place, (name, variant) in reversed(list(enumerate(schedule.variants().items()))):
        colour, dash = (ADJUSTED, "dotted") if variant.rho else (PLAIN, "dashed")
        if variant.looks > 1:
            colour, dash = PLANNED, "solid"
        power = [variant.outcome(lift, schedule.users).power for lift in lifts]
        chart.line(lifts, power, colour, dash=dash)
        tips = [
            f"{name}: {formats.chance(each)} at {formats.lift(lift)}"
            for lift, each in zip(lifts, power, strict=True)
        ]
        chart.dots(lifts, power, colour, size=14, tip=tips)
        chart.label(
            reach,
            0.3,
            f"{SAMPLES[dash]} {name}",
            colour,
            align="right" if reach > 0 else "left",
            dy=18 * place,
        )
    chart.upright(schedule.mde, text=f"MDE {formats.lift(schedule.mde)}")
    chart.show(
        "Power against the true lift.",
        f"It reaches {formats.share(design.power, 0)} by {formats.lift(schedule.mde)}.",
    )


def answer(schedule: Schedule) -> bool:
    design, weeks = schedule.design, formats.plural(schedule.weeks, "week")
    at_mde = design.outcome(schedule.mde, schedule.users)
    gap = schedule.mde * design.baseline
    effect = (
        f"{formats.lift(schedule.mde)} "
        f"({formats.points(gap) if design.sd is None else formats.change(gap)})"
    )
    meaning = (
        f"In {weeks}, this plan finds a true lift of {effect} in {formats.chance(at_mde.power)} "
        "of tests."
    )
    average = schedule.weeks * at_mde.expected_information
    if design.looks > 1:
        meaning += (
            f" With that lift it ends after {average:.1f} weeks on average; with none, it nearly "
            "always runs them all."
        )
    if schedule.mde <= -1:
        meaning += " Only a metric that can go below zero could fall that far."
    smaller_arm = schedule.users * min(design.share_b, 1 - design.share_b) / design.looks
    if smaller_arm * (1 / 3 if design.sd else min(design.baseline, 1 - design.baseline)) < 10:
        meaning += " The first look has so few users or events that these figures are rough."
    return show.answer(
        meaning,
        Headline("MDE", formats.lift(schedule.mde), term="MDE")
        if schedule.solved_for_mde
        else Headline("Whole weeks, at most", str(schedule.weeks)),
        Headline(
            "Users, at most", formats.count(schedule.users), "both arms, in those whole weeks"
        ),
        Headline("Weeks on average", f"{average:.1f}", "if the lift is the MDE"),
    )


def comparison(schedule: Schedule) -> None:
    if schedule.solved_for_mde:
        rows = [
            [name, formats.lift(each.mde(schedule.users, fall=schedule.mde < 0))]
            for name, each in schedule.variants().items()
        ]
        show.table(
            "Each way to run the test",
            ["Test", f"MDE in {formats.plural(schedule.weeks, 'week')}"],
            rows,
        )
        return
    rows = []
    for name, each in schedule.variants().items():
        needed = each.users(schedule.mde)
        weeks = schedule.weeks if each.looks > 1 else math.ceil(needed / schedule.weekly)
        most = weeks * schedule.weekly
        average = most * each.outcome(schedule.mde, most).expected_information
        rows.append([name, *map(formats.count, (needed, weeks, most, average))])
    power = formats.share(schedule.design.power, 0)
    header = [
        "Test",
        f"Users for {power} power",
        "Whole weeks",
        "Users in them",
        "On average, at the MDE",
    ]
    show.table("Each way to run the test", header, rows)


def under_the_hood(schedule: Schedule) -> None:
    plain = replace(schedule.design, rho=0, looks=1).users(schedule.mde)
    cuped = replace(schedule.design, looks=1).users(schedule.mde)
    most = schedule.design.users(schedule.mde)
    lesson.under_the_hood(
        rf"""
        One look needs $n = (z_{{1-\alpha/2}} + z_{{\text{{power}}}})^2 (\sigma_A^2 / w_A +
        \sigma_B^2 / w_B) / \delta^2 = {plain}$
        users, where $w$ is an arm's share and $\delta$ the MDE in the metric's units. CUPED multiplies that by
        $1 - \rho^2 = {1 - schedule.design.rho**2:.4f}$, and the looks by {most / cuped:.4f}, to
        regain the power that they cost.

        It assumes that new users arrive steadily, and that each one's outcome is final when counted.
        """,
        f"""
        design = {literal(schedule.design)}
        print(design.users(mde={schedule.mde:.6g}), design.mde(users={schedule.users}), design.line.pvalue)
        """,
    )
