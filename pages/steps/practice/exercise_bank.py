"""Twelve exercises. Each works out its own answer, with the code that draws its step."""

from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import stats
from pages.parts import formats

from .. import checkout_results
from ..bayesian import peeking, update
from ..cuped import before_after, head_start, honest, how_much
from ..pitfalls import audit
from ..sequential import replay, rules, simulator, which_rule


@dataclass(frozen=True)
class Exercise:
    """`options` maps each answer, in rising order, to its explanation. Links hold the `title`.

    `measure` gives the figure that settles it, and the `cuts` divide that figure between the options.
    """

    title: str
    question: str
    link: str
    options: Mapping[str, str]
    measure: Callable[[], float]
    cuts: tuple[float, ...]
    style: formats.Format = formats.share

    def solve(self) -> tuple[str, str]:
        """The right option, and the figure."""
        figure = self.measure()
        return list(self.options)[bisect(self.cuts, figure)], self.style(figure)


def _hidden_by_a_late_covariate() -> float:
    rows, truth = honest.reruns("orders", honest.STEP.opening_settings.seed)
    return -stats.performance(rows[2].estimate, truth).bias / truth


def _power(rule: str, looks: int) -> float:
    return which_rule.scores(which_rule.Settings(looks=looks))[rule][1]


def _lift() -> stats.Estimate:
    return checkout_results.result("converted").require_lift()


EXERCISES = [
    Exercise(
        "What CUPED is worth",
        "A [[covariate]] has a [[correlation]] of 0.3 with your metric. How much of the "
        "[[variance]] does CUPED remove?",
        how_much.STEP.link(rho=0.3),
        {
            "About 9%": "CUPED removes ρ × ρ, so a weak correlation gives very little.",
            "About 30%": "That is ρ itself. CUPED removes ρ × ρ, which is much smaller.",
            "About 55%": "That is the square root of ρ. CUPED removes its square.",
        },
        lambda: stats.variance_cut(0.3),
        (0.2, 0.4),
    ),
    Exercise(
        "Users with no past",
        "Take only the users who made no visit before the test, and adjust for earlier visits. "
        "How much of the [[variance]] goes?",
        before_after.STEP.link(visits=(0, 0)),
        {
            "None": (
                "The covariate is zero for all of them, so it predicts nothing. CUPED needs a past."
            ),
            "A little": "All of them have exactly zero visits, so there is nothing at all to use.",
            "As much as for everyone": (
                "The gain comes from users whose pasts differ, and these do not."
            ),
        },
        lambda: before_after.results("orders", "visits", (0, 0), 1)[1].variance_reduction,
        (0.001, 0.15),
    ),
    Exercise(
        "A p-value booster?",
        "For conversion, checkout_v2's plain [[p-value]] is about 0.004. What is it with CUPED?",
        head_start.STEP.link(),
        {
            "Smaller": (
                "Less noise would make it smaller. But CUPED also removes B's lucky head start, "
                "which lowers the lift."
            ),
            "The same": "CUPED changes the noise, and in any one test it also moves the estimate.",
            "Larger": (
                "B's users were a little more active before the test, and CUPED takes that luck "
                "away."
            ),
        },
        lambda: checkout_results.result("converted", True).difference.pvalue,
        (0.003, 0.005),
        formats.p,
    ),
    Exercise(
        "A covariate from during the test",
        "You adjust orders for visits **during** the test, which predict them very well. How "
        "much of the true effect do you lose?",
        honest.STEP.link(reruns=honest.RERUNS, late=True),
        {
            "None": (
                "That is true only if the change cannot move the covariate. B makes users come "
                "back more often."
            ),
            "Under a third": (
                "Most of B's effect comes from extra visits, and the adjustment removes all of "
                "that part."
            ),
            "Over a third": (
                "B causes extra visits, so subtracting them subtracts much of the effect."
            ),
        },
        _hidden_by_a_late_covariate,
        (0.03, 1 / 3),
    ),
    Exercise(
        "Choosing after the results",
        "There is no real effect. You run the plain test and CUPED, and report the smaller "
        "[[p-value]]. How often is it under 0.05?",
        audit.STEP.link(analysis=audit.SMALLER_P),
        {
            "5%": "Each analysis gives 5% alone. Choosing between them gives chance two tries.",
            "Between 6% and 9.5%": (
                "Chance gets two tries. Both read the same users, so they often raise the same "
                "false alarms."
            ),
            "10% or more": (
                "That would need the two never to agree. But they read the same users, so they "
                "often do."
            ),
        },
        lambda: audit.audit(audit.SMALLER_P, 1).false_alarms.value,
        (0.06, 0.095),
    ),
    Exercise(
        "Peeking every day",
        "There is no real effect. You look on each of 14 days, and stop as soon as p is under "
        "0.05. How often do you raise a [[false alarm]]?",
        simulator.STEP.link(),
        {
            "About 5%": (
                "That is the rate for one look. Every further look gives chance another try."
            ),
            "About 22%": (
                "Each look adds some risk, but less than the one before, because the looks share "
                "most of their users."
            ),
            "About 50%": (
                "That would be right for 14 separate tests. These looks share most of their users."
            ),
        },
        lambda: rules.Lines().line(rules.PEEKING, 14).spent[-1],
        (0.1, 0.35),
    ),
    Exercise(
        "Stopping early, safely",
        "One look has 80% [[power]]. What is the power of four looks with an [[O'Brien–Fleming "
        "line|O'Brien–Fleming boundary]], on the same users?",
        which_rule.STEP.link(),
        {
            "About 45%": (
                "That is close to the always-valid line, which allows any number of looks."
            ),
            "About 72%": (
                "That is Pocock's line, which spends its budget early and is still high at the end."
            ),
            "About 79%": (
                "It saves nearly all of its budget for the end, so the early looks cost about "
                "one point."
            ),
        },
        lambda: _power(rules.OBF, 4),
        (0.6, 0.76),
    ),
    Exercise(
        "The size at an early stop",
        "[[Pocock's line|Pocock boundary]] stops checkout_v2 early, with a win. How does the "
        "lift on that day compare with the two-week lift?",
        replay.STEP.link(day=14),
        {
            "About the same": (
                "A valid rule protects the yes or no. It stops when luck is high, so it does not "
                "protect the size."
            ),
            "About 1.5 times as large": (
                "It is worse than that. The gap was at a lucky high, and few users had ordered yet."
            ),
            "Over twice as large": (
                "It stopped on a lucky day, when few had ordered. Measure the size again with a "
                "holdout."
            ),
        },
        lambda: replay.follow(replay.STEP.opening_settings).lift / _lift().value,
        (1.2, 2),
        lambda times: f"{times:.1f} times",
    ),
    Exercise(
        "Stopping mid-week",
        "With daily looks and an [[O'Brien–Fleming line|O'Brien–Fleming boundary]], when does "
        "checkout_v2 stop?",
        replay.STEP.link(day=14, rule=rules.OBF),
        {
            "In the first week": (
                "The line is very high at first, so even the jump on day 3 does not reach it."
            ),
            "In the middle of the second week": (
                "So some weekdays count twice, and others once. Weekly looks avoid that."
            ),
            "At the end of the second week": (
                "That is what weekly looks give. Daily looks can stop on any weekday."
            ),
        },
        lambda: replay.follow(replace(replay.STEP.opening_settings, rule=rules.OBF)).day,
        (7.5, 13.5),
        lambda day: f"day {day:.0f}, a {checkout_results.weekday(int(day))}",
    ),
    Exercise(
        "Watching all the time",
        "One look has 80% [[power]]. What is the power of the [[always-valid]] line, with 14 "
        "daily looks?",
        which_rule.STEP.link(looks=14),
        {
            "About 50%": (
                "It must be safe at every moment, for ever. That suits guardrails, and not the "
                "main decision."
            ),
            "About 67%": (
                "That is Pocock's line, which allows only these 14 looks. The always-valid line "
                "allows any number."
            ),
            "About 80%": (
                "The freedom to look at any time needs a higher line, and that costs power."
            ),
        },
        lambda: _power(rules.ALWAYS_VALID, 14),
        (0.58, 0.74),
    ),
    Exercise(
        "Frequentist or Bayesian?",
        "The data say +1.6%, give or take 1.1 points. Your [[prior]] says that the lift is "
        "probably within ±1%. Where is the [[posterior]]'s centre?",
        update.STEP.link(prior_sd=0.005),
        {
            "Near 0": "The prior is not that strong. It is about as narrow as the data's curve.",
            "Near +0.7%": (
                "The prior and the data are about equally narrow, so they meet near the middle."
            ),
            "Near +1.6%": (
                "That is what a flat prior gives. A narrow prior pulls the estimate towards zero."
            ),
        },
        lambda: stats.normal_posterior(_lift().value, _lift().se, prior_sd=0.005).median,
        (0.003, 0.012),
        formats.lift,
    ),
    Exercise(
        "Bayesian, so I can peek?",
        "B is no better. You look on each of 14 days, and ship when the [[chance that B is "
        "better]] passes 95%. How often do you ship?",
        peeking.STEP.link(looks=14),
        {
            "About 2.5%": (
                "That is the usual test, with one look. This rule gives B twice that, even with "
                "one look."
            ),
            "About 5%": (
                "That is right for one look. If you wait for a yes, you get one more often."
            ),
            "About 19%": (
                "Each day's posterior is correct, but stopping on a lucky one is still peeking."
            ),
        },
        lambda: peeking.Settings().line(14).spent[-1],
        (0.04, 0.1),
    ),
]
