"""A split that changed. Pooled over a ramp, the arms hold different users, which looks like an effect."""

from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from .. import cells
from ..dates import moments_in_time
from ..errors import DataError
from ..numerals import Floats, numbers
from . import names
from .grouping import Groups
from .model import Units
from .profile import SAMPLED, Codes
from .rows import Rows

# An arm's share must move by this much, or double, and so surely that no coin did it.
LARGE_MOVE, SURELY_NO_COIN = 0.10, 1e-6
# The level at which the check of the split over time fails.
CHECK_FAILS_BELOW = 0.001
# A month's days are each a level, and any more values are cut into fifths.
MOST_LEVELS, FIFTHS = 31, [0.2, 0.4, 0.6, 0.8]
# A share among fewer units than this is mostly noise.
FEWEST_UNITS = 10


def uneven_splits(units: Units, users: Floats | None = None) -> dict[str, Floats]:
    """Return the traits from before the test along which the split moves, after asking about them.

    Each has its users by level and arm. `users` has each row's, in a table of totals.
    """
    table, found = units.table, {}
    if not table.roles.arm or units.unlisted:
        return {}
    rows, some = units.groups.some(SAMPLED)
    arm = some.least(table.arms.codes[rows].astype(float)).astype(np.intp)
    for name in table.unused():
        if name == table.event_time and table.roles.joined:
            continue
        if (level := _levels(table, name, rows, some)) is None:
            continue
        split = _count(level, arm, None if users is None else users[rows])
        is_a_key = users is None or _is_a_key(table, name, _count(level, arm))
        if is_a_key and _moves(split) and not _is_a_flag(table, name):
            found[name] = split
    if not found:
        return {}
    listed = ", ".join(f"“{name}”" for name in found)
    question = (
        f"The arms' shares change a lot along {listed}. Was "
        f"{'that' if len(found) == 1 else 'any of those'} known before the user got an arm?"
    )
    options = {
        "before": "Yes: known before, as a day of entering is",
        "after": "No: measured later, so the test may have changed it",
    }
    return found if table.interview.ask("known before", question, options) == "before" else {}


def shares_hold(period: Codes, arm: Codes) -> bool:
    """Return whether the arms' shares are steady enough to pass the check of the split over time."""
    return _pvalue(_count(period, arm)) >= CHECK_FAILS_BELOW


def _levels(table: Rows, name: str, rows: Codes, units: Groups) -> Codes | None:
    """Return each unit's level, or -1. Return None for a column that is no trait of a unit."""
    profile = table.profile
    kind = profile.kind(name)
    if names.is_called(name, names.ROW_NUMBER) or profile.distinct(name) < 2:
        return None
    has_many = profile.distinct(name) > MOST_LEVELS
    if has_many and profile.holds_ids(name):
        return None
    column = profile.column(name, rows)
    values = None
    with suppress(DataError):  # An unused column may be untidy. Its cells are then only labels.
        if kind == "date":
            values = moments_in_time(column, table.parsing.aside())
        elif kind == "number":
            values = numbers(column, table.parsing.aside())
            if np.nansum(values % 1):
                return None
    if values is None:
        typed = cells.text(column)
        codes = pd.factorize(typed.mask(typed == ""), sort=True)[0]
        values = np.where(codes < 0, np.nan, codes)
    # A unit's first date is a trait. Any other column must be the same in all its rows.
    if kind != "date" and units.vary(values).any():
        return None
    own = units.least(values)
    level, distinct = pd.factorize(own)
    if len(distinct) <= MOST_LEVELS:
        return level
    return np.where(level < 0, -1, np.nanquantile(own, FIFTHS).searchsorted(own))


def _is_a_flag(table: Rows, name: str) -> bool:
    return table.profile.kind(name) == "number" and table.profile.holds_flags(name)


def _is_a_key(table: Rows, name: str, rows: Floats) -> bool:
    """Return whether a column of totals says what a row is for, and is not one of its counts."""
    return table.profile.kind(name) != "number" or bool((rows == rows[:, :1]).all())


def _count(level: Codes, arm: Codes, users: Floats | None = None) -> Floats:
    """Return the users by level and arm, without the empty levels and arms."""
    arms, levels = arm.max() + 1, level.max() + 2
    split = np.bincount((level + 1) * arms + arm, users, levels * arms).reshape(levels, arms)[1:]
    return split[split.any(axis=1)][:, split.any(axis=0)].astype(float)


def _moves(split: Floats) -> bool:
    # With one arm in each level, the column is the arm by another name.
    if not ((split > 0).sum(axis=1) > 1).any() or _pvalue(split) >= SURELY_NO_COIN:
        return False
    large = split[split.sum(axis=1) >= FEWEST_UNITS]
    shares = large / large.sum(axis=1, keepdims=True)
    low, high = shares.min(axis=0, initial=1), shares.max(axis=0, initial=0)
    return bool(((high - low > LARGE_MOVE) | (high >= 2 * low)).any())


def _pvalue(split: Floats) -> float:
    """Return Pearson's chi-square test that every level divides between the arms alike."""
    if min(split.shape) < 2:
        return 1.0
    expected = np.outer(split.sum(axis=1), split.sum(axis=0)) / split.sum()
    df = (split.shape[0] - 1) * (split.shape[1] - 1)
    return float(chdtrc(df, ((split - expected) ** 2 / expected).sum()))
