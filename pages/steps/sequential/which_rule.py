"""The rules side by side."""

from dataclasses import dataclass, replace

import numpy as np

import stats
from pages.parts import formats
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import FAINT, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import setting

from . import rules

ONE_LOOK = "One look"
BAR = 0.55  # The share of its panel that a full bar takes. Its figure follows it.
PANELS = [
    ("False alarms", "low is good"),
    ("Power", "high is good"),
    ("Duration", "low is good"),
    ("Overstates by", "low is good"),
]
LOOKS = replace(rules.LOOKS, link="planned", low=2, live_stops=rules.LOOKS.live_stops[1:])


@dataclass(frozen=True)
class Settings(rules.Lines):
    looks: int = setting(4, LOOKS)
    effect: float = setting(1.0, rules.true_lift("real_effect", 0.25))


def scores(settings: Settings) -> dict[str, tuple[float, ...]]:
    """Each rule's figure in each panel."""
    drift = settings.effect * settings.mde_drift
    lines = {ONE_LOOK: settings.line(rules.PEEKING, 1)}
    lines |= {rule: settings.line(rule, settings.looks) for rule in rules.RULES}
    found = {rule: stats.operating_characteristics(line, drift) for rule, line in lines.items()}
    return {
        rule: (lines[rule].spent[-1], each.power, each.expected_information, each.overstatement)
        for rule, each in found.items()
    }


def scene(settings: Settings) -> Scene:
    figures = scores(settings)
    alt = "Bars of each rule's false alarms, power, duration and overstatement."
    chart = Chart(alt, Axis(None, 0, len(PANELS)), Axis(None, 0.55 - len(figures), 0.85))
    left = np.arange(len(PANELS))
    chart.label(left, 0.85, [name for name, _ in PANELS], dy=-8, scale=0.95)
    chart.label(left, 0.85, [hint for _, hint in PANELS], PLAIN, dy=8, scale=0.85)
    for place, (rule, values) in enumerate(figures.items()):
        colour = PLAIN if rule == ONE_LOOK else rules.colour(rule)
        # False alarms and overstatement fill their panels at 40% and 200%.
        lengths = BAR * np.minimum(np.divide(values, [0.4, 1, 1, 2]), 1)
        texts = [_percent(value).replace("under ", "<").replace("over ", ">") for value in values]
        rows = (-place - 0.35, 0.05 - place)
        chart.label(0, 0.05 - place, rule, colour, dy=-10)
        chart.boxes((left, left + BAR), rows, FAINT, opacity=0.5)
        chart.boxes((left, left + lengths), rows, colour, opacity=0.75, tip=texts)
        chart.label(left + BAR, -place - 0.15, texts, dx=4)
    chart.describe(
        "; ".join(f"{rule}: {', '.join(map(_percent, each))}" for rule, each in figures.items())
    )
    obf, peeking = figures[rules.OBF], figures[rules.PEEKING]
    return Scene(
        [chart],
        f"Peeking looks strong, but it raises {_percent(peeking[0])} false alarms, so it is out. "
        f"O'Brien–Fleming has {_percent(obf[1])} power, against {_percent(figures[ONE_LOOK][1])} "
        f"for one look, and on average it uses {_percent(obf[2])} of the planned time.",
        [
            Headline("For the main decision", "O'Brien–Fleming", "we advise one look a week"),
            Headline("For guardrails", "Always-valid", "watch for harm at any moment", "guardrail"),
        ],
        lambda: Hood(
            f"""
            Every figure is calculated, and not simulated. The duration is the average share of the
            full test. Overstatement compares the winning tests' average lift with the true lift.
            Even one look overstates, because the unlucky tests do not win.

            On screen: {settings.name(rules.POCOCK)}; {settings.name(rules.OBF)}.
            """,
            f"""
            line = {settings.code(rules.OBF, settings.looks)}
            print(result := stats.operating_characteristics(line, drift={settings.effect * settings.mde_drift:.6f}))
            print(f"{{min(result.expected_information, 0.99):.0%}}")
            """,
        ),
    )


def _percent(value: float) -> str:
    return (
        "over 99%"
        if 0.99 < value < 1 - 1e-12
        else "under 1%"
        if value < 0.01
        else formats.share(value, 0)
    )


STEP = Step(
    "sequential",
    "Which rule?",
    "Which rule for which job?",
    """
    The first column shows the [[false alarms|false alarm]] when there is no real effect. A rule
    that goes over 5% has broken its promise.

    In the other columns, B really is better. A good rule finds that often ([[power]]) and soon.

    The last column averages only the tests that **won**. Lucky tests win more often, so even one
    look reports +2.25% for a true +2%. It [[overstates|winner's curse]] by 12%.

    Always-valid is the weakest, but only it allows looks that you did not plan. That suits
    [[guardrails|guardrail]]: metrics that must not get worse, such as payment errors.
    """,
    Settings(),
    scene,
    live="looks",
)
