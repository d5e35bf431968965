"""Twelve exercises. Each works out its own answer, with the code that draws its page."""

from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

import stats
from pages.parts import checkout_results, formats, rules
from pages.steps.bayesian import peeking
from pages.steps.cuped import before_after, honest
from pages.steps.pitfalls import audit
from pages.steps.sequential import replay


@dataclass(frozen=True)
class Exercise:
    """`options` maps each prediction, in rising order, to its explanation.

    `measure` gives the figure that settles it, and the `cuts` divide that figure between the options.
    """

    title: str
    question: str
    page: str
    settings: Mapping[str, str]
    options: Mapping[str, str]
    measure: Callable[[], float]
    cuts: tuple[float, ...]
    style: formats.Format = formats.share

    @property
    def link(self) -> str:
        return f"{self.page}?{urlencode(self.settings)}"

    def solve(self) -> tuple[str, str]:
        """The right option, and the figure."""
        figure = self.measure()
        return list(self.options)[bisect(self.cuts, figure)], self.style(figure)


def _hidden_by_the_forbidden_covariate() -> float:
    rows, truth = honest.reruns("orders", 1)
    return -stats.performance(rows[2].estimate, truth).bias / truth


def _power(rule: str, looks: int) -> float:
    return stats.operating_characteristics(
        rules.Settings().line(rule, looks), stats.mde_drift()
    ).power


def _conversion() -> tuple[stats.Comparison, stats.Comparison]:
    return checkout_results.plain_and_adjusted(*checkout_results.arms("converted"))


def _sceptics_lift() -> float:
    lift = _conversion()[0].require_lift()
    return stats.normal_posterior(lift.value, lift.se, prior_sd=0.005).median


EXERCISES = [
    Exercise(
        "What CUPED is worth",
        "A covariate correlates 0.3 with your metric. How much of the variance does CUPED remove?",
        "pitfalls",
        {"rho": "0.3"},
        {
            "About 9%": "The cut is rho squared, so a weak link gives very little.",
            "About 30%": (
                "That is rho itself. The cut is its square, which is far smaller for a weak link."
            ),
            "About 55%": "That is the root of rho. The cut is its square.",
        },
        lambda: stats.variance_cut(0.3),
        (0.2, 0.4),
    ),
    Exercise(
        "Users with no past",
        "Take only the users with no earlier visit, and adjust for earlier visits. How much "
        "variance goes?",
        "cuped",
        {"step": "Before and after", "users": "With no history"},
        {
            "None": (
                "Their covariate is the same for everyone, so it predicts nothing. CUPED needs a "
                "past."
            ),
            "A little": "There is not even a little to use: all of them have exactly zero visits.",
            "As much as for everyone": (
                "The gain comes from users who differ in their past, and these do not differ."
            ),
        },
        lambda: before_after.results("orders", "visits", (0, 0))[1].variance_reduction,
        (0.001, 0.15),
    ),
    Exercise(
        "A p-value booster?",
        "On conversion, checkout_v2's plain p-value is about 0.004. What is it with CUPED?",
        "cuped",
        {"step": "Why p went up"},
        {
            "Smaller": (
                "Less noise would do that alone. But CUPED also takes back B's chance head "
                "start, which lowers the lift."
            ),
            "The same": "CUPED changes both the noise and, in any one test, the estimate.",
            "Larger": (
                "B began with slightly keener users, and CUPED takes that luck back. The planned "
                "analysis still decides."
            ),
        },
        lambda: _conversion()[1].difference.pvalue,
        (0.003, 0.005),
        formats.p,
    ),
    Exercise(
        "A covariate from during the test",
        "You adjust orders for visits during the test, which predict them best of all. How much "
        "of the true effect is lost?",
        "cuped",
        {"step": "Is it honest?", "reruns": "1,000 times", "forbidden": "true"},
        {
            "None": (
                "That holds only for a covariate that the treatment cannot move. B brings users "
                "back more often."
            ),
            "Under a third": (
                "Most of B's effect works through extra visits, and the adjustment removes all "
                "of that part."
            ),
            "Over a third": (
                "B raises visits, so adjusting for them removes that route. The interval is "
                "narrow, and wrong."
            ),
        },
        _hidden_by_the_forbidden_covariate,
        (0.03, 1 / 3),
    ),
    Exercise(
        "Choosing after the results",
        "With no real effect, you run the plain test and CUPED, and report the smaller p-value. "
        "How often is it under 0.05?",
        "pitfalls",
        {"step": "A/A audit", "analysis": "The smaller of two p-values"},
        {
            "5%": "Each analysis keeps to 5% alone. Picking between them gives noise two chances.",
            "Between 6% and 9.5%": (
                "Two chances, but overlapping ones, since both read the same users. Name the "
                "analysis in the plan."
            ),
            "10% or more": (
                "That would need the two never to agree. They read the same users, so their "
                "alarms overlap."
            ),
        },
        lambda: audit.audit("The smaller of two p-values", 1).false_alarms.value,
        (0.06, 0.095),
    ),
    Exercise(
        "Peeking every day",
        "Nothing changed. You look on each of 14 days, and stop as soon as p < 0.05. How often "
        "do you raise a false alarm?",
        "sequential",
        {"tests": "Many tests"},
        {
            "About 5%": (
                "That is the rate for one look. Every further look is another chance to cross."
            ),
            "About 22%": (
                "Each look adds risk, though less than the last, since the looks share most of "
                "their data."
            ),
            "About 50%": (
                "That treats the looks as 14 separate tests. They share most of their data."
            ),
        },
        lambda: rules.Settings().line(rules.PEEKING, 14).spent[-1],
        (0.1, 0.35),
    ),
    Exercise(
        "Stopping early, safely",
        "One look has 80% power. What is left with four O'Brien–Fleming looks, on the same users?",
        "sequential",
        {"step": "Which rule?"},
        {
            "About 45%": "That is nearer the always-valid line, which pays for unlimited looks.",
            "About 72%": "That is Pocock, which spends its α early and ends on a strict line.",
            "About 79%": (
                "It saves nearly all of its α for the end, so the right to stop early costs "
                "about one point."
            ),
        },
        lambda: _power(rules.OBF, 4),
        (0.6, 0.76),
    ),
    Exercise(
        "The size at an early stop",
        "A valid Pocock-type plan stops checkout_v2 early, with a win. How does the lift that it "
        "reports compare with the two-week lift?",
        "sequential",
        {"step": "Replay checkout_v2"},
        {
            "About the same": (
                "A valid rule protects the yes or no. It stops when luck is high, so the size is "
                "not protected."
            ),
            "About half as large again": (
                "It is worse than that: the gap was at a lucky high, and few users had ordered "
                "yet, so the base was small."
            ),
            "Over twice as large": (
                "A lucky high, over a small base. After an early stop, measure the size again "
                "with a holdout."
            ),
        },
        lambda: replay.follow(rules.POCOCK).lift / _conversion()[0].require_lift().value,
        (1.2, 2),
        lambda times: f"{times:.1f} times",
    ),
    Exercise(
        "Stopping mid-week",
        "With daily O'Brien–Fleming-type looks, when does checkout_v2 stop?",
        "sequential",
        {"step": "Replay checkout_v2", "stopper": rules.OBF},
        {
            "In the first week": (
                "The line is very strict at first, so even the spike on day 3 falls short."
            ),
            "Part-way through the second week": (
                "So some weekdays count twice and others once. Weekly looks keep the mix even."
            ),
            "At the end of the second week": (
                "That is what weekly looks give. Daily ones can stop on any weekday."
            ),
        },
        lambda: replay.follow(rules.OBF).day,
        (7.5, 13.5),
        lambda day: f"day {day:.0f}, a {checkout_results.weekday(int(day))}",
    ),
    Exercise(
        "Watching all the time",
        "One look has 80% power. What does the always-valid line have, over 14 daily looks?",
        "sequential",
        {"step": "Which rule?", "planned": "14"},
        {
            "About 50%": (
                "It must be safe at every moment, for ever. That suits guardrails, and not the "
                "main decision."
            ),
            "About 67%": (
                "That is Pocock, which pays for only these 14 looks. The always-valid line pays "
                "for endless ones."
            ),
            "About 80%": "The freedom to look at any time is paid for with a stricter line.",
        },
        lambda: _power(rules.ALWAYS_VALID, 14),
        (0.58, 0.74),
    ),
    Exercise(
        "Frequentist or Bayesian?",
        "The data say a lift of about +1.6%, with a standard error near 0.55%. Your prior is 0, "
        "with an SD of 0.5%. Where is the posterior's centre?",
        "bayesian",
        {"prior": "0.5%"},
        {
            "Near 0": "The prior is not that strong: it is about as precise as the data.",
            "Near +0.7%": (
                "Prior and data are about equally precise, so they meet near the middle. The "
                "p-value does not move."
            ),
            "Near +1.6%": (
                "That is what a flat prior gives, and then the two schools agree. A sceptical "
                "one pulls towards zero."
            ),
        },
        _sceptics_lift,
        (0.003, 0.012),
        formats.lift,
    ),
    Exercise(
        "Bayesian, so I can peek?",
        "B is no better. You check on each of 14 days, and ship once the chance that B is better "
        "passes 95%. How often do you ship?",
        "bayesian",
        {"step": "Peeking is not free"},
        {
            "About 2.5%": (
                "That is a two-sided test, read once. This rule gives B twice that even at one "
                "look."
            ),
            "About 5%": "That is right for one look. Waiting for a yes finds one more often.",
            "About 19%": (
                "Each day's posterior is sound, but stopping on a lucky one is still peeking."
            ),
        },
        lambda: peeking.false_wins(False, 0.95)[13],
        (0.04, 0.1),
    ),
]
