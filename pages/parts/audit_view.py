"""An A/A audit's p-values, and what they say of the analysis."""

import numpy as np

import stats

from . import formats
from .axis import Axis
from .chart import Chart
from .colours import MISLEADING, PLAIN
from .scene import Headline, Scene

BINS = 20


def scene(audit: stats.Audit, alpha: float = 0.05, diagnosis: str = "") -> Scene:
    rate, promised = audit.false_alarms, formats.share(alpha, 0)
    lead, meaning = {
        "broken": (
            "This analysis is broken, and that costs validity.",
            f"It raises far more than the promised {promised} of false alarms. Chance cannot "
            "explain that, so its p-values and intervals cannot be trusted.",
        ),
        "doubtful": (
            "This analysis is in doubt.",
            f"It raises more than the promised {promised} of false alarms. Chance seldom does that "
            "to a sound analysis, so run the audit again.",
        ),
        "sound": ("It passes.", f"The false alarms are as close to {promised} as chance allows."),
        "cautious": (
            "It passes.",
            f"It raises fewer than {promised} of false alarms. That is safe, and may be chance.",
        ),
    }[audit.verdict(alpha)]
    note = f"in {rate.trials:,} A/A tests"
    headline = Headline("False alarms", formats.share(rate.value), note, "false alarm")
    return Scene([_histogram(audit, alpha)], f"{meaning} {diagnosis}", [headline], lead=lead)


def _histogram(audit: stats.Audit, alpha: float) -> Chart:
    counts, edges = np.histogram(audit.pvalues, BINS, (0, 1))
    even, left = len(audit.pvalues) / BINS, edges[:-1]
    y = Axis("Number of A/A tests", 0, max(4 * even, counts.max() * 1.1))
    chart = Chart("A histogram of the A/A tests' p-values.", Axis("p-value", 0, 1), y)
    tips = [
        f"{n} tests with p from {p:.2f} to {p + 1 / BINS:.2f}"
        for n, p in zip(counts, left, strict=True)
    ]
    for bars, colour in ((left < alpha, MISLEADING), (left >= alpha, PLAIN)):
        heights = np.where(bars, counts, np.nan)
        chart.boxes((left + 0.002, left + 1 / BINS - 0.002), (0, heights), colour, tip=tips)
    chart.across(even, tip="An even spread")
    chart.label(1, 1.6 * even, "A sound analysis is flat", align="right")
    chart.label(0.005, max(float(counts[0]), 1.4 * even), "False alarms", MISLEADING, dy=-10)
    chart.describe(f"{formats.share(audit.false_alarms.value)} are false alarms.")
    return chart
