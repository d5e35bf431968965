"""How each rule spends alpha."""

import numpy as np

from pages.parts import controls, formats, lesson, rules, show
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.show import Headline
from pages.parts.theme import INK


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        looks = controls.slider("Looks", "looks", 1, 100, 14, 1, term="look")
        chosen = rules.choose("spender", rules.OBF)
        controls.try_this(
            {
                "Four weekly looks": {"looks": 4, "spender": rules.OBF},
                "Overspend": {"spender": rules.PEEKING},
            }
        )
        with controls.more():
            settings = rules.settings()
    lines = {rule: settings.line(rule, looks) for rule in rules.RULES}
    line, alpha = lines[chosen], settings.alpha

    with stage:
        top = max(line.spent[-1], alpha) * 1.25
        chart = Chart(
            Axis("Share of the full test", 0, 1, PERCENT),
            Axis("False alarms so far", 0, top, PERCENT),
        )
        x, before = line.information, np.append(0, line.spent[:-1])
        tips = [
            f"Look {look} spends {formats.share(cost, 3)}"
            for look, cost in enumerate(line.spent - before, 1)
        ]
        chart.boxes(
            (x - 0.8 / looks, x), (before, line.spent), rules.colour(chosen), opacity=0.4, tip=tips
        )
        chart.across(alpha, INK, tip="The budget")
        chart.label(0.3, alpha, f"Budget: {formats.share(alpha, 0)}", dy=-10)
        for rule, each in lines.items():
            rules.draw_line(
                chart,
                np.append(0, x),
                np.append(0, each.spent),
                rule,
                width=3.5 if rule == chosen else 1.5,
                both=False,
            )
        chart.name_lines(
            [
                (
                    each.spent[-1],
                    rules.keyed(rule) + (" ↑" if each.spent[-1] > top else ""),
                    rules.colour(rule),
                )
                for rule, each in lines.items()
            ]
        )
        chart.show(
            "False alarms so far, by look.",
            "By the end: "
            + "; ".join(f"{rule} {formats.share(each.spent[-1])}" for rule, each in lines.items()),
        )
        half = max(looks // 2, 1)
        show.answer(
            _meaning(chosen, looks, line.spent[-1] / alpha, line.z[-1], lines[rules.PEEKING].z[0]),
            Headline(
                f"Spent by look {half}",
                formats.share(line.spent[half - 1], 2),
                settings.name(chosen),
                "alpha spending",
            ),
            Headline(
                "Spent in all",
                formats.share(line.spent[-1], 2),
                f"budget: {formats.share(alpha, 0)}",
                "alpha (α)",
            ),
            Headline(
                "The last line", f"z = {line.z[-1]:.2f}", formats.p_line(line.pvalue[-1]), "z"
            ),
        )
    lesson.under_the_hood(
        rf"""
        A look's spend is the chance of crossing there *for the first time*. It is not that look's
        line for p. Three lines go by O'Brien and Fleming's name, with $t$ the information fraction:

        - The classic shape, $z = c/\sqrt t$. It needs every look planned in advance.
        - Spending over both sides: $2 - 2\Phi(z_{{1-\alpha/2}}/\sqrt t)$ by time $t$, with $\alpha = {alpha}$.
        - The same function with $\alpha/2$ on each side, as in gsDesign and rpact.

        Pocock-type spending is $\alpha \ln(1 + (e - 1)t)$. Spending lets the looks fall anywhere.
        """,
        f"""
        line = {settings.code(chosen, looks)}
        print(line.z, line.pvalue, line.spent)
        """,
        lambda: rules.table(line),
    )


def _meaning(rule: str, looks: int, used: float, last: float, one_look: float) -> str:
    if rule == rules.ALWAYS_VALID:
        share = formats.share(used, 0) if used >= 0.01 else "under 1%"
        return (
            f"The always-valid line uses {share} of the budget. It keeps "
            "the rest for looks that could go on for ever, and pays in power."
        )
    if looks == 1:
        return "One look spends the whole budget at once, so this is the usual test."
    if rule == rules.PEEKING:
        return (
            "Peeking spends the whole budget on its first look, and carries on. By the end it "
            f"has spent it {used:.1f} times over."
        )
    if rule == rules.POCOCK:
        return (
            "Pocock spends most at the first looks. It can stop early, but its last line is "
            f"{last:.2f}, against {one_look:.2f} for one look."
        )
    return (
        "O'Brien–Fleming spends little early, and saves the budget for the end. So its last "
        f"line, {last:.2f}, stays near the {one_look:.2f} of one look."
    )


STEP = lesson.Step(
    "A budget",
    "How does each rule spend its false alarms?",
    "The false alarms that you allow, **α**, are a budget for the whole test. Every look spends "
    "some. Each block is what one look costs under the chosen rule.",
    draw,
    ["alpha (α)", "alpha spending", "information fraction"],
)
