"""Rows that belong together, such as one user's, and how their values become one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .. import cells
from ..numerals import Floats
from .profile import Codes

type Rule = Literal["any", "sum", "mean"]
type Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Groups:
    """`of_row` has each row's group, numbered from 0, or -1 for none. A group may have no rows."""

    of_row: Codes
    count: int

    @classmethod
    def of(cls, codes: Codes) -> Groups:
        return cls(codes, int(codes.max(initial=-1)) + 1)

    @cached_property
    def are_the_rows(self) -> bool:
        """Return whether each row is a group of its own, in order. Nothing then needs adding up."""
        is_as_long = self.count == len(self.of_row)
        return is_as_long and np.array_equal(self.of_row, np.arange(self.count))

    @cached_property
    def sizes(self) -> Codes:
        return np.bincount(self.of_row + 1, minlength=self.count + 1)[1:]

    @cached_property
    def repeat(self) -> bool:
        """Return whether any group has several rows."""
        return not self.are_the_rows and bool(self.sizes.max(initial=0) > 1)

    def without(self, dropped: Flags) -> Groups:
        """Return the groups that are not dropped, numbered from 0 again."""
        number = np.where(dropped, -1, np.cumsum(~dropped) - 1)
        return Groups(np.append(number, -1)[self.of_row], int((~dropped).sum()))

    def some(self, wanted: int, among: Flags | None = None) -> tuple[Codes, Groups]:
        """Return the rows of about this many groups, from all over the table, and their groups."""
        chosen = cells.sample_rows(self.count if among is None else int(among.sum()), wanted)
        is_chosen = np.zeros(self.count + 1, bool)
        is_chosen[chosen if among is None else np.flatnonzero(among)[chosen]] = True
        rows = np.flatnonzero(is_chosen[self.of_row])
        return rows, Groups.of(np.unique(self.of_row[rows], return_inverse=True)[1])

    def have(self, rows: Flags) -> Flags:
        """Return a mask of the groups that have any of these rows."""
        found = np.zeros(self.count + 1, bool)
        found[self.of_row[rows]] = True
        return found[:-1]

    def reduce(self, values: Floats, rule: Rule, counts: Flags | bool = True) -> Floats:
        """Return one value for each group, from its rows that count.

        With no such row, "any" and "sum" give 0, and "mean" gives NaN. A group whose rows are all
        blank was not measured, and is NaN by any rule.
        """
        if self.are_the_rows and counts is True and rule != "any":
            return values
        known = ~np.isnan(values)
        rows = np.flatnonzero(known & counts if rule == "mean" else known & counts & (values != 0))
        group = self.of_row[rows] + 1
        number = np.bincount(group, minlength=self.count + 1)[1:]
        total = np.bincount(group, values[rows], self.count + 1)[1:].astype(float)
        if rule == "mean":
            return np.where(number > 0, total / np.maximum(number, 1), np.nan)
        reduced: Floats = total if rule == "sum" else np.where(number > 0, 1.0, 0.0)
        if not known.all():
            reduced[(self.sizes > 0) & ~self.have(known)] = np.nan
        return reduced

    def least(self, values: Floats, rows: Flags | slice = slice(None)) -> Floats:
        """Return each group's least value in these rows, or NaN if it has none."""
        if self.are_the_rows and isinstance(rows, slice):
            return values
        least = np.full(self.count + 1, np.nan)
        np.fmin.at(least, self.of_row[rows], values[rows])
        return least[:-1]

    def vary(self, values: Floats) -> Flags:
        """Return a mask of the groups whose rows have different values, apart from blanks."""
        if not self.repeat:
            return np.zeros(self.count, bool)
        return self.have(values > np.append(self.least(values), np.nan)[self.of_row])
