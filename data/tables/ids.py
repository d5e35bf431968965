"""Tell one unit from another, and give each its arm."""

import numpy as np
import pandas as pd

from . import arms
from .grouping import Flags, Groups
from .model import Units
from .profile import Codes, first_rows
from .rows import MANY, Rows

# An id with this many times the usual rows may stand for everyone who had none.
CROWDED = 20


def listed_units(rows: Rows, randomised: str | None) -> Units:
    """Return a unit for each id that has an arm, or for each row if there is no id.

    `randomised` names the column that the coin was tossed for: the id, or a cluster of ids.
    """
    if randomised is None:
        rows.drop(arms.fill_blanks(rows), arms.NO_ARM)
        return Units.one_for_each_row(rows)
    ids = _usable_ids(rows, randomised)
    ids = drop_rows(rows, ids, ids < 0, f"with no {randomised}")
    ids = drop_rows(rows, ids, arms.fill_blanks(rows, ids), arms.NO_ARM)
    if rows.roles.unit == randomised:
        groups, arm = Groups.of(ids), rows.arms.codes
        return Units(rows, groups, arm if groups.are_the_rows else arm[first_rows(ids)])
    # A customer of two stores is a unit in each, and so is a row with no customer's id.
    own = rows.profile.ids(str(rows.roles.unit))
    own = np.where(own < 0, len(own) + np.arange(len(own)), own)
    users = pd.factorize(own * len(ids) + ids)[0]
    first = first_rows(users)
    return Units(rows, Groups.of(users), rows.arms.codes[first], cluster=ids[first])


def without_ids_in_two_arms(units: Units, randomised: str) -> tuple[Units, int]:
    """Return the units that stayed in one arm, and how many randomised ids did not."""
    rows, reason = units.table, f"whose {randomised} is in more than one arm"
    torn = np.zeros(len(units.arm), bool)
    if units.groups.repeat:
        torn = units.groups.have(np.append(units.arm, -1)[units.groups.of_row] != rows.arms.codes)
    if units.cluster is None:
        return units.leave_out(torn, reason), int(torn.sum())
    clusters = Groups.of(units.cluster)
    torn_clusters = clusters.have(torn) | clusters.vary(units.arm.astype(float))
    return units.leave_out(torn_clusters[units.cluster], reason), int(torn_clusters.sum())


def drop_rows(rows: Rows, ids: Codes, dropped: Flags, reason: str) -> Codes:
    """Drop some rows, and return the remaining rows' ids, numbered from 0 again."""
    if not dropped.any():
        return ids
    rows.drop(dropped, reason)
    return pd.factorize(ids[~dropped])[0]


def _usable_ids(rows: Rows, unit: str) -> Codes:
    """Return each row's id, or -1, after asking what many blank or placeholder ids mean."""
    ids = rows.profile.ids(unit)
    if ids.max() + 1 == len(ids):
        return ids
    sizes = np.bincount(ids + 1)[1:]
    crowded = sizes > max(CROWDED * np.median(sizes) if len(sizes) else 0, MANY * len(ids))
    blank = np.append(crowded, True)[ids]
    if blank.mean() <= MANY:
        return ids
    options = {"own": "A different user each", "out": "Not in the test"}
    found = f"{blank.sum():,} of {len(ids):,} rows have no {unit}"
    if crowded.any():
        example = rows.profile.column(unit).iloc[int((ids == crowded.argmax()).argmax())]
        found += f", or one that very many share, such as “{str(example)[:40]}”"
        options["real"] = "The shared id is a real one"
    question = f"{found}. If only some users get one, choose another id. Otherwise, what are they?"
    answer = rows.interview.ask("blank ids", question, options)
    if answer == "real":
        return ids
    if answer == "out":
        return np.where(blank, -1, ids)
    return pd.factorize(np.where(blank, ids.max() + blank.cumsum(), ids))[0]
