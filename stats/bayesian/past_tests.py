"""Learn a prior from past tests, and shrink a new lift by it (empirical Bayes).

Real lifts have fat tails, so the prior is a Student t. That is a mixture of normal priors of many
widths, so each step here is the normal update, averaged over those widths.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import gammaln, log_softmax, logsumexp, ndtr, softmax, stdtr

from ..display import Result
from ..inputs import Floats, StatsError, finite, positive
from .posterior import Posterior

FEWEST_TESTS, MOST_TESTS = 20, 5000
# From the fattest tails that still have a centre, to nearly a normal curve.
LEAST_DF, MOST_DF = 1, 30
# The logarithms of the mixture's precisions, as multiples of 1 / scale².
LOG_PRECISIONS = np.arange(-24, 4, 0.3)


@dataclass(frozen=True, repr=False)
class LearnedPrior(Result):
    """A Student t for the true lifts, with `df` degrees of freedom."""

    centre: float
    scale: float
    df: float

    def density(self, lift: ArrayLike) -> Floats:
        t, df = (np.asarray(lift) - self.centre) / self.scale, self.df
        height = np.exp(gammaln((df + 1) / 2) - gammaln(df / 2)) / np.sqrt(df * np.pi) / self.scale
        return height * (1 + t**2 / df) ** (-(df + 1) / 2)

    def share_above(self, lift: float) -> float:
        return float(stdtr(self.df, (self.centre - lift) / self.scale))

    def update(self, lift: float, se: float) -> Posterior:
        """The posterior of one test's true lift. Its losses are lifts too."""
        positive(se, "se")
        lift = float(finite(lift, "lift"))
        weights = softmax(self._log_joint(np.array([lift]), np.array([se]))[0])
        trust = self._variances / (self._variances + se**2)
        means, sds = self.centre + trust * (lift - self.centre), np.sqrt(trust) * se

        def quantile(chance: float) -> float:
            def surplus(x: float) -> float:
                return float(weights @ ndtr((x - means) / sds)) - chance

            return scipy.optimize.brentq(
                surplus, means.min() - 5 * se, means.max() + 5 * se, xtol=1e-7 * sds.min()
            )

        z = means / sds
        gain = float(weights @ (means * ndtr(z) + sds * _normal(z)))
        return Posterior(
            chance_b_better=float(weights @ ndtr(z)),
            loss_a=gain,
            loss_b=max(gain - float(weights @ means), 0),
            median=quantile(0.5),
            low=quantile(0.025),
            high=quantile(0.975),
            scale="lift",
            density=partial(_mixture, weights=weights, means=means, sds=sds),
        )

    @property
    def _variances(self) -> Floats:
        return self.scale**2 * np.exp(-LOG_PRECISIONS)

    def _log_joint(self, lifts: Floats, se: Floats) -> Floats:
        """For each test and width: the log chance of that width, and of the test's lift under it."""
        log_weights = log_softmax(self.df / 2 * (LOG_PRECISIONS - np.exp(LOG_PRECISIONS)))
        variance = self._variances + se[:, None] ** 2
        distance = (lifts[:, None] - self.centre) ** 2 / variance
        return log_weights - (distance + np.log(2 * np.pi * variance)) / 2


def learn_prior(lifts: ArrayLike, se: ArrayLike) -> LearnedPrior:
    """The Student t under which the past tests' lifts are likeliest, allowing for each one's noise.

    It maximises Σ log ∫ Normal(lift; θ, se²) t(θ; centre, scale, df) dθ (Azevedo and others, 2020).

    Args:
        lifts: The lift of every past test, losers included. There must be at least 20.
        se: Their standard errors.

    Example:
        >>> import numpy as np
        >>> from abplayground import stats
        >>> seen = np.random.default_rng(0).normal(0, np.hypot(0.01, 0.01), 500)
        >>> round(stats.learn_prior(seen, np.full(500, 0.01)).update(0.02, 0.01).median, 2)
        0.01
    """
    lifts, se = finite(lifts, "lifts"), finite(se, "se")
    if lifts.ndim != 1 or se.shape != lifts.shape or (se <= 0).any():
        raise StatsError("Give each past test's lift, and a standard error above 0 for each.")
    if not FEWEST_TESTS <= len(lifts) <= MOST_TESTS:
        raise StatsError(
            f"A prior needs {FEWEST_TESTS} to {MOST_TESTS:,} past tests, and there are "
            f"{len(lifts):,}."
        )
    middle, unit = float(np.median(lifts)), float(np.median(se))

    def prior(guess: Floats) -> LearnedPrior:
        return LearnedPrior(
            middle + unit * float(guess[0]), unit * float(np.exp(guess[1])), float(np.exp(guess[2]))
        )

    def surprise(guess: Floats) -> float:
        return -float(logsumexp(prior(guess)._log_joint(lifts, se), axis=1).mean())

    # Tests cannot tell a scale far under their noise from 0, and 0 would claim to know every lift.
    bounds = [(None, None), (np.log(0.05), 20), (np.log(LEAST_DF), np.log(MOST_DF))]
    spread = max(float(np.median(np.abs(lifts - middle))) / unit, 0.5)
    return prior(scipy.optimize.minimize(surprise, [0, np.log(spread), 1], bounds=bounds).x)


def _normal(z: Floats) -> Floats:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


def _mixture(x: ArrayLike, weights: Floats, means: Floats, sds: Floats) -> Floats:
    return _normal((np.asarray(x)[..., None] - means) / sds) @ (weights / sds)
