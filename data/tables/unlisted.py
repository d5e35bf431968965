"""Users who did nothing, and so are known only from the arms' sizes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .. import limits
from ..errors import DataError
from .grouping import Groups
from .model import Units

NO_TRAITS = "Only the listed users have traits and dates, and the test decided who is listed."


def with_unlisted(units: Units, sizes: Mapping[Any, float]) -> Units:
    """Return the listed units, and after them as many with no row as fill each arm to its size."""
    table = units.table
    if table.roles.covariates:
        raise DataError(
            f"A covariate needs a row for every user. {NO_TRAITS} Adjusting for it would give a "
            "wrong effect."
        )
    if units.cluster is not None or not table.roles.arm:
        raise DataError("The arms' sizes need a test in which the coin was tossed for each user.")
    if not hasattr(sizes, "items"):
        raise DataError("Give each size with its arm's name, as in users={arm: size, ...}.")
    by_arm = {table.arms.name_of(label): size for label, size in sizes.items()}
    if missing := [f"“{arm}”" for arm in table.arms.names if arm not in by_arm]:
        raise DataError(f"Give every arm's size. There is none for {', '.join(missing)}.")
    in_the_column = table.profile.labels(table.roles.arm)
    with_no_row = [arm for arm in by_arm if in_the_column.code_of(arm) is None]
    table.arms = replace(table.arms, names=[*table.arms.names, *with_no_row])
    listed = np.bincount(units.arm, minlength=len(table.arms.names)).tolist()
    for arm, fewest in zip(table.arms.names, listed, strict=True):
        _check_size(arm, by_arm[arm], fewest)
    if sum(by_arm.values()) > limits.USERS:
        raise DataError(
            f"The arms' sizes may add up to {limits.USERS:,}. For more, type each arm's mean and "
            "SD, or use the warehouse query."
        )
    unlisted = np.array([int(by_arm[arm]) for arm in table.arms.names]) - listed
    arm_of_unit = np.append(units.arm, np.repeat(np.arange(len(unlisted)), unlisted))
    entered = units.entered
    if entered is not None:
        entered = np.append(entered, np.full(unlisted.sum(), np.nan))
    table.note(f"{unlisted.sum():,} more users have no row, and are taken to have done nothing.")
    groups = Groups(units.groups.of_row, len(arm_of_unit))
    return Units(table, groups, arm_of_unit, entered, unlisted=int(unlisted.sum()))


def _check_size(arm: str, size: object, listed: int) -> None:
    if not isinstance(size, int | float | np.number) or not float(size).is_integer():
        raise DataError(f"The size of “{arm}” must be a whole number, and not {size!r}.")
    if size < listed:
        raise DataError(
            f"“{arm}” has {listed:,} users in the table, so its size cannot be {size:,}."
        )
