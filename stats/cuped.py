"""Compare two arms from their users' values."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, StatsError, finite, flags, floats, one_per_user
from .estimator import compare_moments
from .moments import Moments
from .results import Comparison


def compare(
    y: ArrayLike, treated: ArrayLike, covariates: ArrayLike | None = None, *, alpha: float = 0.05
) -> Comparison:
    """Welch's test of `y` between the treated users and the rest; with covariates, CUPED.

    `covariates` is one column, or a row for each user. They must date from before assignment.
    A NaN in one keeps its user.
    """
    y = floats(y, "The metric")
    columns = covariate_columns(covariates, y.size)
    with np.errstate(invalid="ignore"):  # A blank shows in the moments, which saves a search.
        a, b = by_arm(treated, y, *columns)
    if a.is_finite and b.is_finite:
        return compare_moments(a, b, alpha=alpha)
    columns, blanks = fill_blanks(columns)
    result = compare_moments(*by_arm(treated, finite(y, "The metric"), *columns), alpha=alpha)
    return replace(result, notes=(blanks_note(blanks), *result.notes))


def by_arm(treated: ArrayLike, *columns: ArrayLike) -> tuple[Moments, Moments]:
    """The moments of the control's users, and of the treatment's."""
    treated = flags(treated, "treated")
    arrays = [np.asarray(column) for column in columns]
    for array in arrays:
        one_per_user(treated=treated, values=array)
    control, treatment = Moments.of_groups([~treated, treated], arrays)
    return control, treatment


def covariate_columns(covariates: ArrayLike | None, users: int) -> list[Floats]:
    if covariates is None:
        return []
    table = floats(covariates, "The covariates")
    if table.ndim not in (1, 2) or len(table) != users:
        raise StatsError(f"The covariates need {users:,} rows, but have shape {table.shape}.")
    return [table] if table.ndim == 1 else list(table.T)


def fill_blanks(columns: list[Floats]) -> tuple[list[Floats], int]:
    """Fill each blank with its column's mean, and add a was-missing flag for that column."""
    filled, was_missing, blanks = [], [], 0
    for column in columns:
        if np.isfinite(column).all():
            filled.append(column)
            continue
        missing = np.isnan(column)
        known = finite(column[~missing], "A covariate")
        filled.append(np.where(missing, known.mean() if known.size else 0.0, column))
        was_missing.append(missing.astype(float))
        blanks += int(missing.sum())
    return filled + was_missing, blanks


def blanks_note(blanks: int) -> str:
    return (
        f"Filled {blanks:,} blank covariate value(s) with the mean, and flagged them as missing. "
        "Every user is kept."
    )
