"""Post-stratification: compare the arms within each category, and average by the categories' sizes."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import StatsError, arm_flags, floats, one_per_user
from ..results import Comparison
from .comparing import compare_columns
from .covariates import Covariates

MOST_STRATA = 100


def post_stratify(
    y: ArrayLike, treated: ArrayLike, category: ArrayLike, *, alpha: float = 0.05
) -> Comparison:
    """The difference within each category, averaged by their sizes: Σ share × difference.

    A flag for each category, with slopes for each arm, gives exactly that average.

    Args:
        y: The metric, with one value a user.
        treated: True for each user in B.
        category: Each user's label, from before assignment.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import data, stats
        >>> users = data.checkout_v2()
        >>> round(stats.post_stratify(users.orders, users.group == "B", users.city).lift.value, 2)
        0.05
    """
    treated, labels = arm_flags(treated), np.asarray(category)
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
    marks = [1.0 * (stratum == number) for number in range(1, len(names))]
    flags = Covariates(list(map(str, names[1:])), marks)
    return compare_columns(floats(y, "The metric"), treated, flags, alpha, per_arm=True)
