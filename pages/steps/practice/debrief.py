"""The truth, and the player beside three rules."""

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from data import game
from pages.parts import formats, lesson, rules, show
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.theme import INK, MISLEADING, PLAIN
from stats.simulation.scores import Score, follow_rule, score_decisions

LONG_RUN = 4000
HEADER = ["False wins", "Missed wins", "Days used", "Lift claimed", "Lift gained"]


def rule_scores(games: game.Games) -> dict[str, Score]:
    lines = rules.Settings()
    at_the_end = np.append(np.full(game.PLANNED_DAYS - 1, np.inf), lines.line(rules.PEEKING, 1).z)
    plans = {
        "Peeking daily": lines.line(rules.PEEKING, game.PLANNED_DAYS).z,
        "One look (fixed horizon)": at_the_end,
        "O'Brien–Fleming daily": lines.line(rules.OBF, game.PLANNED_DAYS).z,
    }
    return {
        name: score_decisions(
            *follow_rule(games.estimates / game.SE, line), games.estimates, games.truth
        )
        for name, line in plans.items()
    }


@lesson.shared
def long_run() -> dict[str, Score]:
    return rule_scores(game.deal(0, LONG_RUN))


def draw(tests: game.Games, shipped: NDArray[np.bool_], days: NDArray[np.intp]) -> None:
    mine = score_decisions(shipped, days, tests.estimates, tests.truth)
    _truth(tests, shipped[0], days[0])
    outcome = (
        f"You shipped {formats.plural(shipped.sum(), 'test')}, claiming "
        f"{formats.lift(mine.claimed[0])} in all, and really gained "
        f"{formats.lift(mine.gained[0])}."
        if shipped.any()
        else "You shipped nothing, so you claimed nothing and gained nothing."
    )
    show.say(
        f"{outcome} Ten tests are mostly luck, so judge a rule by its long run, below.",
        lead="The truth.",
    )
    show.table(
        "These ten tests",
        ["These ten tests", *HEADER],
        [[name, *_cells(score, 0)] for name, score in ({"You": mine} | rule_scores(tests)).items()],
    )
    show.table(
        "The long run",
        [f"Average of {LONG_RUN:,} games", *HEADER],
        [[name, *_cells(score, 2)] for name, score in long_run().items()],
    )
    show.say(_trade(long_run()), lead="In the long run.")
    st.caption(
        f"Each game has {game.WINNERS} real wins and {game.LOSERS} harmful change. Each rule runs "
        f"a test for up to {game.PLANNED_DAYS} days, at α = 5%. The long-run counts are good to "
        "about ± 0.03, and the lifts to about ± 0.2 points."
    )


def _trade(scores: dict[str, Score]) -> str:
    peeking, fixed, planned = scores.values()
    return (
        "Peeking is a looser bar, so it misses fewer wins. The price is "
        f"{peeking.false_wins.mean() / fixed.false_wins.mean():.1f} times the false wins, and "
        f"claims of {peeking.claimed.mean() / peeking.gained.mean():.1f} times what it gains. "
        "This game charges nothing for shipping a useless change; real life does. The planned "
        f"looks save {fixed.days.mean() - planned.days.mean():.0f} days, and keep their promise."
    )


def _cells(score: Score, digits: int) -> list[str]:
    counts = [
        formats.decimal(each.mean(), digits) for each in (score.false_wins, score.missed_wins)
    ]
    return [
        *counts,
        formats.count(score.days.mean()),
        formats.lift(score.claimed.mean()),
        formats.lift(score.gained.mean()),
    ]


def _truth(tests: game.Games, shipped: NDArray[np.bool_], days: NDArray[np.intp]) -> None:
    numbers, truth = np.arange(1, game.TESTS + 1), tests.truth[0]
    seen = np.where(days > 0, tests.estimates[0, numbers - 1, days - 1], np.nan)
    x = Axis(
        "Test",
        0.5,
        game.TESTS + 0.5,
        ticks={n: [str(n), "ship" * bool(shipped[n - 1])] for n in numbers.tolist()},
    )
    chart = Chart(x, Axis.around("Lift", [-0.04, 0.07, *seen], LIFT), 250)
    chart.across(0, PLAIN, dash="dotted")
    chart.boxes(
        (numbers - 0.3, numbers + 0.3),
        (truth - 0.001, truth + 0.001),
        INK,
        tip=[f"True lift: {formats.lift(each)}" for each in truth],
    )
    wrong = shipped != (truth > 0)
    for chosen, colour, shape in ((wrong, MISLEADING, "diamond"), (~wrong, PLAIN, "circle")):
        chosen = chosen & (days > 0)
        tips = [
            f"You saw {formats.lift(value)} on day {day}"
            for value, day in zip(seen[chosen], days[chosen], strict=True)
        ]
        chart.dots(numbers[chosen], seen[chosen], colour, size=130, shape=shape, tip=tips)
    chart.label(0.5, chart.y.high, "Bar: truth", dy=-9)
    chart.label(5, chart.y.high, "Dot: you saw", PLAIN, align="center", dy=-9)
    chart.label(10.5, chart.y.high, "◆ Wrong call", MISLEADING, align="right", dy=-9)
    chart.show(
        "Each test's true lift beside the lift that you saw.",
        f"You made {wrong.sum()} wrong calls.",
    )
