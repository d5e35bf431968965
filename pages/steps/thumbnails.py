"""Small pictures of the course's steps, for the cards of Home and Recap."""

import numpy as np

import stats
from data import checkout
from pages.parts import formats, paths, plots
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, INK, MISLEADING, PLAIN, PLANNED
from pages.parts.plots import Row
from stats.bayesian.stopping import chance_rule

from . import checkout_results
from .checkout_results import DAYS
from .sequential import hundred_tests

HEIGHT = 124


def _lifts(
    rows: list[Row], low: float, high: float, height: int, truth: float | None = None
) -> Chart:
    return plots.intervals(rows, Axis(None, low, high), height=height, values=False, truth=truth)


def _lift(metric: str, adjusted: bool) -> stats.Estimate:
    return checkout_results.result(metric, adjusted).require_lift()


def shorter_interval(height: int) -> Chart:
    rows = [
        Row("Plain", _lift("orders", False), PLAIN),
        Row("With CUPED", _lift("orders", True), ADJUSTED),
    ]
    return _lifts(rows, 0.02, 0.07, height)


def planned_line(height: int) -> Chart:
    line, z = stats.boundary(14, "obf_spending_total"), hundred_tests.paths()[:25]
    chart = Chart(
        "Tests with no real effect stay between two planned lines.",
        Axis(None, 0, 14),
        Axis(None, -5, 5),
        height,
    )
    paths.draw_paths(chart, hundred_tests.DAYS, z, stats.first_stop(z, line.z))
    paths.draw_line(chart, DAYS, line.z, PLANNED)
    chart.label(14, 4, "A planned line", PLANNED, align="right")
    return chart


def posterior(height: int) -> Chart:
    lift = _lift("converted", False)
    belief = stats.normal_posterior(lift.value, lift.se)
    return plots.belief(
        belief,
        Axis(None, -0.01, 0.04),
        "A bell curve of the true lift, nearly all above zero.",
        height,
    )[0]


def late_covariate() -> Chart:
    users = checkout.checkout_v2()
    late = stats.compare(users.orders, checkout_results.treated(), users.visits).require_lift()
    rows = [
        Row("Visits before", _lift("orders", True), ADJUSTED),
        Row("Visits during", late, MISLEADING),
    ]
    return _lifts(rows, -0.01, 0.065, HEIGHT, checkout.true_lift("orders"))


def larger_p() -> Chart:
    named = (
        ("Plain", _lift("converted", False), PLAIN),
        ("CUPED", _lift("converted", True), ADJUSTED),
    )
    rows = [Row(f"{name}: {formats.p(lift.pvalue)}", lift, colour) for name, lift, colour in named]
    return _lifts(rows, -0.002, 0.03, HEIGHT)


def _rates(rows: list[tuple[str, float, str]], high: float, alt: str) -> Chart:
    chart = plots.bars(
        rows, Axis(None, 0, high), lambda rate: formats.share(rate, 0), height=HEIGHT
    )
    chart.alt = alt
    return chart


def two_tries(keeping_the_smaller: float) -> Chart:
    rows = [
        ("False alarms, one analysis", 0.05, PLAIN),
        ("The better of two", keeping_the_smaller, MISLEADING),
    ]
    return _rates(rows, 0.1, "False alarms with one analysis, and with the better of two.")


def winners_curse() -> Chart:
    lift = checkout_results.replay("converted", False).require_lift().value
    chart = Chart(
        "The lift by day: high on day 3, and lower at the end.",
        Axis(None, 0.5, 14.5),
        Axis(None, 0, 0.058),
        HEIGHT,
    )
    chart.line(DAYS, lift, PLAIN, width=3)
    chart.dots([3, 14], lift[[2, 13]], INK, size=90)
    chart.label(3, lift[2], f"Stop on day 3: {formats.lift(lift[2])}", MISLEADING, dx=12)
    chart.label(14, lift[13], f"Day 14: {formats.lift(lift[13])}", align="right", dy=16)
    return chart


def part_week(stop: int) -> Chart:
    weekday = np.arange(7)
    times = np.bincount(np.arange(stop) % 7)
    chart = Chart(
        "How many times each weekday is counted.",
        Axis(None, -0.6, 6.6),
        Axis(None, -0.6, 2),
        HEIGHT,
    )
    for chosen, colour in ((times > 1, MISLEADING), (times == 1, PLAIN)):
        chart.boxes((weekday - 0.4, weekday + 0.4), (0, np.where(chosen, times, np.nan)), colour)
    chart.label(
        weekday,
        -0.35,
        [checkout_results.weekday(day + 1)[:3] for day in range(7)],
        align="center",
        scale=0.9,
    )
    chart.heading(f"Weekdays counted by day {stop}")
    return chart


def bayesian_peeking() -> Chart:
    once, daily = (chance_rule(looks, 0.95).spent[-1] for looks in (1, 14))
    rows = [("False wins, 1 look", once, PLAIN), ("14 looks", daily, MISLEADING)]
    return _rates(rows, 0.22, "False wins with one look, and with 14.")
