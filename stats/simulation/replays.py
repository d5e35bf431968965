"""Replay a finished test day by day, with its real arms or with reshuffled ones."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..cuped.comparing import by_arm
from ..estimator import compare_moments
from ..inputs import Floats, Seed
from ..moments import Moments
from ..results import Comparison


def replay(days: Iterable[Sequence[ArrayLike]], *, alpha: float = 0.05) -> Comparison:
    """`compare_moments` on each day's users so far. The result is a batch, with one entry a day.

    Args:
        days: For each day, (treated, y, covariates...) of the users who had joined by then.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import data, stats
        >>> days = [data.checkout.as_of(day) for day in (7, 14)]
        >>> stats.replay((day.treated, day.converted) for day in days).lift.value.shape
        (2,)
    """
    arms = [by_arm(treated, *columns) for treated, *columns in days]
    control, treatment = zip(*arms, strict=True)
    return compare_moments(Moments.stack(control), Moments.stack(treatment), alpha=alpha)


def reshuffled_replays(
    histories: Floats, users: NDArray[np.int64], shuffles: int, *, rng: Seed = None
) -> Comparison:
    """A/A replays, of shape (days, shuffles): a fair coin deals the same users to two arms.

    `histories` has shape (days, kinds of user, columns), with NaN before a kind has joined, and
    `users` counts each kind. A user keeps one arm throughout, so the days correlate as they did.
    """
    in_b = np.random.default_rng(rng).binomial(users, 0.5, size=(shuffles, len(users)))
    arms = []
    for dealt in (users - in_b, in_b):
        joined = ~np.isnan(histories[..., 0])
        pairs = zip(histories, joined, strict=True)
        arms.append(
            Moments.stack(
                [Moments.of_counted(day[so_far], dealt[:, so_far]) for day, so_far in pairs]
            )
        )
    return compare_moments(*arms)
