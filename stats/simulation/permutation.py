"""A p-value that needs no bell curve, from dealing the users to the arms many times."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Seed, StatsError, arm_flags, finite, one_per_user

# In one deal, about this many users are placed one by one. The others' total is near normal.
DEALT_ONE_BY_ONE = 1000
DEALS_AT_A_TIME = 500
# Once so many deals are as far out as the real one, the p-value is large and known well enough.
ENOUGH_AS_FAR = 300


def reshuffle_pvalue(
    y: ArrayLike, treated: ArrayLike, *, shuffles: int = 9999, rng: Seed = 0
) -> float:
    """A permutation test of Welch's t: twice the share of random deals whose t is as far out.

    Reshuffling t, and not the gap itself, keeps it a test of the means when the arms differ in
    spread (Janssen, 1997). It stops early once p is clearly large (Besag and Clifford, 1991).

    Args:
        y: The metric, with one value a user.
        treated: True for each user in B.
        shuffles: The most deals to make. The smallest possible p is 2 / (shuffles + 1).
        rng: A seed or a generator.

    Example:
        >>> from abplayground import stats
        >>> round(stats.reshuffle_pvalue([0, 0, 1, 0, 2, 9, 14, 11], [0] * 5 + [1] * 3), 2)
        0.04
    """
    y, treated, rng = finite(y, "The metric"), arm_flags(treated), np.random.default_rng(rng)
    one_per_user(y=y, treated=treated)
    centred = y - y.mean()
    small = centred[treated if 2 * treated.sum() < len(y) else ~treated]
    if len(small) < 2:
        raise StatsError("An arm needs at least 2 users, to show its spread.")
    deck = _Deck(centred, len(small))
    real = deck.welch_t(small.sum(), small @ small)
    dealt = as_far = 0
    while dealt < shuffles and as_far < ENOUGH_AS_FAR:
        t = deck.welch_t(*deck.deal(min(DEALS_AT_A_TIME, shuffles - dealt), rng))
        as_far += int((math.copysign(1, real) * t >= abs(real) * (1 - 1e-7) - 1e-12).sum())
        dealt += len(t)
    return min(1.0, 2 * (as_far + 1) / (dealt + 1))


class _Deck:
    """Users' centred values, to be dealt to an arm of `size`. Its sum and squares settle t."""

    def __init__(self, centred: Floats, size: int) -> None:
        self.size, self.users, self.squares = size, len(centred), float(centred @ centred)
        ordinary = max(self.users - DEALT_ONE_BY_ONE * self.users // size, 0)
        by_size = np.sort(centred)  # Sorting makes the rows' order irrelevant.
        by_size = by_size[np.abs(by_size).argsort(kind="stable")]
        self.ordinary, self.extreme = by_size[:ordinary], by_size[ordinary:]
        self.mean = float(self.ordinary.mean()) if ordinary else 0.0
        self.variance = float(self.ordinary.var()) if ordinary else 0.0

    def deal(self, deals: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """The arm's sum and its sum of squares, in each deal."""
        extremes = rng.hypergeometric(len(self.extreme), len(self.ordinary), self.size, deals)
        hands = [rng.choice(self.extreme, n, replace=False, shuffle=False) for n in extremes]
        others = self.size - extremes
        left_in_deck = 1 - others / max(len(self.ordinary), 1)
        totals = rng.normal(others * self.mean, np.sqrt(others * self.variance * left_in_deck))
        squares = others * self.variance + totals**2 / np.maximum(others, 1)
        return totals + [hand.sum() for hand in hands], squares + [hand @ hand for hand in hands]

    def welch_t(self, total: Floats | float, squares: Floats | float) -> Floats:
        n, rest = self.size, self.users - self.size
        variance = (squares - total**2 / n) / (n - 1) / n
        variance += (self.squares - squares - total**2 / rest) / (rest - 1) / rest
        rounding = 1e-12 * self.squares / self.users**2 + 1e-300
        return total * (1 / n + 1 / rest) / np.sqrt(np.maximum(variance, rounding))
