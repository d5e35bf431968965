"""The truth, and the player beside three rules."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

import stats
from data import game
from pages.parts import formats, show
from pages.parts.axis import LIFT, PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import INK, MISLEADING, PLAIN, PLANNED
from stats.simulation.scores import Score, break_even_cost, follow_rule, score_decisions

LONG_RUN = 20_000
PEEKING, ONE_LOOK, PLANNED_LOOKS = "Peeking daily", "One look, on day 14", "O'Brien–Fleming daily"
HEADER = ["False wins", "Missed wins", "Days used", "Lift reported", "True lift", "After costs"]


def rule_scores(games: game.Games) -> dict[str, Score]:
    days = game.PLANNED_DAYS
    lines = {
        PEEKING: stats.boundary(days, "peeking").z,
        ONE_LOOK: np.append(np.full(days - 1, np.inf), stats.boundary(1, "peeking").z),
        PLANNED_LOOKS: stats.boundary(days, "obf").z,
    }
    return {
        name: score_decisions(
            *follow_rule(games.estimates / game.SE, line), games.estimates, games.truth
        )
        for name, line in lines.items()
    }


@cache
def long_run() -> dict[str, Score]:
    return rule_scores(game.deal(0, LONG_RUN))


def draw(tests: game.Games, shipped: NDArray[np.bool_], days: NDArray[np.intp]) -> None:
    mine = score_decisions(shipped, days, tests.estimates, tests.truth)
    show.chart(_truth(tests, shipped[0], days[0]))
    outcome = "You shipped nothing, so you gained nothing."
    if shipped.any():
        outcome = (
            f"You shipped {formats.plural(int(shipped.sum()), 'test')}, which showed "
            f"{formats.lift(mine.claimed[0])} in all. The true lift was "
            f"{formats.lift(mine.gained[0])}, or {formats.lift(mine.net(game.COST)[0])} after "
            "costs."
        )
    show.say(
        f"{outcome} Ten tests are mostly luck, so judge a rule by its long run, below.",
        lead="The truth.",
    )
    for name, scores, digits in (
        ("These ten tests", {"You": mine} | rule_scores(tests), 0),
        (f"Average of {LONG_RUN:,} games", long_run(), 2),
    ):
        show.table(
            name,
            [name, *HEADER],
            [[rule, *_cells(score, digits)] for rule, score in scores.items()],
        )
    peeking, _, planned = long_run().values()
    tie = break_even_cost(peeking, planned)
    show.chart(_gain_by_cost(tie))
    show.say(
        "Peeking uses a lower line, so it ships more: more real wins, and more false ones. If "
        "shipping were free, it would gain the most. The rules tie at a cost of "
        f"{formats.share(tie)}. At this game's cost of {game.COST:.0%}, the planned rules gain "
        "more, and their reports are closer to the truth.",
        lead="In the long run.",
    )
    show.aside(
        f"Each game has {game.WINNERS} real wins and {game.LOSERS} harmful changes. Each rule "
        f"runs a test for up to {game.PLANNED_DAYS} days, with α = 5%."
    )


def _cells(score: Score, digits: int) -> list[str]:
    counts = [
        formats.decimal(each.mean(), digits) for each in (score.false_wins, score.missed_wins)
    ]
    lifts = [
        formats.lift(each.mean()) for each in (score.claimed, score.gained, score.net(game.COST))
    ]
    return [*counts, formats.count(score.days.mean()), *lifts]


def _gain_by_cost(tie: float) -> Chart:
    costs = [0, 1.5 * game.COST]
    x, y = (
        Axis("Cost of each shipped change", 0, costs[1], PERCENT),
        Axis("Gain after costs", 0, 0.055, LIFT),
    )
    chart = Chart("Each rule's average gain, against the cost of shipping.", x, y, 260, margin=70)
    ends = []
    for rule, name, colour, dash in (
        (PEEKING, "Peeking", MISLEADING, "dashed"),
        (PLANNED_LOOKS, "Planned", PLANNED, "solid"),
    ):
        gains = [long_run()[rule].net(cost).mean() for cost in costs]
        chart.line(costs, gains, colour, dash=dash, tip=rule)
        ends.append((gains[1], name, colour))
    chart.name_lines(ends)
    chart.upright(tie, dash="dotted", text="A tie")
    chart.upright(game.COST, text="This game")
    chart.describe(f"They tie at a cost of {formats.share(tie)}.")
    return chart


def _truth(tests: game.Games, shipped: NDArray[np.bool_], days: NDArray[np.intp]) -> Chart:
    numbers, truth = np.arange(1, game.TESTS + 1), tests.truth[0]
    seen = np.where(days > 0, tests.estimates[0, numbers - 1, days - 1], np.nan)
    x = Axis.counting("Test", 0.5, game.TESTS + 0.5, numbers.tolist())
    y = Axis.around("Lift", [-0.055, 0.07, *(1.3 * seen)], LIFT)
    chart = Chart("Each test's true lift, beside the lift that you saw.", x, y, 280)
    chart.across(0, PLAIN, dash="dotted")
    tips = [f"True lift: {formats.lift(each)}" for each in truth]
    chart.boxes((numbers - 0.3, numbers + 0.3), (truth - 0.001, truth + 0.001), INK, tip=tips)
    wrong = shipped != (truth > 0)
    tips = [
        f"You saw {formats.lift(value)} on day {day}" if day else "You never saw this test"
        for value, day in zip(seen, days, strict=True)
    ]
    chart.dots(numbers, np.where(wrong, np.nan, seen), PLAIN, size=130, tip=tips)
    # A win that was never seen is marked on its true lift.
    marked = np.where(wrong, np.where(days > 0, seen, truth), np.nan)
    chart.dots(numbers, marked, MISLEADING, size=170, shape="diamond", tip=tips)
    moves = [
        "ship" if ship else "drop" if day else "unseen"
        for ship, day in zip(shipped, days, strict=True)
    ]
    chart.label(numbers, y.low, moves, align="center", dy=-8, scale=0.75)
    chart.heading("— truth\u2003● you saw\u2003◆ wrong choice")
    chart.describe(f"You made {formats.plural(wrong.sum(), 'wrong choice')}.")
    return chart
