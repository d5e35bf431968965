"""A design laid out in whole weeks, for a steady intake of users."""

import math
from dataclasses import dataclass, replace

from ..choice_of_test import FEWEST_EVENTS, SMALL_ARM
from ..inputs import StatsError
from .planning import Design, TooLong

MOST_WEEKS = 520


@dataclass(frozen=True)
class Timetable:
    """`design` runs for `weeks`, with `weekly` new users, and finds a lift of `mde`."""

    design: Design
    mde: float
    weekly: int
    weeks: int

    @classmethod
    def for_mde(cls, design: Design, mde: float, weekly: int, every: int) -> Timetable:
        """The weeks that a lift needs, with a look `every` so many weeks, or 0 for one look."""
        design = design.with_looks_every(every * weekly, mde) if every else replace(design, looks=1)
        weeks = design.looks * every or math.ceil(design.users(mde) / weekly)
        if weeks > MOST_WEEKS:
            raise TooLong(
                f"That needs {design.users(mde):,} users, or {weeks:,} weeks. Plan for a larger "
                "effect, or find more users."
            )
        return cls(design, mde, weekly, weeks)

    @classmethod
    def for_weeks(
        cls, design: Design, weeks: int, weekly: int, every: int, *, fall: bool = False
    ) -> Timetable:
        """The smallest rise, or fall, that these weeks can find."""
        if every and weeks % every:
            raise StatsError(f"{weeks} week(s) do not divide into looks every {every} weeks.")
        design = replace(design, looks=weeks // every if every else 1)
        return cls(design, design.mde(weeks * weekly, fall=fall), weekly, weeks)

    @property
    def users(self) -> int:
        return self.weekly * self.weeks

    @property
    def look_weeks(self) -> list[int]:
        every = self.weeks // self.design.looks
        return list(range(every, self.weeks + 1, every))

    @property
    def average_weeks(self) -> float:
        """If the true lift is the MDE. A win waits until every guardrail has been shown safe."""
        outcome = self.design.outcome(self.mde, self.users)
        won = outcome.upper.cumsum()
        for safe in self.design.safe_by_look(self.users):
            won *= safe
        stopped = won + (outcome.lower + outcome.gave_up).cumsum()
        return self.weeks * float(1 - stopped[:-1].sum() / self.design.looks)

    @property
    def weeks_with_no_effect(self) -> float:
        return self.weeks * self.design.outcome(0, self.users, mde=self.mde).expected_information

    @property
    def is_rough(self) -> bool:
        """Whether the first look has too few users or events for the normal approximation."""
        design = self.design
        smaller_arm = (
            self.users * min(design.share_b / design.treatments, 1 - design.share_b) / design.looks
        )
        if design.sd is not None:
            return smaller_arm < SMALL_ARM
        return smaller_arm * min(design.baseline, 1 - design.baseline) < FEWEST_EVENTS
