"""Simulated tests against any stopping line, beside the exact figures."""

from dataclasses import dataclass

import stats
from pages.parts import formats, paths
from pages.parts.axis import PERCENT, Axis
from pages.parts.cache import shared
from pages.parts.plan_names import line_table
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Choice, Seed, Switch, setting
from stats.simulation.paths import Walks, stops_under

from . import rules

CHECKED, DRAWN = 1000, 30
EDGE = 5.5


@dataclass(frozen=True)
class Settings(rules.Lines):
    looks: int = setting(14, rules.LOOKS)
    rule: str = setting(rules.PEEKING, rules.RULE)
    effect: float = setting(0.0, rules.true_lift("effect", 0.0))
    tests: int = setting(
        1,
        Choice(
            "Draw", "tests", {"One test": 1, "Many tests": DRAWN}, {"Many tests": f"{DRAWN} tests"}
        ),
    )
    futility: bool = setting(
        False,
        Switch("Give up under a 20% chance of winning", "futility", term="futility", folded=True),
    )
    seed: int = setting(1, Seed())


@shared(most=16)
def _walks(seed: int) -> Walks:
    return Walks.draw(CHECKED, int(rules.LOOKS.high), rng=seed)


def scene(settings: Settings) -> Scene:
    rule, line = settings.rule, settings.line(settings.rule, settings.looks)
    if settings.futility and settings.looks > 1:
        line = stats.with_futility(line, settings.mde_drift)
    drift = settings.effect * settings.mde_drift
    z = _walks(settings.seed).paths(line.information, drift, settings.tests)
    chart = paths.z_chart(Axis("Share of the full test", 0, 1, PERCENT), EDGE)
    paths.draw_paths(chart, line.information, z, stops_under(line, z), real_effect=drift > 0)
    if line.futility is not None:
        paths.draw_futility(chart, line)
    paths.draw_line(chart, line.information, line.z, rules.colour(rule), dash=rules.DASHES[rule])
    chart.heading(settings.name(rule), rules.colour(rule))
    chart.label(
        1,
        min(line.z[-1], EDGE - 1),
        f"±{line.z[-1]:.2f}",
        rules.colour(rule),
        align="right",
        dy=-14,
    )
    chart.label(
        1, -EDGE, "● a win\u2003◆ wrong way" if drift else "◆ a false alarm", align="right", dy=-10
    )

    exact = stats.operating_characteristics(line, drift)
    duration = Headline(
        "Average duration", formats.share(exact.expected_information, 0), "of the full test"
    )
    claim = formats.lift(rules.MDE * exact.winning_estimate / settings.mde_drift)
    if drift:
        headlines = [
            Headline("Power", formats.chance(exact.power), term="power"),
            duration,
            Headline(
                "A win reports, on average",
                claim,
                f"the truth is {formats.lift(rules.MDE * settings.effect)}",
                "winner's curse",
            ),
        ]
        meaning = _with_effect(settings, line, exact)
    else:
        headlines = [
            Headline(
                "False alarms",
                formats.share(exact.power + exact.crossed_lower),
                "in the long run",
                "false alarm",
            ),
            duration,
            Headline(
                "A false win reports, on average", claim, "the true lift is 0", "winner's curse"
            ),
        ]
        meaning = _without_effect(settings, line.spent[-1])
        if line.futility is not None:
            meaning = (
                f"There is no real effect, and {formats.share(exact.gave_up.sum(), 0)} of tests "
                "give up early. That saves time, and can only lower the false alarms."
            )
    return Scene([chart], meaning, headlines, lambda: _hood(settings, line, drift))


def _without_effect(settings: Settings, alarms: float) -> str:
    promised, looks = formats.share(settings.alpha, 0), settings.looks
    found = f"There is no real effect, and {formats.share(alarms)} of tests cross the line"
    if settings.rule == rules.ALWAYS_VALID:
        return (
            f"{found}. It is made for looks that never end, so it does not use all of the "
            f"{promised}."
        )
    if looks == 1:
        return f"{found}, as promised. With one look, this is the usual test."
    if settings.rule == rules.PEEKING:
        return (
            f"{found}, and not the promised {promised}. Each of the {looks} looks gives chance "
            "another try."
        )
    return (
        f"{found}, as promised. The line is high enough that all {looks} looks together spend "
        "only the budget."
    )


def _with_effect(settings: Settings, line: stats.Boundary, exact: stats.Characteristics) -> str:
    meaning = (
        f"B really is better, and {formats.chance(exact.power)} of tests find it. Luck helps a "
        f"test to cross, so the wins report {1 + exact.overstatement:.2f} times the true lift on "
        "average."
    )
    if settings.rule == rules.PEEKING and settings.looks > 1:
        meaning += (
            f" With no real effect, this rule raises {formats.share(line.spent[-1])} false alarms."
        )
    return meaning


def _hood(settings: Settings, line: stats.Boundary, drift: float) -> Hood:
    stops = stops_under(line, _walks(settings.seed).paths(line.information, drift, CHECKED))
    check = formats.simulated(stats.Rate.of(stops.won if drift else stops.crossed))
    code = settings.code(settings.rule, settings.looks)
    if line.futility is not None:
        code = f"stats.with_futility({code}, drift={settings.mde_drift:.6f})"
    return Hood(
        rf"""
        At information $t$, $z = \delta\sqrt t + W(t)/\sqrt t$, where $W$ is a random walk and the
        drift is $\delta = {drift:.3f}$. The test is sized so that one look has 80% power for a lift
        of 2%.

        The large figures are calculated, look by look. As a check, {CHECKED:,} simulated tests give
        {check} for the {"power" if drift else "false alarms"}.
        """,
        f"""
        line = {code}
        print(result := stats.operating_characteristics(line, drift={drift:.6f}))
        print(f"{{result.expected_information:.0%}}")
        """,
        tables=[line_table(line)],
    )


STEP = Step(
    "sequential",
    "The simulator",
    "What does each rule do, with any looks and any lift?",
    """
    Each path is a simulated test. It stops at the first [[look]] where its [[z]] is beyond the
    [[line]].
    """,
    Settings(),
    scene,
    title="Simulator",
    live="looks",
    opening=lambda: {"tests": DRAWN},
    presets={
        "Peek 100 times": {"looks": 100, "rule": rules.PEEKING, "effect": 0.0, "tests": DRAWN},
        "A real effect": {"looks": 14, "rule": rules.OBF, "effect": 1.0, "tests": DRAWN},
    },
    playground=True,
)
