"""Holm's (1979) correction for several comparisons."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, finite


def holm(pvalues: ArrayLike) -> Floats:
    """Raise p-values so that the chance of any false alarm among them stays at α (Holm, 1979).

    The smallest of m is multiplied by m, the next by m - 1, and so on, keeping their order.

    Args:
        pvalues: One for each comparison.

    Example:
        >>> from abplayground import stats
        >>> stats.holm([0.01, 0.04])
        array([0.02, 0.04])
    """
    given = finite(pvalues, "The p-values")
    order, corrected = given.argsort(), np.empty_like(given)
    corrected[order] = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1))
    return np.minimum(corrected, 1)


def any_false_alarm(tests: int, alpha: float) -> float:
    """The chance of at least one, among independent tests with no correction."""
    return 1 - (1 - alpha) ** tests
