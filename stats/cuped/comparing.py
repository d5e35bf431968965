"""Compare two arms from their users' values, with any number of covariates."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..choice_of_test import Rows, valid_comparison
from ..inputs import Flags, Floats, arm_flags, finite, floats, one_per_user
from ..moments import Moments
from ..results import Comparison
from .covariates import Covariates


def compare(
    y: ArrayLike, treated: ArrayLike, covariates: ArrayLike | None = None, *, alpha: float = 0.05
) -> Comparison:
    """Welch's test between the treated users and the rest. With covariates, it is CUPED.

    With one covariate, the difference is that of `cuped_adjust(y, x)` between the arms. Where
    events are too few or too skewed for Welch's test, the interval is wider than Welch's.

    Args:
        y: The metric, with one value for each user of both arms.
        treated: True for each user in B, and False for each in A.
        covariates: One column, or a row for each user. They must date from before assignment.
            A blank keeps its user.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import data, stats
        >>> users = data.checkout_v2()
        >>> result = stats.compare(users.orders, users.group == "B", users.pre_visits)
        >>> print(f"{result.lift.value:+.2%}, θ = {result.slopes['pre_visits']:.2f}")
        +4.19%, θ = 0.21
    """
    y = floats(y, "The metric")
    return compare_columns(y, arm_flags(treated), Covariates.of(covariates, y.size), alpha)


def compare_columns(
    y: Floats, treated: Flags, covariates: Covariates, alpha: float, *, per_arm: bool = False
) -> Comparison:
    with np.errstate(invalid="ignore"):  # A blank shows in the moments, which saves a search.
        a, b = by_arm(treated, y, *covariates.columns)
    if not (a.is_finite and b.is_finite):
        covariates = covariates.filled()
        a, b = by_arm(treated, finite(y, "The metric"), *covariates.columns)
    rows = Rows([y, *covariates.columns], ~treated, treated)
    binary = a.is_rate and b.is_rate
    result = valid_comparison(a, b, rows, binary=binary, alpha=alpha, per_arm=per_arm)
    names = tuple(covariates.names[: result.theta.size])
    return replace(result, covariates=names, notes=(*covariates.notes, *result.notes))


def by_arm(treated: ArrayLike, *columns: ArrayLike) -> tuple[Moments, Moments]:
    """Each arm's count, means and covariances: the control's, then the treatment's.

    Args:
        treated: True for each user in B.
        columns: The metric, then any covariates, each with one value a user.

    Example:
        >>> from abplayground import stats
        >>> a, b = stats.by_arm([False, False, True, True], [1, 3, 4, 8])
        >>> a.means, b.means
        (array([2.]), array([6.]))
    """
    treated = arm_flags(treated)
    arrays = [floats(column, "A column") for column in columns]
    for array in arrays:
        one_per_user(treated=treated, values=array)
    control, treatment = Moments.of_groups([~treated, treated], arrays)
    return control, treatment
