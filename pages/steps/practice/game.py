"""Ship or wait: the player's moves."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

import stats
from data import game
from pages.parts import formats, show, widgets
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import PLAIN
from pages.parts.scene import Headline, Scene, Screen
from pages.parts.settings import Seed, setting
from pages.parts.visit import Place

from . import debrief
from .moves import Moves, Play

SEED = Seed("Game number: a class can share one", folded=False)
# On this seed each rule does about as well as it does in the long run.
TYPICAL_GAME = 37
MOVE_WIDTH = 120


@dataclass(frozen=True)
class Settings:
    seed: int = setting(1, SEED)
    play: Play = setting(Play(), Moves("Moves", "moves"))


def draw(place: Place[Settings]) -> None:
    seed, play = place.settings.seed, place.settings.play
    tests = game.deal(seed)
    # The moves follow the chart, so that a phone shows both at once.
    stage, side = st.columns([2.9, 1], gap="medium")
    with stage:
        if play.over:
            debrief.draw(tests, np.array([play.shipped]), np.array([play.days]))
        else:
            show.still(_watch(play, tests))
    with side:
        if not play.over:
            _moves(place)
        if play.shipped:
            show.say(_just_decided(play, tests), "aside")
        widgets.draw(place, ["seed"], also={"play": Play()})
        following = {"seed": seed % SEED.high + 1, "play": Play()}
        st.button("New game", on_click=place.load, args=[following], key="once new game")


def _moves(place: Place[Settings]) -> None:
    def wait(days: int) -> None:
        place.change(play=place.settings.play.wait(days))

    def decide(ship: bool, test: int) -> None:
        if len(place.settings.play.shipped) == test:  # A late second click decides nothing.
            place.change(play=place.settings.play.decide(ship))

    play = place.settings.play
    with st.container(horizontal=True):
        for label, days in (("Wait a day", 1), ("Wait a week", 7)):
            st.button(
                label, on_click=wait, args=[days], disabled=not play.can_wait, width=MOVE_WIDTH
            )
        for label, ship in (("Ship it", True), ("Drop it", False)):
            test = len(play.shipped)
            st.button(
                label, f"once {label} {test}", on_click=decide, args=[ship, test], width=MOVE_WIDTH
            )


def _just_decided(play: Play, tests: game.Games) -> str:
    test = max(number for number, days in enumerate(play.days[: len(play.shipped)]) if days)
    day = play.days[test]
    return (
        f"You {'shipped' if play.shipped[test] else 'dropped'} test {test + 1} on day {day}, when "
        f"its lift was {formats.lift(tests.estimates[0, test, day - 1])}."
    )


def _watch(play: Play, tests: game.Games) -> Scene:
    seen = stats.Estimate.normal(tests.estimates[0, len(play.shipped)], game.SE)[: play.days[-1]]
    days, now = np.arange(1, play.days[-1] + 1), seen[-1]
    chart = Chart(
        "The lift so far, day by day.",
        Axis.counting("Day of this test", 0.5, game.MOST_DAYS + 0.5, (1, 7, 14, 21, 28)),
        Axis("Lift so far, with its 95% interval", -0.15, 0.15, LIFT),
        320,
    )
    chart.across(0, dash="solid")
    tips = [f"Day {day}: {formats.estimate(seen[day - 1])}" for day in days.tolist()]
    chart.boxes((days - 0.3, days + 0.3), (seen.low, seen.high), PLAIN, opacity=0.25, tip=tips)
    chart.line(days, seen.value, PLAIN)
    chart.dots(days, seen.value.clip(-0.15, 0.15), PLAIN, tip=tips)
    chart.describe(tips[-1])
    if not play.budget:
        prompt = "You have no days left. Decide this test, and any others are dropped unseen."
    elif not play.can_wait:
        prompt = f"No test may run for more than {game.MOST_DAYS} days. Ship it or drop it."
    else:
        prompt = (
            "Ship it, drop it, or spend days to learn more. You see the truth after the last test."
        )
    left = game.TESTS - len(play.days)
    return Scene(
        [chart],
        prompt,
        [
            Headline(f"Test {len(play.days)} of {game.TESTS}", f"Day {days[-1]}"),
            Headline("Lift so far", formats.lift(now.value), formats.p(now.pvalue), "lift"),
            Headline("Days left", str(play.budget), f"for this test and {left} more"),
        ],
    )


SCREEN = Screen(
    "practice",
    "Ship or wait",
    "Can you tell a real win from a lucky one?",
    f"""
    Ten simulated tests arrive, one after another, and you have {game.BUDGET} days for all of them.
    Most have no real effect. Each change that you [[ship]] **costs a {game.COST:.0%} [[lift]]** to
    build and keep. Gain as much as you can.
    """,
    Settings(),
    opening=lambda: {"seed": TYPICAL_GAME},
)
