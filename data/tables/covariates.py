"""A covariate's cells as one value for each unit."""

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..errors import DataError
from ..numerals import Floats
from .model import Units


def covariate_values(units: Units, name: str) -> NDArray[np.generic] | None:
    """Return each unit's mean, never its sum; or None if the user says that it came too late.

    A category becomes a flag for each of its values but the commonest.
    """
    table, groups = units.table, units.groups
    if name not in table.roles.categories and table.profile.kind(name) == "number":
        values = table.numbers(name)
        is_kept = not groups.vary(values).any() or _is_from_before(units, name)
        return groups.reduce(values, "mean") if is_kept else None
    kinds = table.profile.labels(name)
    if len(kinds.names) > limits.CATEGORIES:
        raise DataError(
            f"Column “{name}” has {len(kinds.names):,} different values. A covariate must be "
            f"numbers, or a category with at most {limits.CATEGORIES}."
        )
    codes = np.where(kinds.codes < 0, np.nan, kinds.codes)
    if not groups.vary(codes).any():
        own = np.nan_to_num(groups.least(codes), nan=-1).astype(np.intp)
        return own[:, None] == _all_but_the_commonest(own)
    if not _is_from_before(units, name):
        return None
    shares: list[Floats] = [
        groups.reduce(1.0 * (kinds.codes == code), "mean")
        for code in _all_but_the_commonest(kinds.codes[groups.of_row >= 0])
    ]
    return np.array(shares, np.float32).T


def _all_but_the_commonest(codes: NDArray[np.intp]) -> NDArray[np.intp]:
    sizes = np.bincount(codes + 1)
    present = np.flatnonzero(sizes)
    return (present[present != sizes.argmax()] if len(present) > 1 else present) - 1


def _is_from_before(units: Units, name: str) -> bool:
    """Ask about a covariate that changes between one user's rows, and so may not date from before."""
    table = units.table
    if not table.roles.arm:
        table.note("A covariate takes the mean of a unit's rows.")
        return True
    question = (
        f"“{name}” changes between one user's rows, so the test may have changed it. Adjusting "
        "for it would then hide part of the effect. When was it measured?"
    )
    options = {"out": "During the test: leave it out", "mean": "All before: take each user's mean"}
    if table.interview.ask(f"covariate:{name}", question, options) == "mean":
        return True
    table.note(f"“{name}” changes during the test, so it is not a covariate.")
    return False
