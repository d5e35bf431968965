"""How an analyst says that a test has several looks, and what the monitor makes of that."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from ..inputs import Floats, StatsError, finite, positive
from ..results import Estimate
from .boundaries import LEAST_GROWTH, SPENDING_PLANS, THE_END, Boundary, Plan, boundary
from .characteristics import mde_drift, operating_characteristics
from .futility import with_futility
from .monitor import Monitoring, monitor


@dataclass(frozen=True)
class Followed:
    """`looks` indexes the given looks that counted. `last` says if the latest ends the test."""

    monitoring: Monitoring
    looks: list[int]
    last: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Planned:
    """A test that was planned for a size, and is read at several looks.

    A look's information is its share of the planned users, or of the planned days if that is
    smaller. Early users go on converting, so their number alone overstates what is known.

    Args:
        users: The planned size, in all arms.
        earlier: The users at each earlier look.
        ended: Declares this look the planned end, even if it is short of users.
        plan: The line. `obf` and `pocock` are spent at the pace of `scheduled` equal looks.
        scheduled: How many equal looks the plan has.
        elapsed: The share of the planned days at each look, this one last. With it, the test ends
            on its last day, however many users came. Without it, users alone count.
        between_looks: Says that this look is not in the plan. It can find harm, but no winner.
        drift: The planned MDE, as the z that it expects at the end. It gives the chance of winning.
        futility: Give up when that chance is under this.
        earlier_z: By treatment, the primary metric's z at each earlier look, or NaN. One that
            crossed its line stays crossed.
        shown_safe: The guardrails that an earlier look showed safe, as (metric, treatment).
        shown_harmed: The same for harm. It stands, unless the guardrail is now shown safe.
        held_back: The same for those that held a win back at the latest look. Between looks, they
            still do.

    Example:
        >>> from abplayground import stats
        >>> second_of_four_weeks = stats.Planned(40_000, [14_000], elapsed=[0.25, 0.5])
    """

    users: float
    earlier: Sequence[float] = ()
    ended: bool = False
    plan: Plan = "obf_spending"
    scheduled: int = 4
    elapsed: Sequence[float] = ()
    between_looks: bool = False
    drift: float | None = None
    futility: float | None = None
    earlier_z: Mapping[str, Sequence[float]] = field(default_factory=dict)
    shown_safe: Collection[tuple[str, str]] = ()
    shown_harmed: Collection[tuple[str, str]] = ()
    held_back: Collection[tuple[str, str]] = ()

    def __post_init__(self) -> None:
        if self.futility is not None and self.drift is None:
            raise StatsError("A futility line needs the planned MDE's drift.")

    def line(self, alpha: float) -> Boundary:
        """As it was planned, to the end."""
        line = boundary(self.scheduled, self.plan, alpha=alpha)
        return with_futility(line, self.drift or 0, self.futility) if self.futility else line

    def before(self, arm: str) -> tuple[Sequence[float], Sequence[float]]:
        """The users and this treatment's z at the earlier looks."""
        z = self.earlier_z.get(arm, [np.nan] * len(self.earlier))
        if len(z) != len(self.earlier):
            raise StatsError(f"earlier_z needs a z for each of {len(self.earlier)} earlier looks.")
        return self.earlier, z

    def follow(self, estimates: Estimate, users: Floats, alpha: float) -> Followed:
        """Monitor a test with these estimates and users, one entry a look."""
        positive(self.users, "The planned size")
        information = progress = users / self.users
        if len(self.elapsed):
            progress = finite(self.elapsed, "elapsed")
            if (
                progress.shape != users.shape
                or progress.min() <= 0
                or (np.diff(progress) < 0).any()
            ):
                raise StatsError(
                    f"Give the share of the planned days at each of {len(users)} look(s), in "
                    "order, and above 0."
                )
            information = np.minimum(information, progress)
        at_the_end = progress >= THE_END
        looks = _growing_looks(information[: at_the_end.argmax() + 1 if at_the_end.any() else None])
        last = (bool(at_the_end.any()) or self.ended) and not self.between_looks
        if self.between_looks:
            unread = Estimate.unknown(estimates.value[-1])
            estimates = Estimate.stack([*(estimates[n] for n in range(len(users) - 1)), unread])
        plan: Plan | Boundary = self.plan
        if plan not in SPENDING_PLANS:
            plan = boundary(self.scheduled, plan, alpha=alpha)
        monitoring = monitor(estimates[looks], information[looks], plan, alpha=alpha, last=last)
        assert monitoring.boundary
        return Followed(monitoring, looks, last, self._notes(monitoring.boundary, last, alpha))

    def up_to(self, look: int, users: Floats) -> Planned:
        """The same plan, as it stood at one of these looks."""
        return replace(
            self,
            earlier=tuple(users[:look].tolist()),
            ended=self.ended and look == len(users) - 1,
            elapsed=tuple(self.elapsed[: look + 1]),
            between_looks=self.between_looks and look == len(users) - 1,
            earlier_z={},
        )

    def _notes(self, line: Boundary, last: bool, alpha: float) -> tuple[str, ...]:
        notes, steps = [], line.information * self.scheduled
        on_schedule = np.allclose(steps, np.arange(1, len(steps) + 1), rtol=0, atol=0.02)
        if self.plan not in SPENDING_PLANS and not (on_schedule or self.between_looks):
            notes.append(
                f"The looks so far are off the plan's schedule of {self.scheduled} equal look(s). "
                "So this line is not the classic one: it spends α at the same pace, read evenly "
                "between the planned looks."
            )
        if last and line.information[-1] < 0.99:
            power = operating_characteristics(line, mde_drift(alpha=alpha)).power
            notes.append(
                f"The test ended with {line.information[-1]:.0%} of its planned information. It "
                f"has {power:.0%} power for a lift that the full test finds 80% of the time."
            )
        return tuple(notes)


@dataclass(frozen=True)
class Unplanned:
    """A test with no planned size, which is read against the always-valid line.

    Args:
        mde: The effect to tune the line for, in the primary metric's units.

    Example:
        >>> from abplayground import stats
        >>> one_point_of_a_rate = stats.Unplanned(0.01)
    """

    mde: float
    between_looks: ClassVar[bool] = False

    def before(self, arm: str) -> tuple[Sequence[float], Sequence[float]]:
        """This line needs no history."""
        return (), ()

    def follow(self, estimates: Estimate, users: Floats, alpha: float) -> Followed:
        """Monitor a test with these estimates and users, one entry a look."""
        positive(self.mde, "The MDE")
        looks = _growing_looks(users)
        monitoring = monitor(estimates[looks], None, "always_valid", alpha=alpha, tau=self.mde)
        return Followed(monitoring, looks)

    def up_to(self, look: int, users: Floats) -> Unplanned:
        return self


def _growing_looks(information: Floats) -> list[int]:
    """The looks that add information. The latest takes the place of one that it barely passes."""
    kept: list[int] = []
    for look, now in enumerate(information):
        before = information[kept[-1]] if kept else 0
        if now > before * (1 + 2 * LEAST_GROWTH):
            kept.append(look)
        elif kept and now >= before and look == len(information) - 1:
            kept[-1] = look
    if not kept:
        raise StatsError("No look has any users.")
    return kept
