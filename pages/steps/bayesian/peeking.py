"""A Bayesian stopping rule, played on A/A tests."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import stats
from pages.parts import formats, paths
from pages.parts.axis import PERCENT, Axis
from pages.parts.chart import Chart
from pages.parts.colours import MISLEADING, PLANNED
from pages.parts.scene import Headline, Hood, Scene, Step
from pages.parts.settings import Choice, Scale, Slider, setting
from stats.bayesian.stopping import chance_at, chance_rule, loss_rule
from stats.simulation.paths import Walks

from .. import checkout_results

MOST_LOOKS, TESTS, SEED, TWO_SIDED = 30, 40, 2, 0.025
STOPS = (*range(1, 11), 12, 14, 17, 20, 25, MOST_LOOKS)
CHANCES = {
    f"{chance:.1%}".replace(".0", ""): chance
    for chance in (0.8, 0.9, 0.95, 0.975, 0.99, 0.996, 0.999)
}
LOSSES = {f"{points:g} points": points / 100 for points in (0.0002, 0.001, 0.005, 0.01, 0.02, 0.05)}
_WALKS = Walks.draw(TESTS, MOST_LOOKS, rng=SEED)


@dataclass(frozen=True)
class Settings:
    looks: int = setting(14, Slider("Looks", "checks", 1, MOST_LOOKS, live_stops=STOPS))
    by_loss: bool = setting(
        False, Choice("Ship B when", "ship", {"The chance is high": False, "The loss is low": True})
    )
    chance: float = setting(
        0.95,
        Scale(
            "The chance that B is better passes", "chance", CHANCES, when=lambda s: not s.by_loss
        ),
    )
    loss: float = setting(
        LOSSES["0.01 points"],
        Scale("B's expected loss is under", "loss", LOSSES, when=lambda s: s.by_loss),
    )

    def line(self, looks: int) -> stats.Boundary:
        return _line(looks, self.by_loss, self.loss if self.by_loss else self.chance)


def _final_se() -> float:
    return checkout_results.result("converted").difference.se


@lru_cache(maxsize=512)
def _line(looks: int, by_loss: bool, limit: float) -> stats.Boundary:
    return loss_rule(looks, limit, _final_se()) if by_loss else chance_rule(looks, limit)


def scene(settings: Settings) -> Scene:
    looks, line = settings.looks, settings.line(settings.looks)
    z = _WALKS.paths(line.information, 0, TESTS)
    chart = Chart(
        "The chance that B is better in 40 A/A tests, over time. A mark shows where the rule "
        "ships B.",
        Axis("Share of the full test", 0, 1, PERCENT),
        Axis("Chance that B is better", 0, 1, PERCENT),
    )
    paths.draw_paths(
        chart, line.information, chance_at(z), stats.first_stop(z, line.z, sides=1), start=0.5
    )
    paths.draw_line(
        chart, line.information, chance_at(line.z), MISLEADING, dash="dashed", width=2, both=False
    )
    chart.heading("◆ B is shipped", MISLEADING)
    rate = line.spent[-1]
    return Scene(
        [chart, _by_looks(settings)],
        _meaning(settings, rate),
        [
            Headline(
                f"False wins with {formats.plural(looks, 'look')}",
                formats.share(rate),
                "in the long run",
                "false alarm",
            ),
            Headline(
                "False wins of the usual test",
                formats.share(TWO_SIDED),
                "half of its 5% favour B",
                "two-sided",
            ),
        ],
        lambda: _hood(settings),
    )


def _by_looks(settings: Settings) -> Chart:
    top = max(settings.line(MOST_LOOKS).spent[-1], TWO_SIDED) * 1.15
    x = Axis.counting("Looks", 0, MOST_LOOKS + 1, (1, 10, 20, 30))
    chart = Chart("False wins against the number of looks.", x, Axis("False wins", 0, top, PERCENT))
    chart.across(TWO_SIDED, PLANNED)
    chart.label(x.high, TWO_SIDED, "The usual test", PLANNED, align="right", dy=-10)
    counts = [*(count for count in STOPS if count < settings.looks), settings.looks]
    rates = np.array([settings.line(count).spent[-1] for count in counts])
    with chart.answer():
        chart.line(counts, rates, MISLEADING)
        chart.dots(counts, rates, MISLEADING, size=40, tip=list(map(formats.share, rates)))
    return chart


def _meaning(settings: Settings, rate: float) -> str:
    found = f"B is no better, but this rule ships it in {formats.share(rate)} of tests."
    if settings.by_loss:
        return (
            f"{found} Shipping an equal B loses no orders, so this rule allows it. But do not "
            "report it as a gain."
        )
    if settings.looks == 1:
        return f"{found} That is with only one look, at the end. Now add more looks."
    return f"{found} Each extra look gives luck another try at passing the limit."


def _hood(settings: Settings) -> Hood:
    looks = settings.looks
    line = (
        f"stats.line_for_loss({settings.loss:g}, [{_final_se():.8f} * ({looks} / k) ** 0.5 for k "
        f"in range(1, {looks + 1})])"
        if settings.by_loss
        else f"stats.line_for_chance({settings.chance})"
    )
    return Hood(
        r"""
        With a flat prior, the chance that B is better is $\Phi(z)$, and B's expected loss is
        $\mathrm{SE}\,(\varphi(z) - z\,\Phi(-z))$. So each rule is a line for z, and its false wins
        are calculated like those of any other line. The tests are the size of checkout_v2.
        """,
        f"""
        line = {line}
        print(f"{{stats.Boundary.from_line({looks}, line, sides=1).spent[-1]:.1%}}")
        """,
    )


STEP = Step(
    "bayesian",
    "Peeking is not free",
    "With a posterior, may we stop whenever it looks good?",
    """
    Here is a popular rule: **ship B as soon as the chance that it is better passes 95%.**

    We try the rule on [[A/A tests|A/A test]], where B is the same page as A. Each time that it
    ships B, that is a [[false win|false alarm]].

    With one look, a 95% chance is already an easier line than p < 0.05, which needs 97.5%. Each
    extra look adds more false wins. A flat prior does not prevent them, because it expects large
    lifts, and here the lift is always zero.

    The cure is the same as before. With 14 looks, raise the 95% until the false wins are down to
    the usual test's 2.5%.
    """,
    Settings(),
    scene,
    live="looks",
    play=True,
    opening=lambda: {"looks": 1},
    guess="With a look on each of 14 days, how often will it ship B?",
)
