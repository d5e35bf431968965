"""Every student peeks at an A/A test of their own."""

import secrets

import numpy as np
import streamlit as st

import stats
from pages.parts import controls, formats, lesson, rules, show
from pages.parts.show import Headline
from stats.simulation.paths import simulate_paths

from .path_chart import draw_paths

DAYS = 14


def draw() -> None:
    # This seed stays out of the link, or a shared link would give the whole room one test.
    seed = st.session_state.setdefault("_own_seed", secrets.randbits(32))
    day = st.session_state.get("_own_day", 1)
    line = rules.Settings().line(rules.PEEKING, DAYS)
    path = simulate_paths(line.information, 0, 1, rng=seed)
    path[:, day:] = np.nan
    stop = stats.first_stop(path[0], line.z)
    over = bool(stop.crossed) or day == DAYS
    side, stage = lesson.columns()
    with side:
        st.button(
            "Peek at the next day",
            type="primary",
            disabled=over,
            on_click=controls.load,
            args=[{"_own_day": day + 1}],
        )
        st.button(
            "Peek at every day left",
            disabled=over,
            on_click=controls.load,
            args=[{"_own_day": DAYS}],
        )
        if stop.crossed:
            show.say(f"Your test crossed on day {stop.look + 1}.", "caution", "Raise your hand.")
        else:
            show.say(
                "Your test never crossed. Keep your hand down."
                if over
                else f"Day {day} of {DAYS}: no crossing yet."
            )
    with stage:
        draw_paths(line, path, rules.PEEKING, real_effect=False)
        show.answer(
            "Nobody's test had an effect, so every raised hand is a false alarm. Expect about "
            f"{30 * line.spent[-1]:.0f} hands in a room of 30; luck moves that by a few.",
            Headline(
                "Tests that cross",
                formats.share(line.spent[-1]),
                "against the promised 5%",
                "false alarm",
            ),
        )


STEP = lesson.Step(
    "Your own test",
    "Will your test find a winner?",
    "Each visitor gets a different A/A test.",
    draw,
    ["A/A test"],
)
