"""Ship or wait: the player's moves."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

import stats
from data import game
from pages.parts import controls, formats, lesson, presenter, show
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.show import Headline
from pages.parts.theme import PLAIN

from . import debrief

MOVE_WIDTH = 120


@dataclass
class Play:
    """`days` has an entry for each test begun, and `shipped` one for each test decided."""

    seed: int
    days: list[int] = field(default_factory=lambda: [1])
    shipped: list[bool] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return len(self.shipped) == game.TESTS

    @property
    def budget(self) -> int:
        return game.BUDGET - sum(self.days)

    @property
    def can_wait(self) -> int:
        return 0 if self.over else min(self.budget, game.MOST_DAYS - self.days[-1])

    def wait(self, days: int) -> None:
        self.days[-1] += min(days, self.can_wait)

    def decide(self, ship: bool) -> None:
        """With the budget gone, the tests that are left are dropped unseen."""
        if self.over:
            return
        self.shipped.append(ship)
        while not self.over and not self.budget:
            self.days.append(0)
            self.shipped.append(False)
        if not self.over:
            self.days.append(1)


def draw() -> None:
    presenter.leave()
    # The moves follow the chart, so that a phone shows both at once.
    stage, side = st.columns([2.9, 1], gap="medium")
    with side:
        moves = st.container(horizontal=True)
        seed = controls.number(
            "Seed: a class can share one", "seed", 1, controls.LAST_SEED, 1, term="seed"
        )
        st.button(
            "New game", on_click=controls.load, args=[{"seed": seed % controls.LAST_SEED + 1}]
        )
    if "_play" not in st.session_state or st.session_state["_play"].seed != seed:
        st.session_state["_play"] = Play(seed)
    play: Play = st.session_state["_play"]
    tests = game.deal(seed)
    if play.over:
        with stage:
            debrief.draw(tests, np.array([play.shipped]), np.array([play.days]))
        return
    with moves:
        st.button(
            "Wait a day", on_click=play.wait, args=[1], disabled=not play.can_wait, width=MOVE_WIDTH
        )
        st.button(
            "Wait a week",
            on_click=play.wait,
            args=[7],
            disabled=not play.can_wait,
            width=MOVE_WIDTH,
        )
        st.button("Ship it", on_click=play.decide, args=[True], width=MOVE_WIDTH)
        st.button("Drop it", on_click=play.decide, args=[False], width=MOVE_WIDTH)
    with stage:
        _watch(
            play,
            stats.Estimate.normal(tests.estimates[0, len(play.shipped)], game.SE)[: play.days[-1]],
        )


def _watch(play: Play, seen: stats.Estimate) -> None:
    days, now = np.arange(1, play.days[-1] + 1), seen[-1]
    x = Axis(
        "Day of this test",
        0.5,
        game.MOST_DAYS + 0.5,
        ticks={day: str(day) for day in (1, 7, 14, 21, 28)},
    )
    chart = Chart(x, Axis("Lift so far, with its 95% interval", -0.15, 0.15, LIFT))
    chart.across(0, dash="solid")
    tips = [f"Day {day}: {formats.estimate(seen[day - 1])}" for day in days.tolist()]
    chart.boxes((days - 0.3, days + 0.3), (seen.low, seen.high), PLAIN, opacity=0.25, tip=tips)
    chart.line(days, seen.value, PLAIN)
    chart.dots(days, seen.value.clip(-0.15, 0.15), PLAIN, tip=tips)
    chart.show("The lift so far, day by day.", tips[-1])
    if not play.budget:
        prompt = "The budget is gone: decide this test, and any others are dropped unseen."
    elif not play.can_wait:
        prompt = f"No test may run past {game.MOST_DAYS} days: ship it or drop it."
    else:
        prompt = (
            "Ship it, drop it, or spend days to learn more. The truth comes after the last test."
        )
    show.headlines(
        prompt,
        Headline(f"Test {len(play.days)} of {game.TESTS}", f"Day {days[-1]}"),
        Headline("Lift so far", formats.lift(now.value), formats.p(now.pvalue), "p-value"),
        Headline(
            "Days left", str(play.budget), f"for this test and {game.TESTS - len(play.days)} more"
        ),
    )


STEP = lesson.Step(
    "Ship or wait",
    "Can you tell a real win from a lucky one?",
    f"Ten simulated tests arrive, one after another. Most change nothing. You have {game.BUDGET} "
    "days for all of them: ship the real wins, and as little else as you can.",
    draw,
    ["lift", "confidence interval", "false alarm"],
)
