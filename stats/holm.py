"""Holm's (1979) correction for several comparisons."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, finite


def holm(pvalues: ArrayLike) -> Floats:
    """P-values raised so that the chance of any false alarm among them stays at alpha."""
    given = finite(pvalues, "The p-values")
    order, corrected = given.argsort(), np.empty_like(given)
    corrected[order] = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1))
    return np.minimum(corrected, 1)
