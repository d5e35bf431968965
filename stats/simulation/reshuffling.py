"""Deal the same users to the arms at random, where no effect can exist."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtrc

from ..cuped.covariates import Covariates
from ..display import Records, Result
from ..estimator import compare_moments
from ..inputs import Floats, Seed, StatsError, arm_flags, finite, fraction, one_per_user
from ..moments import Moments
from ..results import Comparison
from .reruns import Rate


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """A sound analysis has evenly spread p-values, and false alarms near alpha."""

    pvalues: Floats
    false_alarms: Rate

    def verdict(self, alpha: float = 0.05) -> Literal["broken", "doubtful", "sound", "cautious"]:
        """A binomial test of the false alarms. Chance calls a sound analysis broken once in 1,000."""
        rate = self.false_alarms
        if bdtrc(round(rate.value * rate.trials) - 1, rate.trials, alpha) < 0.001:
            return "broken"
        return "doubtful" if rate.low > alpha else "cautious" if rate.high < alpha else "sound"

    def _tables(self) -> list[Records]:
        return [[{"share of deals": "false alarms"} | self.false_alarms.to_dicts()[0]]]


def aa_audit(
    y: ArrayLike,
    treated: ArrayLike,
    covariates: ArrayLike | None = None,
    *,
    analysis: Callable[[Moments, Moments], Comparison] = compare_moments,
    shuffles: int = 1000,
    alpha: float = 0.05,
    rng: Seed = None,
) -> Audit:
    """Deal the users to the arms at random, and count the share of deals with p < α.

    Steps that ignore the arms, such as a cap or cross-fitting, are audited by applying them first.
    It cannot find a bad split, a late covariate, or repeated users who have no id.

    Args:
        y: The metric, with one value a user.
        treated: True for each user in B. Each deal keeps the arms' sizes.
        covariates: One column, or a row for each user.
        analysis: What to audit. It takes both arms' moments.
        shuffles: How many deals.
        alpha: The false-alarm rate that the analysis promises.
        rng: A seed or a generator.

    Example:
        >>> from abplayground import data, stats
        >>> rate = stats.aa_audit(*data.scenarios.audit_users(seed=1), rng=0).false_alarms
        >>> rate.low < 0.05 < rate.high
        True
    """
    fraction(alpha, "alpha")
    if shuffles < 1:
        raise StatsError(f"Give at least 1 shuffle, not {shuffles}.")
    y, treated, rng = finite(y, "The metric"), arm_flags(treated), np.random.default_rng(rng)
    columns = Covariates.of(covariates, len(y)).filled().columns
    one_per_user(y=y, treated=treated)
    smaller = int(min(treated.sum(), (~treated).sum()))
    deals = _deals([y, *columns], smaller, math.isqrt(shuffles), rng)
    dealt = Moments.stack(list(islice(deals, shuffles)))
    rest = Moments.of(y, *columns).without(dealt)
    a, b = (rest, dealt) if smaller == treated.sum() else (dealt, rest)
    pvalues = analysis(a, b).difference.pvalue
    return Audit(pvalues, Rate.of(pvalues < alpha))


def _deals(
    columns: list[Floats], size: int, splits: int, rng: np.random.Generator
) -> Iterator[Moments]:
    """The moments of an arm of `size` users, deal after deal.

    Shuffling is the slow part, so each shuffle of the users is cut by several random splits. Any
    two deals differ in one or the other, which makes them independent: a rate's margin holds.
    """
    users = len(columns[0])
    seats = [np.sort(rng.choice(users, size, replace=False)) for _ in range(splits)]
    while True:
        order = rng.permutation(users)
        shuffled = [column[order] for column in columns]
        for arm in seats:
            yield Moments.of_rows(shuffled, arm)
