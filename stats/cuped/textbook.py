"""CUPED as a textbook writes it (Deng, Xu, Kohavi and Walker, 2013). Start here."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, StatsError, finite, one_per_user


def cuped_theta(y: ArrayLike, x: ArrayLike) -> float:
    """The slope that leaves the least variance: θ = Cov(Y, X) / Var(X).

    Args:
        y: The metric of every user, in both arms together.
        x: The same users' covariate, measured before they were assigned.

    Example:
        >>> from abplayground import stats
        >>> stats.cuped_theta([2, 4, 9], [1, 2, 3])
        3.5
    """
    y, x = _columns(y, x)
    if np.ptp(x) == 0:  # A covariate that never varies predicts nothing.
        return 0.0
    return float(np.cov(y, x)[0, 1] / np.var(x, ddof=1))


def cuped_adjust(y: ArrayLike, x: ArrayLike, theta: float | None = None) -> Floats:
    """Each user's metric, minus what their past predicts: Y - θ (X - mean X).

    The mean stays as it was, and the variance falls by ρ². Compare the arms on these values.

    Args:
        y: The metric of every user, in both arms together.
        x: The same users' covariate, measured before they were assigned.
        theta: The slope. By default it is the best one, from `cuped_theta`.

    Example:
        >>> from abplayground import stats
        >>> stats.cuped_adjust([2, 4, 9], [1, 2, 3])
        array([5.5, 4. , 5.5])
    """
    y, x = _columns(y, x)
    if theta is None:
        theta = cuped_theta(y, x)
    return y - theta * (x - x.mean())


def _columns(y: ArrayLike, x: ArrayLike) -> tuple[Floats, Floats]:
    y, x = finite(y, "The metric"), finite(x, "The covariate")
    one_per_user(y=y, x=x)
    if len(y) < 2:
        raise StatsError(f"CUPED needs at least 2 users, not {len(y)}.")
    return y, x
