"""A test is two tables: the units that were given an arm, and the events that happened to them.

Every shape of rows is a way of writing these two. A table of users is both at once, with one event
for each unit. A log is the events, and its ids are the units. Two files are one each.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..numerals import Floats
from .grouping import Flags, Groups
from .profile import Codes
from .rows import Rows


@dataclass(frozen=True)
class Units:
    """Who was in the test.

    Attributes:
        table: The rows that name the units, and hold their traits.
        groups: Which of those rows are each unit's.
        arm: Each unit's index into the table's arms.
        entered: Each unit's time of entering in days, or NaN. None if no such time is known.
        cluster: The store, class or block of time that each is in, if the coin was tossed for those.
        unlisted: How many of the units have no row, and are known only from the arms' sizes.
    """

    table: Rows
    groups: Groups
    arm: Codes
    entered: Floats | None = None
    cluster: Codes | None = None
    unlisted: int = 0

    @classmethod
    def one_for_each_row(cls, table: Rows) -> Units:
        return cls(table, Groups.of(np.arange(len(table))), table.arms.codes)

    def leave_out(self, dropped: Flags, reason: str) -> Units:
        """Return the other units. The table keeps count of the rows that went, by their reason."""
        if not dropped.any():
            return self
        self.table.count_left_out(
            int(self.groups.sizes[dropped].sum()), reason, is_all=bool(dropped.all())
        )
        return replace(
            self,
            groups=self.groups.without(dropped),
            arm=self.arm[~dropped],
            entered=None if self.entered is None else self.entered[~dropped],
            cluster=None if self.cluster is None else self.cluster[~dropped],
        )


@dataclass(frozen=True)
class Events:
    """What happened.

    Attributes:
        table: The rows that hold the events' times, labels and values.
        groups: Which of those rows are each unit's. A unit may have none.
        is_log: Whether a row is one thing that a unit did, and not the unit's own total.
    """

    table: Rows
    groups: Groups
    is_log: bool
