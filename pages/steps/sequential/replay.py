"""Replay checkout_v2's conversion against one rule at a time."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import stats
from data import checkout
from pages.parts import formats, paths
from pages.parts.axis import LIFT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import ADJUSTED, INK, PLAIN
from pages.parts.scene import Headline, Hood, Scene, Step, Table
from pages.parts.settings import Choice, Switch, setting
from stats.simulation.replays import reshuffled_replays

from .. import checkout_results
from ..checkout_results import DAYS, weekday
from . import rules

SHUFFLES = 2000
X = Axis.counting("Day of the test", 0.5, 14.5, DAYS)


@dataclass(frozen=True)
class Settings(rules.Lines):
    day: int = setting(DAYS[-1], checkout_results.DAY)
    rule: str = setting(rules.POCOCK, rules.rule_choice("stopper"))
    every: int = setting(1, Choice("Looks", "every", {"Daily": 1, "Weekly": 7}, term="look"))
    adjusted: bool = setting(False, Switch("With CUPED", "cuped", term="CUPED", folded=True))
    plans: rules.Plans = setting(
        rules.VARIANTS["Spending, over both sides"], replace(rules.VARIANT, link="replay_variant")
    )

    @property
    def looks(self) -> slice:
        return slice(self.every - 1, None, self.every)


@dataclass(frozen=True)
class Outcome:
    monitoring: stats.Monitoring
    day: int
    lift: float


def follow(settings: Settings) -> Outcome:
    return _follow(replace(settings, day=DAYS[-1]))


@lru_cache(maxsize=64)
def _follow(settings: Settings) -> Outcome:
    result = checkout_results.replay("converted", settings.adjusted)
    lift, alpha = result.require_lift()[settings.looks], settings.alpha
    if settings.rule == rules.ALWAYS_VALID:
        gap, tau = result.difference[settings.looks], settings.tau * checkout.MDE
        seen = stats.monitor(gap, None, "always_valid", alpha=alpha, tau=tau)
    else:
        seen = stats.monitor(
            lift, stats.information_so_far(lift), settings.plan(settings.rule), alpha=alpha
        )
    return Outcome(seen, DAYS[settings.looks][seen.decided], lift.value[seen.decided])


def scene(settings: Settings) -> Scene:
    outcome, day = follow(settings), settings.day
    result = checkout_results.replay("converted", settings.adjusted)
    lift, z = result.require_lift().value, result.difference.z
    stopped = outcome.monitoring.crossed and day >= outcome.day
    path = Chart(
        "checkout_v2's z on each day, against the rule's line.", X, Axis(paths.Z_TITLE, 0, 6.5)
    )
    colour, line = rules.colour(settings.rule), outcome.monitoring.line
    paths.draw_line(
        path, DAYS[settings.looks], line, colour, dash=rules.DASHES[settings.rule], both=False
    )
    path.label(X.high, min(line[-1], 6), settings.rule, colour, align="right", dy=14)
    lifts = Chart(
        "The lift that checkout_v2 shows on each day.",
        Axis.counting("Day of the test", 0.5, 14.5, (1, 7, 14)),
        Axis("Lift so far", 0, 0.065, LIFT),
    )
    for chart, values, style in ((path, z, formats.decimal), (lifts, lift, formats.lift)):
        tips = [f"{weekday(n)}, day {n}: {style(values[n - 1])}" for n in DAYS[:day]]
        own = ADJUSTED if settings.adjusted else PLAIN
        chart.line(DAYS[:day], values[:day], own, width=3)
        chart.dots(DAYS[:day], values[:day], own, size=50, tip=tips)
        if stopped:
            with chart.answer():
                chart.dots(
                    outcome.day, values[outcome.day - 1], INK, size=200, tip=tips[outcome.day - 1]
                )
                chart.upright(outcome.day, dash="dotted", text=f"Stop: day {outcome.day}")
        chart.describe(tips[-1])
    headlines = [Headline(f"Lift on day {day}", formats.lift(lift[day - 1]), term="lift")]
    if stopped:
        headlines[:0] = [
            Headline("The rule stops on", f"Day {outcome.day}", f"a {weekday(outcome.day)}"),
            Headline("It reports a lift of", formats.lift(outcome.lift), term="winner's curse"),
        ]
    return Scene(
        [path, lifts], _meaning(settings, outcome, lift[-1]), headlines, lambda: _hood(settings)
    )


def _meaning(settings: Settings, outcome: Outcome, final: float) -> str:
    if settings.day < outcome.day:
        return "z has not reached the line at any look, so the test goes on."
    if not outcome.monitoring.crossed:
        return (
            "z never reaches this line, so the test misses a lift that is really there. That is "
            "the price of a high line."
        )
    if outcome.day == DAYS[-1]:
        return (
            "This rule runs for both whole weeks, finds the win, and reports the full test's lift."
        )
    if settings.day < DAYS[-1]:
        return (
            f"z crossed the line on day {outcome.day}, so the test stops with a win. Play on, to "
            "see what the lift would have done."
        )
    meaning = (
        f"B really is better, but this rule reports {outcome.lift / final:.1f} times the two-week "
        "lift."
    )
    if outcome.lift < 1.1 * final:
        meaning = (
            f"By day {outcome.day} the early luck had gone, so this rule's lift is about right."
        )
    elif outcome.lift > 1.5 * final:
        meaning += " It stopped on a lucky day, when few users had ordered yet."
    if outcome.day % 7:
        meaning += " The stop is in the middle of a week, so some weekdays count more than others."
    return meaning


@cache
def reshuffled(adjusted: bool) -> stats.Comparison:
    return reshuffled_replays(*checkout.conversion_histories(adjusted), SHUFFLES, rng=1)


def _hood(settings: Settings) -> Hood:
    result = checkout_results.replay("converted", settings.adjusted)
    gap, base = result.difference.value, result.baseline
    z, rows = reshuffled(settings.adjusted).difference.z[settings.looks].T, []
    for rule in rules.RULES:
        each = follow(replace(settings, rule=rule))
        alarms = stats.Rate.of(stats.first_stop(z, each.monitoring.line).crossed)
        day = f"Day {each.day}" if each.monitoring.crossed else "Never"
        after = each.monitoring.after
        unbiased = formats.estimate(after) if after else ""
        rows.append(
            (settings.name(rule), day, formats.lift(each.lift), unbiased, formats.simulated(alarms))
        )
    header = [
        "Rule",
        "Stops on",
        "Reports",
        "Median-unbiased",
        f"False alarms in {SHUFFLES:,} reshuffles",
    ]
    watched = (
        f'result.difference, None, "always_valid", tau={settings.tau * checkout.MDE:g}'
        if settings.rule == rules.ALWAYS_VALID
        else f'result.lift, stats.information_so_far(result.lift), "{settings.plan(settings.rule)}"'
    )
    columns = "d.treated, d.converted" + ", d.pre_visits" * settings.adjusted
    return Hood(
        rf"""
        The lines follow information, and not days: $t = \mathrm{{SE}}^2_{{14}} /
        \mathrm{{SE}}^2_{{\text{{day}}}}$. Their guarantee assumes that a user's result is final
        when it is counted. Here users keep ordering, so the table measures the real false alarms,
        by dealing the same users to two random groups.

        On day 3 the gap was {gap[2] / gap[-1]:.1f} times the final one. And only
        {formats.share(base[2], 0)} of A had ordered, against {formats.share(base[-1], 0)} at the
        end, which makes the same gap a larger lift.

        The median-unbiased lift allows for the earlier chances to stop. It helps little after a
        very early stop, and cannot mend a part of a week. A holdout can.
        """,
        f"""
        days = [data.checkout.as_of(day) for day in range(1, 15)]
        result = stats.replay(({columns}) for d in days[{settings.every - 1}::{settings.every}])
        print(stats.monitor({watched}, alpha={settings.alpha}))
        print(f"{{stats.replay(({columns}) for d in days).lift.value[{settings.day - 1}]:+.2%}}")
        """,
        tables=[Table("Every rule", header, rows)],
    )


STEP = Step(
    "sequential",
    "Replay checkout_v2",
    "If a valid rule stops early, can we trust the lift?",
    """
    Now a real effect. Here is checkout_v2's conversion, as it stood each evening. Choose a rule, to
    draw its line. For always-valid, the computer finds the gap that would bring the bet to
    $20 on each day, and draws its z.

    A test crosses the line soonest on a day when luck has pushed it up. So the lift at an early
    stop is usually too large. This is the [[winner's curse]].

    To learn the true size, keep a [[holdout]]: some users who stay on A after you ship.
    """,
    Settings(),
    scene,
    title="Replay",
    live="day",
    play=True,
    opening=lambda: {"day": 1, "plans": rules.VARIANTS["Classic shapes"]},
)
