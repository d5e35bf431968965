"""Give each row its randomised unit, and each unit its one arm."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..numerals import Floats
from .profile import Codes
from .rows import MANY, Rows

Rule = Literal["any", "sum", "mean"]
# An id with this many times the usual rows may stand for everyone who had none.
CROWDED = 20


@dataclass(frozen=True)
class Units:
    """`of_row` numbers each row's unit from 0, and `arm` has an entry a unit."""

    of_row: Codes
    arm: Codes

    @property
    def repeat(self) -> bool:
        return len(self.of_row) > len(self.arm)

    def reduce(self, values: Floats, rule: Rule) -> Floats:
        """Blank rows are passed over, and a unit with only blanks is NaN."""
        if not self.repeat:
            return values
        known = ~np.isnan(values)
        rows = np.bincount(self.of_row, known, len(self.arm))
        total = np.bincount(self.of_row, np.where(known, values, 0), len(self.arm))
        sums: Floats = np.where(rows > 0, total, np.nan)
        return sums if rule == "sum" else np.sign(sums) if rule == "any" else sums / rows

    def least(self, values: Floats) -> Floats:
        if not self.repeat:
            return values
        least = np.full(len(self.arm), np.nan)
        np.fmin.at(least, self.of_row, values)
        return least


def usable_ids(rows: Rows, unit: str) -> Codes:
    """Each row's id, or -1, after asking what many blank or placeholder ids mean."""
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
    return np.where(blank, ids.max() + blank.cumsum() if answer == "own" else -1, ids)


def leave_out(rows: Rows, ids: Codes, dropped: NDArray[np.bool_], reason: str) -> Codes:
    """Drop some rows, and number the remaining ids from 0 again."""
    rows.drop(dropped, reason)
    ids = ids[~dropped] if dropped.any() else ids
    present = np.bincount(ids) > 0
    return ids if present.all() else (np.cumsum(present) - 1)[ids]


def in_several_arms(ids: Codes, arm: Codes) -> NDArray[np.bool_]:
    """For each id."""
    if ids.max() + 1 == len(ids):
        return np.zeros(len(ids), bool)
    return np.bincount(ids, units_of(ids, arm).arm[ids] != arm) > 0


def units_of(ids: Codes, arm: Codes) -> Units:
    if ids.max() + 1 == len(ids):
        return Units(np.arange(len(ids)), arm)
    of_unit = np.empty(ids.max() + 1, np.intp)
    of_unit[ids] = arm
    return Units(ids, of_unit)
