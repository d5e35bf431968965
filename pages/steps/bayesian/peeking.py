"""A Bayesian stopping rule, checked on A/A tests."""

import numpy as np

import stats
from pages.parts import checkout_results, controls, formats, lesson, presenter, show
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.show import Headline
from pages.parts.theme import MISLEADING, PLANNED

MOST_LOOKS, TWO_SIDED = 30, 0.025
CHANCES = {"80%": 0.8, "90%": 0.9, "95%": 0.95, "97.5%": 0.975, "99%": 0.99, "99.9%": 0.999}
LOSSES = {f"{points:g} points": points / 100 for points in (0.0002, 0.001, 0.005, 0.01, 0.02, 0.05)}


def _final_se() -> float:
    return checkout_results.plain_and_adjusted(*checkout_results.arms("converted"))[0].difference.se


@lesson.shared
def false_wins(by_loss: bool, threshold: float) -> list[float]:
    """For one look, two looks, and so on."""

    def rate(looks: int) -> float:
        se = _final_se() * np.sqrt(looks / np.arange(1, looks + 1))
        line = stats.line_for_loss(threshold, se) if by_loss else stats.line_for_chance(threshold)
        return stats.Boundary.from_line(looks, line, sides=1).spent[-1]

    return [rate(looks) for looks in range(1, MOST_LOOKS + 1)]


def draw() -> None:
    side, stage = lesson.columns()
    with side:
        looks = controls.slider("Looks", "checks", 1, MOST_LOOKS, 14, 1, term="look")
        by_loss = controls.choice(
            "Ship B when", "ship", {"The chance is high": False, "The loss is low": True}
        )
        if by_loss:
            threshold = controls.scale(
                "B's expected loss is under", "loss", LOSSES, "0.01 points", term="expected loss"
            )
        else:
            threshold = controls.scale(
                "The chance that B is better passes",
                "chance",
                CHANCES,
                "95%",
                term="chance that B is better",
            )
        controls.try_this({"Look only once": {"checks": 1}})
    rates, counts = false_wins(by_loss, threshold), np.arange(1, MOST_LOOKS + 1)
    rate = rates[looks - 1]

    with stage:
        x = Axis(
            "Looks", 0.5, MOST_LOOKS + 0.5, ticks={n: str(n) for n in (1, 5, 10, 15, 20, 25, 30)}
        )
        chart = Chart(x, Axis("A/A tests that ship B", 0, max(rates[-1], TWO_SIDED) * 1.2, PERCENT))
        chart.across(TWO_SIDED, PLANNED)
        chart.label(x.high, TWO_SIDED, "A two-sided 5% test: 2.5%", PLANNED, align="right", dy=-10)
        chart.line(counts, rates, MISLEADING)
        chart.dots(
            counts,
            rates,
            MISLEADING,
            size=25,
            tip=[
                f"{formats.plural(n, 'look')}: {formats.share(each)}"
                for n, each in enumerate(rates, 1)
            ],
        )
        chart.dots(looks, rate, MISLEADING, size=260, shape="diamond")
        if not presenter.is_hidden():
            chart.label(looks, rate, formats.share(rate), MISLEADING, align="center", dy=-18)
        chart.show(
            "False wins against the number of looks.",
            f"They go from {formats.share(rates[0])} at one look to "
            f"{formats.share(rates[-1])} at {MOST_LOOKS}.",
        )
        against = (
            "as many as"
            if abs(rate - TWO_SIDED) < 5e-4
            else "more than"
            if rate > TWO_SIDED
            else "fewer than"
        )
        show.answer(
            f"B is no better. With {formats.plural(looks, 'look')}, this rule ships it in "
            f"{formats.share(rate)} of tests: {against} a two-sided test's 2.5%. "
            f"{_cause(looks, by_loss, rates[0])}",
            Headline(
                f"False wins, {formats.plural(looks, 'look')}",
                formats.share(rate),
                "flat prior",
                "false alarm",
            ),
            Headline("Looking only at the end", formats.share(rates[0])),
            Headline(
                "A two-sided 5% test", formats.share(TWO_SIDED), "half of its false alarms favour B"
            ),
        )
    line = (
        f"stats.line_for_loss({threshold:g}, [{_final_se():.8f} * ({looks} / k) ** 0.5 for k in "
        f"range(1, {looks + 1})])"
        if by_loss
        else f"stats.line_for_chance({threshold})"
    )
    lesson.under_the_hood(
        rf"""
        With a flat prior, the chance that B is better is $\Phi(z)$, and B's expected loss is
        $\mathrm{{SE}}\,(\varphi(z) - z\,\Phi(-z))$. So either rule is a line for z, and is integrated
        like any other. The tests are checkout_v2's size, with a final SE of
        {formats.points(_final_se(), signed=False)}.
        """,
        f"""
        line = {line}
        print(stats.Boundary.from_line({looks}, line, sides=1).spent[-1])
        """,
    )


def _cause(looks: int, by_loss: bool, at_one_look: float) -> str:
    cause = "With one look, that comes from the threshold alone."
    if looks > 1:
        cause = (
            f"The threshold alone gives {formats.share(at_one_look)}, and each extra look is "
            "another chance to catch a lucky posterior."
        )
    return cause + by_loss * (
        " A loss rule never promised few false wins: shipping an equal B loses nothing, "
        "until it is reported as a gain."
    )


STEP = lesson.Step(
    "Peeking is not free",
    "May a Bayesian stop whenever it looks good?",
    "Try the rule on **A/A tests**, where both arms get the same page. Every time that it ships B "
    "as the better arm, it has a false win.",
    draw,
    ["A/A test", "peeking"],
)
