"""A game's moves so far, and their short form in the link."""

import re
from dataclasses import dataclass, replace

from data import game
from pages.parts.settings import Control


@dataclass(frozen=True)
class Play:
    """`days` has an entry for each test begun, and `shipped` one for each test decided."""

    days: tuple[int, ...] = (1,)
    shipped: tuple[bool, ...] = ()

    @property
    def over(self) -> bool:
        return len(self.shipped) == game.TESTS

    @property
    def budget(self) -> int:
        return game.BUDGET - sum(self.days)

    @property
    def can_wait(self) -> int:
        return 0 if self.over else min(self.budget, game.MOST_DAYS - self.days[-1])

    def wait(self, days: int) -> Play:
        return replace(self, days=(*self.days[:-1], self.days[-1] + min(days, self.can_wait)))

    def decide(self, ship: bool) -> Play:
        """With the budget gone, the tests that are left are dropped unseen."""
        if self.over:
            return self
        left = game.TESTS - len(self.shipped) - 1
        if left and self.budget:
            return Play((*self.days, 1), (*self.shipped, ship))
        return Play(self.days + (0,) * left, (*self.shipped, ship) + (False,) * left)


class Moves(Control):
    """Each test's days, then s for shipped or d for dropped: 8s14d3."""

    def text(self, value: Play) -> str:
        ends = ["s" if shipped else "d" for shipped in value.shipped] + [""]
        return "".join(f"{days}{end}" for days, end in zip(value.days, ends, strict=False) if days)

    def parse(self, text: str) -> Play:
        play = Play()
        for days, end in re.findall(r"([1-9]\d?)([sd]?)", text[:100]):
            play = play.wait(int(days) - 1)
            play = play.decide(end == "s") if end else play
        return play
