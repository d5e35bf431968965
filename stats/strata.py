"""Post-stratification: compare the arms within each category, and average by the categories' sizes."""

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import StatsError, finite, flags, one_per_user
from .cuped import by_arm
from .estimator import compare_moments
from .results import Comparison

MOST_STRATA = 100


def post_stratify(
    y: ArrayLike, treated: ArrayLike, category: ArrayLike, *, alpha: float = 0.05
) -> Comparison:
    """A flag for each category, with slopes for each arm, gives exactly that average."""
    treated, labels = flags(treated, "treated"), np.asarray(category)
    one_per_user(treated=treated, category=labels)
    # A mix of text and blanks cannot be sorted until all of it is text.
    names, stratum = np.unique(
        labels.astype(str) if labels.dtype == object else labels, return_inverse=True
    )
    if len(names) > MOST_STRATA:
        raise StatsError(f"Use at most {MOST_STRATA} categories, not {len(names):,}.")
    users = np.bincount(2 * stratum + treated, minlength=2 * len(names))
    if users.size and users.min() < 2:
        raise StatsError(
            f"Category {names[users.argmin() // 2]} has under 2 users in an arm. Merge it with "
            "another."
        )
    marks = [stratum == number for number in range(1, len(names))]
    return compare_moments(
        *by_arm(treated, finite(y, "The metric"), *marks), alpha=alpha, per_arm=True
    )
