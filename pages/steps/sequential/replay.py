"""Replay checkout_v2's conversion against each rule."""

from dataclasses import dataclass

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import stats
from data import checkout
from pages.parts import checkout_results, controls, formats, lesson, rules, show
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from pages.parts.checkout_results import DAYS, weekday
from pages.parts.show import Headline
from pages.parts.terms import define
from pages.parts.theme import ADJUSTED, PLAIN
from stats.simulation.replays import reshuffled_replays

SHUFFLES = 2000
CHAPTERS_LINES = rules.Settings(rules.VARIANTS["Spending, over both sides"])


@dataclass(frozen=True)
class Outcome:
    days: list[int]
    line: NDArray[np.float64]
    day: int
    crossed: bool
    lift: float


def follow(
    rule: str, every: int = 1, adjusted: bool = False, settings: rules.Settings = CHAPTERS_LINES
) -> Outcome:
    result, looks = checkout_results.replay("converted", adjusted), slice(every - 1, None, every)
    lift, difference = result.require_lift()[looks], result.difference[looks]
    if rule == rules.ALWAYS_VALID:
        # This rule tests the gap in points. Rescaled so, its line crosses the lift's z on the same days.
        watched = stats.always_valid(
            difference.value, difference.se, settings.tau * checkout.MDE, alpha=settings.alpha
        )
        line = watched.line * lift.z / difference.z
    else:
        line = settings.line(rule, tuple(stats.information_so_far(lift).tolist())).z
    stop = stats.first_stop(lift.z, line)
    return Outcome(
        DAYS[looks], line, DAYS[looks][int(stop.look)], bool(stop.crossed), lift.value[stop.look]
    )


@lesson.shared
def _reshuffled(adjusted: bool) -> stats.Comparison:
    histories, users = checkout.conversion_histories(adjusted)
    return reshuffled_replays(histories, users, SHUFFLES, rng=1)


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        chosen = rules.choose("stopper", rules.POCOCK)
        every = controls.choice("Looks", "every", {"Daily": 1, "Weekly": 7}, term="look")
        adjusted = controls.switch("With CUPED", "cuped", term="CUPED")
        controls.try_this({"The patient plan": {"stopper": rules.OBF, "every": "Weekly"}})
        with controls.more():
            settings = rules.settings("replay_variant", default=1)
    result = checkout_results.replay("converted", adjusted)
    lift = result.require_lift()
    outcomes = {rule: follow(rule, every, adjusted, settings) for rule in rules.RULES}
    outcome = outcomes[chosen]

    with stage:
        _chart(lift, outcomes, chosen, adjusted)
        ending = (
            f"{weekday(outcome.day)}; {settings.name(chosen)}"
            if outcome.crossed
            else "without crossing the line"
        )
        shown = show.answer(
            _meaning(chosen, outcome, lift.value[-1]),
            Headline("Stops on", f"Day {outcome.day}", ending),
            Headline("The lift that it reports", formats.lift(outcome.lift), term="lift"),
            Headline("The lift after 14 days", formats.lift(lift.value[-1])),
        )
    if shown:
        with lesson.prose("Every rule, and why an early stop misleads"):
            _compare(result, outcomes)

    def details() -> None:
        shuffled, looks = _reshuffled(adjusted), slice(every - 1, None, every)
        z = shuffled.require_lift().z[looks].T
        rates = [
            (rule, formats.simulated(stats.Rate.of(stats.first_stop(z, each.line).crossed)))
            for rule, each in outcomes.items()
        ]
        show.table(
            "Real false-alarm rates", ["Rule", f"False alarms in {SHUFFLES:,} reshuffles"], rates
        )
        _after_the_stop(lift, outcome, every)

    plan = settings.plan(rules.OBF if chosen == rules.ALWAYS_VALID else chosen)
    lesson.under_the_hood(
        rf"""
        The lines follow information, not days: $t = \mathrm{{SE}}^2_{{14}} / \mathrm{{SE}}^2_{{\text{{day}}}}$
        for the lift, which is {formats.share(stats.information_so_far(lift)[2], 0)} on day 3. The always-valid
        rule tests the gap in points, with τ = {settings.tau * checkout.MDE:.4f}; its line is redrawn on the lift's z.

        The guarantees assume that a user's outcome is final when counted. Here users keep ordering, so
        they are approximate. Dealing the same users to two arms at random measures the real rate.
        """,
        f"""
        days = [data.checkout.as_of(day) for day in range({every}, 15, {every})]
        lift = stats.replay((d.treated, d.converted{", d.pre_visits" if adjusted else ""}) for d in days).lift
        line = stats.boundary(stats.information_so_far(lift), "{plan}", alpha={settings.alpha})
        print(stats.first_stop(lift.z, line.z))  # Looks count from 0.
        """,
        details,
    )


def _chart(lift: stats.Estimate, outcomes: dict[str, Outcome], chosen: str, adjusted: bool) -> None:
    x = Axis(
        "Day of the test", 0.6, 14.2, ticks={day: [str(day), weekday(day, "%a")] for day in DAYS}
    )
    chart = Chart(x, Axis("z of the lift in conversion", 0, 6), 345)
    colour = ADJUSTED if adjusted else PLAIN
    for rule, outcome in outcomes.items():
        rules.draw_line(
            chart,
            outcome.days,
            outcome.line,
            rule,
            width=3.5 if rule == chosen else 1.3,
            both=False,
        )
    chart.line(DAYS, lift.z, colour, width=3)
    tips = [
        f"{weekday(day)}, day {day}: z = {lift.z[day - 1]:.2f}, lift "
        f"{formats.lift(lift.value[day - 1])}"
        for day in DAYS
    ]
    chart.dots(DAYS, lift.z, colour, tip=tips)
    stop = outcomes[chosen]
    if stop.crossed:
        # Marked on the line that was crossed, so that it is not taken for a neighbour's.
        chart.dots(
            stop.day,
            stop.line[stop.days.index(stop.day)],
            rules.colour(chosen),
            size=170,
            shape="diamond",
            tip=tips[stop.day - 1],
        )
        chart.upright(
            stop.day,
            rules.colour(chosen),
            dash="dotted",
            text=f"Stops: {formats.lift(stop.lift)}",
        )
    ends = [
        (outcome.line[-1], rules.keyed(rule), rules.colour(rule))
        for rule, outcome in outcomes.items()
    ]
    chart.name_lines([*ends, (lift.z[-1], "checkout_v2", colour)])
    chart.show(
        "checkout_v2's z by day, with a spike on day 3, against four lines.",
        f"{chosen} ends on day {stop.day}.",
    )


def _compare(result: stats.Comparison, outcomes: dict[str, Outcome]) -> None:
    show.table(
        "Where each rule stops",
        ["Rule", "Stops on", "Lift that it reports"],
        [
            (
                rule,
                f"Day {each.day}, a {weekday(each.day)}" if each.crossed else "Never crosses",
                formats.lift(each.lift),
            )
            for rule, each in outcomes.items()
        ],
    )
    gap, base, lift = result.difference.value, result.baseline, result.require_lift()
    last_line = outcomes[rules.ALWAYS_VALID].line[-1]
    alone = (
        "so day 14 alone would have missed the effect"
        if last_line > lift.z[-1]
        else "so day 14 alone would have found it"
    )
    st.markdown(
        f"""
- **Day 3 has a bigger gap, on a smaller base.** The gap was {formats.points(gap[2])}, {gap[2] / gap[-1]:.1f} times
  the final one. And only {formats.share(base[2], 0)} of A had ordered, against
  {formats.share(base[-1], 0)} at the end, which makes
  a point count {base[-1] / base[2]:.1f} times as much. Together:
  {lift.value[2] / lift.value[-1]:.1f} times the final lift.
- **A mid-week stop weighs the weekdays unevenly.** On day 11, Monday to Thursday count twice, and the rest once.
  Where weekend customers differ, as real ones often do, the result describes the wrong mix. Weekly looks avoid it.
- **Always-valid pays for its freedom.** Its line on day 14 is {last_line:.2f} and the test's z is
  {lift.z[-1]:.2f}, {alone}.
"""
    )


def _after_the_stop(lift: stats.Estimate, outcome: Outcome, every: int) -> None:
    looked, look = lift[every - 1 :: every], outcome.days.index(outcome.day)
    line = stats.Boundary.from_line(stats.information_so_far(looked), outcome.line)
    after = stats.after_stopping(line, look + 1, looked.z[look]).scaled(lift.se[-1])
    st.markdown(
        f"**After the stop.** The naive lift is {formats.lift(after.naive)}. "
        "`stats.after_stopping` allows for the earlier chances to stop, and gives a "
        f"median-unbiased {formats.lift(after.value)} ({formats.interval(after.low, after.high)}; "
        f"{formats.p(after.pvalue)}). It is too high as often as too low over all reruns, but not "
        "among those that stop early: at the first look it equals the naive one. Nor can it mend "
        "a small base or a part week. A holdout can.",
        help=define("median-unbiased estimate", "holdout"),
    )


def _meaning(rule: str, outcome: Outcome, final: float) -> str:
    if not outcome.crossed:
        return (
            "This rule's line is never crossed, so it ends with no evidence of an effect that is "
            "really there. A miss like this is the price of a small α, or of a strict line."
        )
    if outcome.day == DAYS[-1]:
        meaning = (
            "This rule runs both whole weeks, finds the win, and reports the full test's lift."
        )
    else:
        meaning = (
            f"This rule calls the win on day {outcome.day}, and reports "
            f"{outcome.lift / final:.1f} times the two-week lift."
        )
        if outcome.lift > 1.5 * final:
            meaning += " The direction is right, but it stopped on a lucky high."
        if outcome.day % 7:
            meaning += " It also stops part-way through a week."
    return meaning + (
        " Peeking was right this time, but it raises too many false alarms to trust."
        if rule == rules.PEEKING
        else ""
    )


STEP = lesson.Step(
    "Replay checkout_v2",
    "What would have stopped checkout_v2?",
    "The simulated test ran for two weeks, and B really is a little better. Here is its z for "
    "conversion at the end of each day, against each rule's line.",
    draw,
    ["z", "information fraction", "overstatement"],
)
