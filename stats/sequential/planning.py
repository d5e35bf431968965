"""Size a test before it starts: plain, with CUPED, and with planned looks."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import scipy
from scipy.special import ndtri

from ..cuped.gains import variance_cut
from ..inputs import Floats, StatsError, finite, fraction, positive
from .boundaries import Boundary, Plan, boundary
from .characteristics import Characteristics, mde_drift, operating_characteristics
from .futility import with_futility

MOST_PLANNED_LOOKS = 52


class TooLong(StatsError):
    """The test has a size, but too many weeks or looks to lay out."""


@dataclass(frozen=True)
class Guardrail:
    """A metric that must be shown safe before shipping.

    Args:
        name: Its name.
        margin: The harm that you can accept, as a share of the baseline.
        baseline: The control's rate, or its mean if there is an `sd`.
        sd: The SD between users, for an amount.
        lower_is_better: True if harm is a rise, and False if it is a fall. It must be given.

    Example:
        >>> from abplayground import stats
        >>> errors = stats.Guardrail("errors", 0.1, baseline=0.02, lower_is_better=True)
        >>> stats.Design(0.66, guardrails=(errors,)).sized_by(mde=0.02)
        'errors'
    """

    name: str
    margin: float
    baseline: float
    sd: float | None = None
    lower_is_better: bool | None = None

    def __post_init__(self) -> None:
        positive(self.margin, f"The margin of “{self.name}”")
        if self.lower_is_better is None:
            raise StatsError(
                f"Say which direction is better for the guardrail “{self.name}”: pass "
                "lower_is_better=True if a rise is harm, or False if a fall is."
            )
        if self.sd is None:
            fraction(self.baseline, f"The baseline rate of “{self.name}”")
        else:
            positive(self.sd * abs(self.baseline), f"The baseline and the SD of “{self.name}”")

    def users(self, *, alpha: float = 0.05, power: float = 0.8) -> int:
        """The users, in two equal arms, with which one look shows it safe if it is unharmed."""
        return math.ceil((mde_drift(alpha=alpha, power=power) / self.drift(0.5, 0.5)) ** 2)

    def drift(self, users_a: float, users_b: float) -> float:
        """With no effect, how many standard errors the lift lies inside its margin."""
        variance = self.baseline * (1 - self.baseline) if self.sd is None else self.sd**2
        limit = 1 + self.margin if self.lower_is_better else 1 - self.margin
        se = math.sqrt(variance * (1 / users_b + limit**2 / users_a))
        return self.margin * abs(self.baseline) / se


@dataclass(frozen=True)
class Design:
    """A two-sided test. One look needs (z(1 - α/2) + z(power))² × variance / effect² users.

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
        futility: Give up at a look if the chance of winning is under this.
        treatments: How many arms share `share_b`, and share alpha.
        guardrails: With these, `power` is the chance of shipping. The metrics are taken as
            independent, and the guardrails as unharmed.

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
    futility: float | None = None
    treatments: int = 1
    guardrails: tuple[Guardrail, ...] = ()

    def __post_init__(self) -> None:
        if self.sd is None:
            fraction(self.baseline, "A baseline rate")
        else:
            positive(self.sd, "The SD")
            positive(abs(self.baseline), "The baseline's size")
        fraction(self.share_b, "B's share")
        positive(self.treatments, "The number of treatments")
        if not all(isinstance(each, Guardrail) for each in self.guardrails):
            raise StatsError("A design's guardrails must each be a stats.Guardrail.")
        if not abs(self.rho) < 1:
            raise StatsError(f"rho must lie between -1 and 1, not {self.rho}.")
        if not self.alpha < self.power < 1:
            raise StatsError(f"Power must lie between alpha and 1, not {self.power}.")

    @property
    def line(self) -> Boundary:
        return _line(self.looks, self.plan, self.alpha / self.treatments)

    def users(self, mde: float) -> int:
        """The most users, in all arms, that the test needs to find this lift and ship it."""
        positive(abs(mde), "The MDE's size")
        needed = (self._drift_for(self.power) / (mde * self.baseline)) ** 2 * self._variance(mde)
        needed += self._users_to_estimate_sd
        if self.guardrails:
            enough = 2 * needed + 10
            while self.chance_of_shipping(mde, enough) < self.power:
                enough *= 4
            needed = scipy.optimize.brentq(
                lambda n: self.chance_of_shipping(mde, n) - self.power, 1e-9, enough, xtol=0.1
            )
        return max(math.ceil(needed), math.ceil(2 / min(self._shares)))

    def drift(self, lift: float, users: float) -> float:
        """The z that this lift expects, with these users."""
        information = max(users - self._users_to_estimate_sd, 0) / self._variance(lift)
        return abs(lift * self.baseline) * math.sqrt(information)

    def outcome(self, lift: float, users: float, *, mde: float | None = None) -> Characteristics:
        """What the primary metric does under a true lift. Its power is for the lift's direction.

        A futility line is drawn for the `mde`, which by default is this lift.
        """
        planned = self.drift(lift if mde is None else mde, users)
        line = with_futility(self.line, planned, self.futility) if self.futility else self.line
        return operating_characteristics(line, self.drift(lift, users))

    def safe_by_look(self, users: float) -> list[Floats]:
        """Each unharmed guardrail's chance of having been shown safe, at each look."""
        line, arms = replace(self.line, sides=1), [users * share for share in self._shares]
        drifts = [each.drift(*arms) for each in self.guardrails]
        return [operating_characteristics(line, drift).upper.cumsum() for drift in drifts]

    def chances_of_safety(self, users: float) -> list[float]:
        return [float(each[-1]) for each in self.safe_by_look(users)]

    def chance_of_shipping(self, mde: float, users: float) -> float:
        return self.outcome(mde, users).power * math.prod(self.chances_of_safety(users))

    def sized_by(self, mde: float) -> str | None:
        """The guardrail that is harder to pass than the primary metric, if there is one."""
        users = self.users(mde)
        names = [None, *(each.name for each in self.guardrails)]
        chances = [self.outcome(mde, users).power, *self.chances_of_safety(users)]
        return names[chances.index(min(chances))]

    def mde(self, users: float, *, fall: bool = False) -> float:
        """The smallest rise, or fall, that these users can find and ship."""
        safety = math.prod(self.chances_of_safety(users))
        if safety * 0.9999 <= self.power:
            raise StatsError(
                f"{users:,.0f} users show the guardrails safe in only {safety:.0%} of tests. Run "
                "for longer, or widen a margin."
            )
        wanted = self._drift_for(self.power / safety) ** 2 / max(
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
        return scipy.optimize.brentq(surplus, 0, largest, xtol=1e-14)

    def lift_se(self, users: float) -> float:
        """The standard error of a small lift, with this many users."""
        return math.sqrt(self._variance(0) / users) / abs(self.baseline)

    def with_looks_every(self, users: float, mde: float) -> Design:
        """The same design, with as many looks of this many new users as it needs."""
        positive(users, "The users between looks")
        design = replace(self, looks=1)
        while (looks := math.ceil(design.users(mde) / users)) > design.looks:
            if looks > MOST_PLANNED_LOOKS:
                raise TooLong(
                    f"That needs {looks:,} looks or more, and the limit is {MOST_PLANNED_LOOKS}. "
                    "Look less often, or plan for a larger effect."
                )
            design = replace(design, looks=looks)
        return design

    @property
    def _shares(self) -> tuple[float, float]:
        """The control's, and one treatment's."""
        return 1 - self.share_b, self.share_b / self.treatments

    def _drift_for(self, power: float) -> float:
        return _drift(self.looks, self.plan, self.alpha / self.treatments, power, self.futility)

    def _variance(self, lift: float) -> float:
        """The difference's variance, times the users."""
        rate = self.baseline * (1 + float(finite(lift, "The lift")))
        if self.sd is not None:
            a = b = self.sd**2
        elif 0 <= rate <= 1:
            a, b = self.baseline * (1 - self.baseline), rate * (1 - rate)
        else:
            raise StatsError(f"That lift would take the rate to {rate:.1%}, which is impossible.")
        return (a / self._shares[0] + b / self._shares[1]) * (1 - variance_cut(self.rho))

    @property
    def _users_to_estimate_sd(self) -> float:
        """Estimating an SD costs a few users: Guenther's (1981) allowance, for Welch's test."""
        if self.sd is None:
            return 0.0
        a, b = self._shares
        return float(ndtri(self.alpha / self.treatments / 2)) ** 2 / 2 * (b**2 / a + a**2 / b)


@lru_cache(maxsize=256)
def _line(looks: int, plan: Plan, alpha: float) -> Boundary:
    return boundary(looks, plan, alpha=alpha)


@lru_cache(maxsize=256)
def _drift(looks: int, plan: Plan, alpha: float, power: float, futility: float | None) -> float:
    """The drift at which the looks have this power."""
    line, one_look = _line(looks, plan, alpha), mde_drift(alpha=alpha, power=power)

    def surplus(drift: float) -> float:
        planned = with_futility(line, drift, futility) if futility else line
        return operating_characteristics(planned, drift).power - power

    return scipy.optimize.brentq(surplus, 0, 2 * one_look + 2, xtol=1e-9)
