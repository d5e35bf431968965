"""Simulated tests against a stopping line, beside the exact figures."""

import streamlit as st

import stats
from pages.parts import controls, formats, lesson, rules, show
from pages.parts.show import Headline
from stats.simulation.paths import Walks

from .path_chart import draw_paths

TESTS, DRAWN, MOST_LOOKS = 1000, 50, 100


@st.cache_resource(max_entries=16, show_spinner=False)
def _walks(seed: int) -> Walks:
    return Walks.draw(TESTS, MOST_LOOKS, rng=seed)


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
