"""Likely roles. A covariate is never suggested: nothing in a table says when it was measured."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .. import cells, limits
from . import names
from .names import is_called, mentions, named, words
from .profile import Profile, repeats_in_one_arm
from .roles import Roles
from .timing import likely_dates, may_be_entry

# An id that is blank more often than this is not every user's.
NEARLY_FULL = 0.95


@dataclass(frozen=True)
class Suggestion:
    arm: str | None
    metric: str | None
    unit: str | None
    joined: str | None

    def complete(self, roles: Roles) -> Roles:
        """Return the roles with a missing id filled in, from a column that has no other role."""
        taken = {roles.arm, roles.joined, *roles.outcomes, *roles.covariates}
        return replace(roles, unit=roles.unit or (None if self.unit in taken else self.unit))


def suggest(table: pd.DataFrame | Profile) -> Suggestion:
    r"""The likely arm, metric, id and date of joining, from the values. Any may be None.

    Args:
        table: Any DataFrame, or its `Profile`.

    Example:
        >>> from abplayground import data
        >>> table = data.read_table(b"user_id,arm,orders\n1,A,0\n2,A,3\n3,B,1\n4,B,2\n", "test.csv")
        >>> data.suggest(table).unit
        'user_id'
    """
    profile = Profile.of(table)
    arm = _arm(profile)
    dates = likely_dates(profile, {arm})
    joined = next((name for name in dates if may_be_entry(profile, name)), None)
    unit = _unit(profile, arm, {arm, *dates})
    return Suggestion(arm, _metric(profile, {arm, unit, *dates}), unit, joined)


def suggest_control(arms: Sequence[str]) -> str | None:
    """The arm whose name says that it is the control, or None.

    Args:
        arms: The arms' names.

    Example:
        >>> from abplayground import data
        >>> data.suggest_control(["New page", "Control group"])
        'Control group'
    """
    found = [arm for arm in named(arms, names.CONTROL) if not mentions(arm, "not?|non")]
    return found[0] if len(found) == 1 else None


def _arm(profile: Profile) -> str | None:
    """A column that holds a control comes first. Then names decide, and then the labels A and B."""
    labels = {
        name: profile.first_values(name)
        for name in profile.names
        if 2 <= profile.distinct(name) <= limits.ARMS
    }
    with_control = [name for name in labels if named(labels[name], names.CONTROL, whole=True)]
    likely = [
        *named(labels, names.SURELY_ARM),
        *([cells.SOURCE] if cells.SOURCE in labels else []),
        *named(labels, names.MAYBE_ARM),
        *with_control,
        *(name for name in labels if {"a", "b"} <= set(labels[name]) <= {*"abcd", ""}),
    ]
    return min(likely, key=lambda name: name not in with_control, default=None)


def _metric(profile: Profile, taken: Set[str | None]) -> str | None:
    free = [name for name in profile.names if name not in taken and profile.kind(name) == "number"]
    free = [name for name in free if not mentions(name, "id|pre|before|prior|previous|baseline")]
    return next(iter(named(free, names.METRIC) or free * (len(free) == 1)), None)


def could_be_units(profile: Profile, name: str) -> bool:
    """Whether a column could identify what was randomised, whatever its arms say."""
    if is_called(name, names.UNIT) and words(name).endswith(("id", "key")):
        return profile.distinct(name) > 0
    return profile.holds_ids(name) and not mentions(name, f"{names.NOT_A_UNIT}|{names.METRIC}")


def _unit(profile: Profile, arm: str | None, taken: Set[str | None]) -> str | None:
    """The coarsest id that stays in one arm. One that does not is a last resort, and fails a check."""
    arms = profile.codes(arm) if arm else np.zeros(len(profile.sampled), np.intp)
    ranks = {}
    for name in profile.names:
        numbers_each_files_rows = words(name) == "id" and cells.SOURCE in profile.names
        is_named, is_id = is_called(name, names.UNIT), could_be_units(profile, name)
        if name in taken or numbers_each_files_rows or not (is_named or is_id):
            continue
        repeats, same = repeats_in_one_arm(profile.codes(name), arms)
        in_several_arms = repeats - same > 0.2 * repeats
        if profile.distinct(name) and (is_id or not in_several_arms):
            ranks[name] = (
                is_called(name, names.ROW_NUMBER),
                not is_named or words(name) == "id",
                in_several_arms,
                profile.filled(name) < NEARLY_FULL,
                not is_id,
                profile.distinct(name),
                not mentions(name, "id"),
            )
    return min(ranks, key=ranks.__getitem__, default=None)
