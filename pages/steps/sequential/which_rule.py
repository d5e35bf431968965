"""The rules side by side."""

import streamlit as st

import stats
from pages.parts import controls, formats, lesson, plots, rules, show
from pages.parts.axis import PERCENT, Axis
from pages.parts.theme import PLAIN

ONE_LOOK = "One look"


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        looks = controls.slider("Looks", "planned", 2, 100, 4, 1, term="look")
        effect = controls.slider(
            "True effect, in MDEs", "real_effect", 0.25, 2.0, 1.0, 0.25, term="MDE"
        )
        controls.try_this(
            {
                "Daily for two weeks": {"planned": 14, "real_effect": 1.0},
                "A small effect": {"real_effect": 0.5},
            }
        )
        with controls.more():
            settings = rules.settings()
    drift = effect * settings.mde
    lines = {ONE_LOOK: settings.line(rules.PEEKING, 1)} | {
        rule: settings.line(rule, looks) for rule in rules.RULES
    }
    scores = {rule: stats.operating_characteristics(line, drift) for rule, line in lines.items()}
    excess = {rule: score.winning_estimate / drift - 1 for rule, score in scores.items()}
    panels = [
        (Axis("Power", 0, 1, PERCENT), {rule: score.power for rule, score in scores.items()}),
        (
            Axis("Average duration", 0, 1, PERCENT),
            {rule: score.expected_information for rule, score in scores.items()},
        ),
        (Axis("Wins overstate by", 0, max(1, *excess.values()), PERCENT), excess),
    ]

    with stage:
        for column, (axis, values) in zip(st.columns(3), panels, strict=True):
            with column:
                rows = [
                    (rule, value, PLAIN if rule == ONE_LOOK else rules.colour(rule))
                    for rule, value in values.items()
                ]
                plots.bars(
                    rows,
                    axis,
                    formats.chance if axis.title == "Power" else formats.share,
                    height=300,
                )
        obf = scores[rules.OBF]
        show.answer(
            f"With {looks} looks, O'Brien–Fleming has {formats.chance(obf.power)} power, against "
            f"{formats.chance(scores[ONE_LOOK].power)} for one look, and lasts "
            f"{formats.share(obf.expected_information, 0)} of the full test on average. Pocock "
            f"has {formats.chance(scores[rules.POCOCK].power)}, and lasts "
            f"{formats.share(scores[rules.POCOCK].expected_information, 0)}. Peeking is no "
            f"bargain: it raises {formats.share(lines[rules.PEEKING].spent[-1])} false alarms, "
            f"where the others keep to {formats.share(settings.alpha, 0)}.",
            show.Headline(
                "For the decision",
                "A few planned looks",
                "O'Brien–Fleming, in whole weeks",
                "O'Brien–Fleming boundary",
            ),
            show.Headline(
                "For guardrails", "Always-valid", "watch for harm at any moment", "guardrail"
            ),
            show.Headline("After an early stop", "A holdout", "measure the size afresh", "holdout"),
        )
    lesson.under_the_hood(
        f"""
        Every figure is integrated, for a drift of {drift:.3f}. Overstatement is the winners' average
        estimate over the true effect, less one: for O'Brien–Fleming, {obf.winning_estimate:.3f} / {drift:.3f} − 1.
        Even one look overstates, because the tests that fall short are left out.
        On screen: {settings.name(rules.POCOCK)}; {settings.name(rules.OBF)}.
        """,
        f"""
        line = {settings.code(rules.OBF, looks)}
        print(stats.operating_characteristics(line, drift={drift:.6f}))
        """,
    )


STEP = lesson.Step(
    "Which rule?",
    "Which rule for which job?",
    "B really is better here. A good rule finds that often (**power**), soon, and without "
    "exaggerating. The **MDE** is the effect that one look at the end finds 80% of the time.",
    draw,
    ["power", "MDE", "overstatement"],
)
