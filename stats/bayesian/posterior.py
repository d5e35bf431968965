"""What a Bayesian analysis returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from ..display import Records, Result, percent
from ..inputs import Floats


@dataclass(frozen=True, repr=False)
class Posterior(Result):
    """`loss_a` is what choosing A is expected to give up, and `loss_b` the same for B.

    The losses are in the metric's units. `median`, the 95% credible interval from `low` to `high`,
    and `density(x)` share one `scale`: the "lift", or the units of the "estimate" that was given.
    """

    chance_b_better: float
    loss_a: float
    loss_b: float
    median: float
    low: float
    high: float
    scale: Literal["lift", "estimate"]
    density: Callable[[ArrayLike], Floats] = field(repr=False, compare=False)
    notes: tuple[str, ...] = ()

    def _tables(self) -> list[Records]:
        (row,) = self.to_dicts()
        lifts = ("median", "low", "high") if self.scale == "lift" else ()
        return [[row | {name: percent(row[name]) for name in lifts}]]
