"""Simulated tests against a stopping line, beside the exact figures."""

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import stats
from pages.parts import controls, formats, lesson, rules, show
from pages.parts.chart import PERCENT, Axis, Chart
from pages.parts.show import Headline
from pages.parts.theme import INK, MISLEADING, PLAIN

TESTS, DRAWN, MOST_LOOKS, Z_EDGE = 1000, 50, 100, 5.5


@st.cache_resource(max_entries=16, show_spinner=False)
def _walks(seed: int) -> stats.Walks:
    return stats.Walks.draw(TESTS, MOST_LOOKS, rng=seed)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        looks = controls.slider("Looks", "looks", 1, MOST_LOOKS, 14, 1, term="look")
        rule = rules.choose()
        effect = controls.slider("True effect, in MDEs", "effect", 0.0, 2.0, 0.0, 0.25, term="MDE")
        controls.try_this(
            {
                "Peek 100 times": {
                    "looks": 100,
                    "rule": rules.PEEKING,
                    "effect": 0.0,
                    "tests": "Many tests",
                },
                "A real effect": {
                    "looks": 14,
                    "rule": rules.OBF,
                    "effect": 1.0,
                    "tests": "Many tests",
                },
            }
        )
        with controls.more():
            settings, seed = rules.settings(), controls.seed()
    line, drift = settings.line(rule, looks), effect * settings.mde

    with stage:
        with st.container(horizontal=True, vertical_alignment="center"):
            drawn = controls.tabs("Tests drawn", "tests", {"One test": 1, "Many tests": DRAWN})
            controls.fresh_noise()
            st.caption(f"{settings.name(rule)}. Showing {drawn} of {TESTS:,} simulated tests.")
        walks = _walks(seed)
        draw_paths(line, walks.paths(line.information, drift, drawn), rule, real_effect=effect > 0)
        stops = stats.first_stop(walks.paths(line.information, drift, TESTS), line.z)
        if effect:
            _answer_with_effect(rule, line, stops, drift)
        else:
            _answer_without_effect(rule, line, stops, settings)
    lesson.under_the_hood(
        rf"""
        At information $t$, $z = \delta\sqrt t + W(t)/\sqrt t$, where $W$ is a random walk and the
        drift is $\delta = {effect:g} \times {settings.mde:.3f} = {drift:.3f}$. The headline figures are
        integrated, look by look; the simulated rate, with its 95% margin in points, checks them.
        """,
        f"""
        line = {settings.code(rule, looks)}
        print(stats.operating_characteristics(line, drift={drift:.6f}))
        """,
        lambda: rules.table(line),
    )


def draw_paths(
    line: stats.Boundary, paths: NDArray[np.float64], rule: str, *, real_effect: bool
) -> None:
    """Each path up to its stop. A wrong stop is marked as misleading."""
    chart = Chart(Axis("Share of the full test", 0, 1, PERCENT), Axis("z", -Z_EDGE, Z_EDGE), 310)
    stops, alone = stats.first_stop(paths, line.z), len(paths) == 1
    so_far = np.where(np.arange(len(line.z)) <= stops.look[:, None], paths, np.nan)
    x, so_far = np.append(0, line.information), np.insert(so_far, 0, 0, axis=1)
    chart.line(
        x, so_far[~stops.crossed], PLAIN, width=2.5 if alone else 1, opacity=1 if alone else 0.35
    )
    right = stops.won & real_effect
    for chosen, colour, shape, name in (
        (right, INK, "circle", "Win"),
        (
            stops.crossed & ~right,
            MISLEADING,
            "diamond",
            "Wrong way" if real_effect else "False alarm",
        ),
    ):
        chart.line(
            x, so_far[chosen], colour, width=2.5 if alone else 1.2, opacity=1 if alone else 0.55
        )
        at, z = line.information[stops.look[chosen]], stops.z[chosen]
        tips = [
            f"{name} at look {look + 1}: z = {formats.decimal(each)}"
            for look, each in zip(stops.look[chosen], z, strict=True)
        ]
        chart.dots(at, z.clip(-Z_EDGE, Z_EDGE), colour, size=110, shape=shape, tip=tips)
    if alone:
        chart.dots(
            x[1:], np.where(abs(so_far[0, 1:]) < Z_EDGE, so_far[0, 1:], np.nan), PLAIN, size=18
        )
    rules.draw_line(chart, line.information, line.z, rule)
    chart.label(
        1,
        line.z[-1],
        f"{rule}: {'ends at ' if np.ptp(line.z) > 0.005 else ''}±{line.z[-1]:.2f}",
        rules.colour(rule),
        align="right",
        dy=-16,
    )
    outcome = f"{stops.crossed.sum()} of {len(paths)} stopped at the line"
    chart.label(0.01, -Z_EDGE, outcome, dy=-10)
    chart.show("Paths of z against a stopping line.", f"{rule}: {outcome}.")


def _duration(exact: stats.Characteristics) -> Headline:
    share = formats.share(exact.expected_information, 0)
    return Headline("Average duration", share, "of the full test")


def _answer_without_effect(
    rule: str, line: stats.Boundary, stops: stats.Stops, settings: rules.Settings
) -> None:
    exact, alarms = stats.operating_characteristics(line, 0), line.spent[-1]
    simulated = f"simulated: {formats.simulated(stats.Rate.of(stops.crossed))}"
    claim = f"{exact.winning_estimate / settings.mde:.1f} MDEs"
    show.answer(
        _false_alarms(rule, len(line.z), alarms, settings.alpha),
        Headline("False alarms", formats.share(alarms), simulated, "false alarm"),
        _duration(exact),
        Headline("A false win claims", claim, "on average; the truth is 0", "overstatement"),
    )


def _false_alarms(rule: str, looks: int, alarms: float, alpha: float) -> str:
    promised, real = formats.share(alpha, 0), formats.share(alarms)
    if rule == rules.ALWAYS_VALID:
        return (
            f"Nothing changed, and {real} of tests cross. The line is built for endless looks, so "
            f"{formats.plural(looks, 'look')} cannot use up the {promised}."
        )
    if looks == 1:
        return (
            f"With one look, this is the usual test: when nothing changed, {promised} of tests "
            "cross the line."
        )
    if rule == rules.PEEKING:
        return (
            f"Nothing changed, yet {real} of tests cross the line, not the promised {promised}. "
            f"Each of the {looks} looks is another chance for noise to cross."
        )
    return (
        f"Nothing changed, and {real} of tests cross, as promised. The line is stricter at each "
        f"look, so that all {looks} together cost what one did."
    )


def _answer_with_effect(rule: str, line: stats.Boundary, stops: stats.Stops, drift: float) -> None:
    exact = stats.operating_characteristics(line, drift)
    excess = exact.winning_estimate / drift - 1
    meaning = (
        f"B really is better, and {formats.chance(exact.power)} of tests say so. Luck helps a "
        f"test to cross, so the wins report {1 + excess:.2f} times the true effect on average."
    )
    if rule == rules.PEEKING and len(line.z) > 1:
        meaning += f" This power is bought with {formats.share(line.spent[-1])} false alarms."
    simulated = f"simulated: {formats.simulated(stats.Rate.of(stops.won))}"
    show.answer(
        meaning,
        Headline("Power", formats.chance(exact.power), simulated, "power"),
        _duration(exact),
        Headline(
            "Wins overstate by", formats.share(excess, 0), "of the true effect", "overstatement"
        ),
    )


STEP = lesson.Step(
    "The simulator",
    "What happens if you stop as soon as it looks good?",
    "Each path is a simulated test. Its **z** is the gap between B and A, in standard errors. It "
    "stops at the first **look** beyond the line; if nothing changed, that is a **false alarm**.",
    draw,
    [
        "z",
        "standard error",
        "peeking",
        "Pocock boundary",
        "O'Brien–Fleming boundary",
        "always-valid p-value",
    ],
)
