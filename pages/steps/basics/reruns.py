"""The reruns that the last two steps share: a shop like checkout_v2's, with a known true lift."""

import numpy as np
from numpy.typing import NDArray

import stats
from pages.parts import plots
from pages.parts.axis import Axis
from pages.parts.chart import Chart
from stats.simulation.reruns import normal_reruns

DESIGN, RERUNS, SEED = stats.Design(0.66), 40, 54


def lifts(truth: float, users: int) -> stats.Estimate:
    return normal_reruns(truth, DESIGN.lift_se(users), RERUNS, rng=SEED)


def stack(
    alt: str,
    x: Axis,
    estimates: stats.Estimate,
    marked: NDArray[np.bool_],
    colours: tuple[str, str],
) -> Chart:
    chart = Chart(alt, x, Axis(None, 0, RERUNS + 1))
    plots.interval_stack(chart, estimates, np.arange(RERUNS, 0, -1.0), marked, colours, 1)
    return chart
