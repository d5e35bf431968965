"""The simulated tests of Ship or wait."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

TESTS, PLANNED_DAYS, MOST_DAYS = 10, 14, 28
BUDGET = TESTS * PLANNED_DAYS
WINNERS, LOSERS = 2, 2
# What it costs to build and keep a shipped change, as a lift.
COST = 0.01
# The standard error of the lift after each day: 1% on the planned last one.
SE = 0.01 * np.sqrt(PLANNED_DAYS / np.arange(1, MOST_DAYS + 1))


@dataclass(frozen=True)
class Games:
    """True lifts, of shape (games, tests), and the lift seen after each day."""

    truth: NDArray[np.float64]
    estimates: NDArray[np.float64]


def deal(seed: int, games: int = 1) -> Games:
    rng = np.random.default_rng(seed)
    signs = np.repeat([1, -1, 0], [WINNERS, LOSERS, TESTS - WINNERS - LOSERS])
    truth = rng.permuted(np.tile(signs, (games, 1)), axis=1) * rng.uniform(
        0.015, 0.04, (games, TESTS)
    )
    daily = SE[0] * rng.standard_normal((games, TESTS, MOST_DAYS))
    return Games(truth, truth[..., None] + daily.cumsum(axis=-1) / np.arange(1, MOST_DAYS + 1))
