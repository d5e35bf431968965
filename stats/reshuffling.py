"""Deal the same users to the arms at random, where no effect can exist."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, Seed, StatsError, finite, flags, fraction, one_per_user
from .cuped import covariate_columns, fill_blanks
from .estimator import compare_moments
from .moments import Moments
from .reruns import Rate
from .results import Comparison


@dataclass(frozen=True)
class Audit:
    """A sound analysis has evenly spread p-values, and false alarms near alpha."""

    pvalues: Floats
    false_alarms: Rate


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
    """The false-alarm rate of an analysis on these users, keeping the arms' sizes.

    Steps that ignore the arms, such as a cap or cross-fitting, are audited by applying them first.
    It cannot find a bad split, a late covariate, or repeated users who have no id.
    """
    fraction(alpha, "alpha")
    if shuffles < 1:
        raise StatsError(f"Give at least 1 shuffle, not {shuffles}.")
    y, treated, rng = finite(y, "The metric"), flags(treated, "treated"), np.random.default_rng(rng)
    columns, _ = fill_blanks(covariate_columns(covariates, len(y)))
    one_per_user(y=y, treated=treated)
    smaller = min(treated.sum(), (~treated).sum())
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


def reshuffle_pvalue(
    y: ArrayLike, treated: ArrayLike, *, shuffles: int = 9999, rng: Seed = 0
) -> float:
    """Twice the share of deals with a gap as far out, on its side, as the real one."""
    y, treated, rng = finite(y, "The metric"), flags(treated, "treated"), np.random.default_rng(rng)
    one_per_user(y=y, treated=treated)
    # The smaller arm's total settles the gap. Sorting makes the rows' order irrelevant.
    small = y[treated if 2 * treated.sum() < len(y) else ~treated]
    pool = np.sort(y)
    totals = np.array(
        [rng.choice(pool, len(small), replace=False, shuffle=False).sum() for _ in range(shuffles)]
    )
    gaps, rounding = totals - small.sum(), 1e-12 * np.abs(small).sum()
    as_far = min((gaps >= -rounding).sum(), (gaps <= rounding).sum())
    return min(1.0, float(2 * (as_far + 1) / (shuffles + 1)))
