"""Judge an analysis by running it many times against a known truth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..display import Records, Result
from ..inputs import Floats, Seed
from ..moments import Moments
from ..results import Estimate


@dataclass(frozen=True, repr=False)
class Rate(Result):
    """A simulated share, with Wilson's 95% interval for the luck of the simulation."""

    value: float
    low: float
    high: float
    trials: int

    @classmethod
    def of(cls, happened: ArrayLike) -> Rate:
        trials, share = np.size(happened), float(np.mean(np.asarray(happened)))
        pull = 1.96**2 / trials
        centre = (share + pull / 2) / (1 + pull)
        reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return cls(share, float(centre - reach), float(centre + reach), trials)

    @property
    def margin(self) -> float:
        return max(self.value - self.low, self.high - self.value)


@dataclass(frozen=True, repr=False)
class Performance(Result):
    """`bias` is the average miss, and `spread` the SD of the estimates."""

    mean: float
    bias: float
    bias_margin: float
    spread: float
    coverage: Rate
    power: Rate

    def to_dicts(self) -> Records:
        """One row, with the rates as their values."""
        return [
            super().to_dicts()[0] | {"coverage": self.coverage.value, "power": self.power.value}
        ]


def performance(estimates: Estimate, truth: float) -> Performance:
    """Score reruns against the truth: bias = mean - truth, and coverage = the share that hold it.

    Power counts the intervals that lie wholly on the truth's side of zero.

    Args:
        estimates: A batch, with one entry a rerun.
        truth: The true effect.

    Example:
        >>> import numpy as np
        >>> from abplayground import stats
        >>> reruns = stats.Estimate.normal(np.array([1.0, 2.0, 6.0]), 1.0)
        >>> stats.performance(reruns, truth=2).bias
        1.0
    """
    mean, spread = float(estimates.value.mean()), float(estimates.value.std(ddof=1))
    return Performance(
        mean=mean,
        bias=mean - truth,
        bias_margin=1.96 * spread / len(estimates.value) ** 0.5,
        spread=spread,
        coverage=Rate.of(estimates.covers(truth)),
        power=Rate.of(estimates.low > 0 if truth >= 0 else estimates.high < 0),
    )


def redraw(
    rows: Floats, users: NDArray[np.int64], size: int, reruns: int, *, rng: Seed = None
) -> Moments:
    """A batch of fresh arms, by the Poisson bootstrap of counted rows.

    Args:
        rows: The distinct rows of values.
        users: How many users have each row.
        size: About how many users an arm has. Its exact size is luck, as when a coin picks the arm.
        reruns: How many arms to draw.
        rng: A seed or a generator.

    Example:
        >>> import numpy as np
        >>> from abplayground import stats
        >>> stats.redraw(np.array([[0.0], [1.0]]), np.array([90, 10]), 500, 3).means.shape
        (3, 1)
    """
    drawn = np.random.default_rng(rng).poisson(size * users / users.sum(), (reruns, len(users)))
    return Moments.of_counted(rows, drawn)


def normal_reruns(truth: float, se: float, reruns: int, *, rng: Seed = None) -> Estimate:
    """The estimates of large tests. A seed fixes their luck, whatever the truth or the size."""
    luck = np.random.default_rng(rng).standard_normal(reruns)
    return Estimate.normal(truth + se * luck, se)
