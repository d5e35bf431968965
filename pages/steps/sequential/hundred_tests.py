"""The hundred A/A tests that the first steps share, each with a look on each of 14 days."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pages.parts.axis import Axis
from stats.simulation.paths import simulate_paths

TESTS, LOOKS, SEED = 100, 14, 4043
DAYS = np.arange(1.0, LOOKS + 1)
X = Axis.counting("Day of the test", 0, LOOKS, range(1, LOOKS + 1))


@cache
def paths() -> NDArray[np.float64]:
    return simulate_paths(DAYS / LOOKS, 0, TESTS, rng=SEED)
