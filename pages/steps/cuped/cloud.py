"""200 simulated customers as dots: what they spent before the test, and during it."""

from pages.parts.axis import Axis
from pages.parts.chart import Chart

SEED, MEAN = 2, 50
BEFORE = Axis("Spend before the test, $", 0, 100)
ENDS = [BEFORE.low, BEFORE.high]


def chart(alt: str) -> Chart:
    return Chart(alt, BEFORE, Axis("Spend during the test, $", 0, 100))


def predicted(theta: float) -> list[float]:
    """The ends of a line through the means."""
    return [MEAN + theta * (end - MEAN) for end in ENDS]
