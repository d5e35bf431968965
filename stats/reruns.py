"""Judge an analysis by running it many times against a known truth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._inputs import Floats, Seed
from .moments import Moments
from .results import Estimate


@dataclass(frozen=True)
class Rate:
    """A simulated share, with Wilson's 95% interval for the luck of the simulation."""

    value: float
    low: float
    high: float
    trials: int

    @classmethod
    def of(cls, happened: ArrayLike) -> "Rate":
        trials, share = np.size(happened), float(np.mean(np.asarray(happened)))
        pull = 1.96**2 / trials
        centre = (share + pull / 2) / (1 + pull)
        reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return cls(share, float(centre - reach), float(centre + reach), trials)

    @property
    def margin(self) -> float:
        return max(self.value - self.low, self.high - self.value)


@dataclass(frozen=True)
class Performance:
    """`bias` is the average miss, and `spread` the SD of the estimates."""

    mean: float
    bias: float
    bias_margin: float
    spread: float
    coverage: Rate
    power: Rate


def performance(estimates: Estimate, truth: float) -> Performance:
    """Score a batch of estimates. Power counts the intervals that lie wholly on the truth's side."""
    mean, spread = float(estimates.value.mean()), float(estimates.value.std(ddof=1))
    return Performance(
        mean=mean,
        bias=mean - truth,
        bias_margin=1.96 * spread / len(estimates.value) ** 0.5,
        spread=spread,
        coverage=Rate.of((estimates.low <= truth) & (truth <= estimates.high)),
        power=Rate.of(estimates.low > 0 if truth >= 0 else estimates.high < 0),
    )


def redraw(
    rows: Floats, users: NDArray[np.int64], size: int, reruns: int, *, rng: Seed = None
) -> Moments:
    """A batch of fresh arms, drawn with replacement from counted rows.

    Each has about `size` users: its exact size is luck, as it is when a coin picks the arm.
    """
    drawn = np.random.default_rng(rng).poisson(size * users / users.sum(), (reruns, len(users)))
    return Moments.of_counted(rows, drawn)
