"""Learn a prior from past tests, and shrink a new lift by it (empirical Bayes).

Real lifts have fat tails, so they are modelled by a Student t. A few dozen tests cannot tell which
t, so the prior averages over many, each weighted by how well it explains those tests. A t is itself
a mixture of normal curves of many widths. So the whole prior is one such mixture, and each step here
is the normal update, averaged over its parts.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import ndtr, softmax

from ..display import Records, Result, percent
from ..inputs import Floats, StatsError, finite, positive
from .posterior import Posterior

FEWEST_TESTS, MOST_TESTS = 20, 5000
CENTRES, SCALES = 17, 16
# From the fattest tails that still have a centre, to nearly a normal curve.
DFS = np.array([1.0, 2, 4, 8, 30])
# The logarithms of a t's variances run from so far below that of its scale² to so far above.
LOG_BELOW, LOG_ABOVE, LOG_STEP = 4, 24, 0.3
# The first grid reaches this many of the lifts' spreads, which is well past any likely t.
FIRST_REACH = 4
# A centre or a scale is left out of the next grid if its chance is under this share of the best's.
UNLIKELY = 1e-4
MOST_GRIDS = 8


class NormalMixture(NamedTuple):
    """Normal curves with these means and SDs, whose weights add up to 1."""

    weights: Floats
    means: Floats
    sds: Floats

    def density(self, x: ArrayLike) -> Floats:
        z = (np.asarray(x)[..., None] - self.means) / self.sds
        return _normal(z) @ (self.weights / self.sds)

    def share_above(self, x: float) -> float:
        return float(self.weights @ ndtr((self.means - x) / self.sds))

    def quantile(self, share: float) -> float:
        ends = (self.means - 5 * self.sds).min(), (self.means + 5 * self.sds).max()
        return scipy.optimize.brentq(
            lambda x: 1 - share - self.share_above(x), *ends, xtol=1e-7 * self.sds.min()
        )


@dataclass(frozen=True, repr=False)
class LearnedPrior(Result):
    """A prior for the true lifts. By itself, it is the Student t with this `centre`, `scale` and `df`.

    From `learn_prior` it is the `average` of many t's, and those three describe a typical one.
    """

    centre: float
    scale: float
    df: float
    average: NormalMixture | None = field(default=None, repr=False, compare=False)

    def density(self, lift: ArrayLike) -> Floats:
        """Return the prior's height at each of these lifts."""
        return self._mixture.density(lift)

    def share_above(self, lift: float) -> float:
        """Return the share of true lifts that are above this one."""
        return self._mixture.share_above(lift)

    def quantile(self, share: float) -> float:
        """Return the lift that this share of true lifts are below."""
        return self._mixture.quantile(share)

    def update(self, lift: float, se: float) -> Posterior:
        """Return the posterior of one test's true lift. Its losses are lifts too."""
        positive(se, "se")
        lift, prior = float(finite(lift, "lift")), self._mixture
        variances = prior.sds**2 + se**2
        weights = softmax(np.log(prior.weights) + _log_normal(lift - prior.means, variances))
        trust = prior.sds**2 / variances
        belief = NormalMixture(
            weights, prior.means + trust * (lift - prior.means), np.sqrt(trust) * se
        )
        z = belief.means / belief.sds
        gain = float(weights @ (belief.means * ndtr(z) + belief.sds * _normal(z)))
        return Posterior(
            chance_b_better=belief.share_above(0),
            loss_a=gain,
            loss_b=max(gain - float(weights @ belief.means), 0),
            median=belief.quantile(0.5),
            low=belief.quantile(0.025),
            high=belief.quantile(0.975),
            scale="lift",
            density=belief.density,
        )

    @cached_property
    def _mixture(self) -> NormalMixture:
        if self.average:
            return self.average
        variances, weights = _t_as_normals(np.array([self.scale]), np.array([self.df]))
        return _mixture_of(weights[0], np.array([self.centre]), variances)

    def _tables(self) -> list[Records]:
        return [[{"centre": percent(self.centre), "scale": f"{self.scale:.2%}", "df": self.df}]]


def learn_prior(lifts: ArrayLike, se: ArrayLike) -> LearnedPrior:
    """Return a prior that averages over Student t's, by how likely each makes the past tests' lifts.

    A t's weight is Π ∫ Normal(lift; θ, se²) t(θ; centre, scale, df) dθ (Azevedo and others, 2020).
    Before the tests are seen, every centre and every scale is equally likely.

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
    middle = np.median(lifts)
    reach = FIRST_REACH * np.hypot(np.quantile(np.abs(lifts - middle), 0.75), np.median(se))
    centres, scales = _Cells(middle - reach, middle + reach, CENTRES), _Cells(0, reach, SCALES)
    # More tests leave fewer t's likely, so the grid closes in until they fill most of it.
    for _ in range(MOST_GRIDS):
        grid = _weigh(centres, scales, lifts, se)
        centres = centres.likely_part(grid.chance.sum(axis=(1, 2)))
        scales = scales.likely_part(grid.chance.sum(axis=(0, 2)))
        if centres.width > grid.centres.width / 2 and scales.width > grid.scales.width / 2:
            break
    return _average_over(grid)


class _Cells(NamedTuple):
    """A range that is cut into equal cells, each of which is represented by its middle."""

    low: float
    high: float
    cells: int

    @property
    def width(self) -> float:
        return (self.high - self.low) / self.cells

    @property
    def middles(self) -> Floats:
        return self.low + self.width * (np.arange(self.cells) + 0.5)

    def likely_part(self, chance: Floats) -> _Cells:
        """Return the range of the likely cells, out to their neighbours' middles, cut afresh."""
        likely = self.middles[chance >= UNLIKELY * chance.max()]
        low, high = max(likely[0] - self.width, self.low), min(likely[-1] + self.width, self.high)
        return _Cells(low, high, self.cells)


class _Grid(NamedTuple):
    """`chance` has the weight of the t with each centre, scale and number of degrees of freedom."""

    centres: _Cells
    scales: _Cells
    chance: Floats


def _weigh(centres: _Cells, scales: _Cells, lifts: Floats, se: Floats) -> _Grid:
    """Return each t's chance, given the past tests."""
    variances, weights = _t_as_normals(scales.middles, DFS)
    of_each_t, noisy = weights.reshape(-1, len(variances)).T, variances + se[:, None] ** 2
    log_likelihood = []
    for centre in centres.middles:
        heights = np.exp(_log_normal(lifts[:, None] - centre, noisy))
        log_likelihood.append(np.log(np.maximum(heights @ of_each_t, 1e-300)).sum(axis=0))
    chance = softmax(log_likelihood).reshape(CENTRES, SCALES, len(DFS))
    return _Grid(centres, scales, chance)


def _average_over(grid: _Grid) -> LearnedPrior:
    centres, scales = grid.centres.middles, grid.scales.middles
    variances, weights = _t_as_normals(scales, DFS)
    # A centre stands for its whole cell, or the narrowest curves would draw a comb.
    smoothed = variances + (grid.centres.width / 2) ** 2
    average = _mixture_of(np.tensordot(grid.chance, weights), centres, smoothed)
    return LearnedPrior(
        centre=float(grid.chance.sum(axis=(1, 2)) @ centres),
        scale=float(grid.chance.sum(axis=(0, 2)) @ scales),
        df=float(1 / (grid.chance.sum(axis=(0, 1)) @ (1 / DFS))),
        average=average,
    )


def _t_as_normals(scales: Floats, dfs: Floats) -> tuple[Floats, Floats]:
    """Return one list of variances, and its weights in the t with each scale and each df."""
    log_squares = 2 * np.log(scales)
    log_variances = np.arange(log_squares[0] - LOG_BELOW, log_squares[-1] + LOG_ABOVE, LOG_STEP)
    # A t's precision, as a multiple of 1 / scale², follows a gamma distribution.
    log_precision = log_squares[:, None, None] - log_variances
    weights = softmax(dfs[:, None] / 2 * (log_precision - np.exp(log_precision)), axis=-1)
    return np.exp(log_variances), weights


def _mixture_of(weights: Floats, centres: Floats, variances: Floats) -> NormalMixture:
    """Flatten weights that have a row for each centre and a column for each variance."""
    means, sds = np.meshgrid(centres, np.sqrt(variances), indexing="ij")
    used = weights > 0
    return NormalMixture(weights[used], means[used], sds[used])


def _normal(z: Floats) -> Floats:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


def _log_normal(gap: Floats, variance: Floats) -> Floats:
    return -(gap**2 / variance + np.log(2 * np.pi * variance)) / 2
