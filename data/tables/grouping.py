"""Give each row its randomised unit, and each unit its one arm."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..numerals import Floats
from .profile import Codes

Rule = Literal["any", "sum", "mean"]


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
