"""Simulated tests that are sound, but easy to misread."""

import numpy as np
from numpy.typing import NDArray

from ..numerals import Floats


def no_effect(seed: int, users: int = 8000) -> tuple[Floats, NDArray[np.bool_], Floats]:
    """An A/A test: each user's spend, whether they are in B, and a place from 0 to 1 to cut by."""
    rng = np.random.default_rng(seed)
    return rng.normal(50, 15, users), rng.random(users) < 0.5, rng.random(users)


def errors_so_far(users: int, rate: float, harm: float, seed: int) -> tuple[int, int]:
    """The errors in each arm's first users. More users, or more harm, keep the same luck."""
    luck = np.random.default_rng(seed).random((users, 2), np.float32)
    return int((luck[:, 0] < rate).sum()), int((luck[:, 1] < rate * (1 + harm)).sum())


def past_tests(tests: int, seed: int) -> tuple[Floats, Floats, Floats]:
    """Each test's true lift, which has fat tails; the lift that it saw; and its standard error."""
    rng = np.random.default_rng(seed)
    truth, se = 0.006 * rng.standard_t(3, tests), rng.uniform(0.006, 0.016, tests)
    return truth, rng.normal(truth, se), se
