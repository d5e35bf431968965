"""Size a test before it starts: plain, with CUPED, and with planned looks."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from scipy.optimize import brentq
from scipy.special import ndtri

from ..cuped.gains import variance_cut
from ..inputs import StatsError, finite, fraction, positive
from .boundaries import Boundary, Plan, boundary
from .characteristics import Characteristics, mde_drift, operating_characteristics

MOST_PLANNED_LOOKS = 52


@dataclass(frozen=True)
class Design:
    """A two-arm, two-sided test. One look needs (z(1 - α/2) + z(power))² × variance / effect² users.

    A lift is a fraction of the baseline.

    Args:
        baseline: The control's rate, or its mean if there is an `sd`.
        sd: The SD between users, for an amount.
        alpha: The chance of a false alarm, over all the looks.
        power: The chance of finding the MDE.
        share_b: The share of the users who get B.
        rho: The covariate's correlation with the metric.
        looks: How many equally spaced looks.
        plan: Their line.

    Example:
        >>> from abplayground import stats
        >>> stats.Design(0.66, looks=4).users(mde=0.02)
        40993
    """

    baseline: float
    sd: float | None = None
    alpha: float = 0.05
    power: float = 0.8
    share_b: float = 0.5
    rho: float = 0.0
    looks: int = 1
    plan: Plan = "obf"

    def __post_init__(self) -> None:
        if self.sd is None:
            fraction(self.baseline, "A baseline rate")
        else:
            positive(self.sd, "The SD")
            positive(abs(self.baseline), "The baseline's size")
        fraction(self.share_b, "B's share")
        if not abs(self.rho) < 1:
            raise StatsError(f"rho must lie between -1 and 1, not {self.rho}.")
        if not self.alpha < self.power < 1:
            raise StatsError(f"Power must lie between alpha and 1, not {self.power}.")

    @property
    def line(self) -> Boundary:
        return _line(self.looks, self.plan, self.alpha)

    def users(self, mde: float) -> int:
        """The most users, in both arms, that the test needs to find this lift."""
        positive(abs(mde), "The MDE's size")
        needed = (
            _drift(self.looks, self.plan, self.alpha, self.power) / (mde * self.baseline)
        ) ** 2 * self._variance(mde)
        return max(
            math.ceil(needed + self._users_to_estimate_sd),
            math.ceil(2 / min(self.share_b, 1 - self.share_b)),
        )

    def outcome(self, lift: float, users: float) -> Characteristics:
        """What the test does under a true lift. Its power is that of finding the lift's direction."""
        information = max(users - self._users_to_estimate_sd, 0) / self._variance(lift)
        return operating_characteristics(
            self.line, abs(lift * self.baseline) * math.sqrt(information)
        )

    def mde(self, users: float, *, fall: bool = False) -> float:
        """The smallest rise, or fall, that these users can find."""
        wanted = _drift(self.looks, self.plan, self.alpha, self.power) ** 2 / max(
            users - self._users_to_estimate_sd, 1e-9
        )
        sign = -1 if fall else 1
        if self.sd is not None:
            return sign * math.sqrt(wanted * self._variance(0)) / abs(self.baseline)
        largest = (-1 if fall else 1 / self.baseline - 1) * (1 - 1e-9)

        def surplus(lift: float) -> float:
            return (lift * self.baseline) ** 2 - wanted * self._variance(lift)

        if surplus(largest) < 0:
            raise StatsError(f"{users:,.0f} users are too few to find any change in this rate.")
        return brentq(surplus, 0, largest, xtol=1e-14)

    def lift_se(self, users: float) -> float:
        """The standard error of a small lift, with this many users."""
        return math.sqrt(self._variance(0) / users) / abs(self.baseline)

    def with_looks_every(self, users: float, mde: float) -> "Design":
        """The same design, with as many looks of this many new users as it needs."""
        positive(users, "The users between looks")
        design = replace(self, looks=1)
        while (looks := math.ceil(design.users(mde) / users)) > design.looks:
            if looks > MOST_PLANNED_LOOKS:
                raise StatsError(
                    f"That needs {looks:,} looks or more, and the limit is {MOST_PLANNED_LOOKS}. "
                    "Look less often, or plan for a larger effect."
                )
            design = replace(design, looks=looks)
        return design

    def _variance(self, lift: float) -> float:
        """The difference's variance, times the users."""
        rate = self.baseline * (1 + float(finite(lift, "The lift")))
        if self.sd is not None:
            a = b = self.sd**2
        elif 0 <= rate <= 1:
            a, b = self.baseline * (1 - self.baseline), rate * (1 - rate)
        else:
            raise StatsError(f"That lift would take the rate to {rate:.1%}, which is impossible.")
        return (a / (1 - self.share_b) + b / self.share_b) * (1 - variance_cut(self.rho))

    @property
    def _users_to_estimate_sd(self) -> float:
        """Estimating an SD costs a few users: Guenther's (1981) allowance, for Welch's test."""
        if self.sd is None:
            return 0.0
        a, b = 1 - self.share_b, self.share_b
        return float(ndtri(self.alpha / 2)) ** 2 / 2 * (b**2 / a + a**2 / b)


@lru_cache(maxsize=256)
def _line(looks: int, plan: Plan, alpha: float) -> Boundary:
    return boundary(looks, plan, alpha=alpha)


@lru_cache(maxsize=256)
def _drift(looks: int, plan: Plan, alpha: float, power: float) -> float:
    """The drift at which the looks have this power."""
    line, one_look = _line(looks, plan, alpha), mde_drift(alpha=alpha, power=power)
    return brentq(
        lambda drift: operating_characteristics(line, drift).power - power,
        0,
        2 * one_look + 2,
        xtol=1e-9,
    )
