"""200 simulated customers as dots: what they spent before the test, and during it."""

from pages.parts.axis import Axis
from pages.parts.chart import Chart

SEED, MEAN = 2, 50
BEFORE = Axis("Spend before the test, $", 0, 100)
ENDS = [BEFORE.low, BEFORE.high]


def chart(alt: str, title: str = "Spend during the test, $", margin: int = 16) -> Chart:
    return Chart(alt, BEFORE, Axis(title, 0, 100), margin=margin)


def predicted(theta: float) -> list[float]:
    """The ends of a line through the means."""
    return [MEAN + theta * (end - MEAN) for end in ENDS]
