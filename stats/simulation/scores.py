"""Score a run of ship-or-drop decisions against the truth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..inputs import Flags, Floats, Number
from ..sequential.monitor import first_stop


@dataclass(frozen=True)
class Score:
    """Totals over the tests of a game. `claimed` adds up the lifts reported for the shipped tests."""

    false_wins: Number
    missed_wins: Number
    days: Number
    claimed: Number
    gained: Number
    shipped: Number

    def net(self, cost: Number) -> Number:
        """The true gain, minus a cost for each shipped change."""
        return self.gained - cost * self.shipped


def break_even_cost(lax: Score, strict: Score) -> float:
    """The cost of shipping at which two rules gain the same on average."""
    return float((lax.gained - strict.gained).mean() / (lax.shipped - strict.shipped).mean())


def follow_rule(z: Floats, line: Floats) -> tuple[Flags, NDArray[np.intp]]:
    """Whether each daily path ships, and its days. A test that ends without a win is dropped."""
    stops = first_stop(z[..., : len(line)], line)
    return stops.won, stops.look + 1


def score_decisions(
    shipped: Flags, days: NDArray[np.intp], estimates: Floats, truth: Floats
) -> Score:
    """Tests run along the last axis; `estimates` has a further one for the days."""
    reported = np.take_along_axis(estimates, np.maximum(days - 1, 0)[..., None], axis=-1)[..., 0]
    totals = (
        shipped & (truth <= 0),
        ~shipped & (truth > 0),
        days,
        shipped * reported,
        shipped * truth,
        shipped,
    )
    return Score(*(each.sum(axis=-1) for each in totals))
