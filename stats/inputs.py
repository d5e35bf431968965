"""Checks on arguments, so that a bad one gets a sentence and never a wrong number."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Seed = int | np.random.Generator | None
# A float for one test, or an array with an entry for each test of a batch.
type Number = Any


class StatsError(ValueError):
    """The question has no answer for this input. The message names the cause."""


def floats(values: ArrayLike, name: str) -> Floats:
    try:
        if hasattr(values, "isna"):  # Only pandas itself can turn its blanks into NaN.
            return values.to_numpy(dtype=float, na_value=np.nan)  # type: ignore[union-attr]
        return np.asarray(values, dtype=float)
    except TypeError, ValueError:
        raise StatsError(f"{name} must hold numbers only.") from None


def finite(values: ArrayLike, name: str) -> Floats:
    array = floats(values, name)
    if not np.isfinite(array).all():
        count = np.count_nonzero(~np.isfinite(array))
        raise StatsError(f"{name} must be finite: found {count:,} missing or infinite.")
    return array


def flags(values: ArrayLike, name: str, advice: str = "") -> Flags:
    array = np.asarray(values)
    if array.dtype == bool:
        return array
    with suppress(StatsError):
        numbers = floats(values, name)
        if ((numbers == 1) | (numbers == 0)).all():
            return numbers == 1
    raise StatsError(f"{name} must hold only True and False, or 1 and 0, with no blanks.{advice}")


def arm_flags(treated: ArrayLike) -> Flags:
    advice = (
        ' If it holds the arms\' labels, say which is the treatment, as in: table["arm"] == "B"'
    )
    return flags(treated, "treated", advice)


def one_per_user(**arrays: NDArray[Any]) -> None:
    shapes = {name: array.shape for name, array in arrays.items()}
    if len(set(shapes.values())) > 1 or any(len(shape) != 1 for shape in shapes.values()):
        found = ", ".join(f"{name} has shape {shape}" for name, shape in shapes.items())
        raise StatsError(f"Give one value for each user: {found}.")


def fraction(value: float, name: str) -> None:
    if not 0 < value < 1:
        raise StatsError(f"{name} must lie between 0 and 1, not {value}.")


def positive(value: float, name: str) -> None:
    if not 0 < value < np.inf:
        raise StatsError(f"{name} must be above 0, not {value}.")


def counts(converted: Number, users: Number, arm: str) -> None:
    """Conversions out of users, as whole numbers that could have happened."""
    for value, name in ((np.ravel(users), "users"), (np.ravel(converted), "conversions")):
        wrong = value[~(np.isfinite(value) & (value >= 0) & (np.floor(value) == value))]
        if wrong.size:
            raise StatsError(f"{arm}'s {name} must be a whole number, 0 or more, not {wrong[0]:g}.")
    if (over := np.ravel(np.greater(converted, users))).any():
        found, most = (
            np.broadcast_to(each, over.shape)[over][0] for each in map(np.ravel, (converted, users))
        )
        raise StatsError(f"{arm} has more conversions ({found:,.0f}) than users ({most:,.0f}).")
