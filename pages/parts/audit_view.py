"""An A/A audit's p-values and verdict."""

import numpy as np

import stats

from . import formats, show
from .axis import Axis
from .chart import Chart
from .show import Headline
from .theme import MISLEADING, PLAIN

BINS = 20


def draw(audit: stats.Audit, alpha: float = 0.05, diagnosis: str = "") -> None:
    counts, edges = np.histogram(audit.pvalues, BINS, (0, 1))
    rate, even = audit.false_alarms, len(audit.pvalues) / BINS
    chart = Chart(Axis("p-value", 0, 1), Axis("A/A tests", 0, max(4 * even, counts.max() * 1.1)))
    for bars, colour in ((edges[:-1] < alpha, MISLEADING), (edges[:-1] >= alpha, PLAIN)):
        left, heights = edges[:-1][bars], counts[bars]
        tips = [
            f"{count} tests with p from {p:.2f} to {p + 1 / BINS:.2f}"
            for count, p in zip(heights, left, strict=True)
        ]
        chart.boxes((left + 0.002, left + 1 / BINS - 0.002), (0, heights), colour, tip=tips)
    chart.across(even, tip="An even spread")
    chart.label(1, 1.6 * even, "A sound analysis is flat", align="right")
    chart.label(0.005, max(counts[0], 1.4 * even), "False alarms", MISLEADING, dy=-10)
    chart.show(
        f"Histogram of {rate.trials:,} A/A p-values.",
        f"{formats.share(rate.value)} are false alarms.",
    )
    promised = formats.share(alpha, 0)
    if rate.low <= alpha <= rate.high:
        verdict = f"The false alarms are within luck of the promised {promised}."
    else:
        verdict = (
            f"The false alarms are {'above' if rate.value > alpha else 'below'} the promised "
            f"{promised}, by more than the margin. Luck takes one sound audit in 20 just past it."
        )
        if rate.value < alpha:
            verdict += " Too few is the safe side, and costs only power."
    show.answer(
        f"{verdict} {diagnosis} An audit reshuffles units, so it cannot find a bad split, a late "
        "covariate, or repeated users who have no id.",
        Headline(
            "False alarms", formats.simulated(rate), f"in {rate.trials:,} reshuffles", "A/A audit"
        ),
    )
