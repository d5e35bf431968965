"""What a comparison of two arms returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri

from .display import Records, Result, records
from .inputs import Floats, Number

Method: TypeAlias = Literal["normal", "fisher", "reshuffle"]


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """A value with its standard error, confidence interval and two-sided p-value.

    `df` is the t distribution's degrees of freedom. An exact test gives the value and the p-value
    alone, and the rest is NaN. Each field may be an array, with an entry for each test or look.
    """

    value: Number
    se: Number
    low: Number
    high: Number
    pvalue: Number
    df: Number = field(default=math.inf, repr=False)

    @classmethod
    def normal(cls, value: Number, se: Number) -> "Estimate":
        """From a value whose standard error is known, with a 95% interval."""
        reach = ndtri(0.975) * se
        return cls(value, se, value - reach, value + reach, 2 * ndtr(-abs(value) / se))

    @classmethod
    def without_interval(cls, value: float = math.nan, pvalue: float = math.nan) -> "Estimate":
        return cls(value, math.nan, math.nan, math.nan, pvalue)

    @classmethod
    def stack(cls, estimates: Sequence["Estimate"]) -> "Estimate":
        """Several estimates as one batch."""
        return cls(*np.array([list(vars(each).values()) for each in estimates], dtype=float).T)

    @property
    def z(self) -> Number:
        return self.value / self.se

    @property
    def half_width(self) -> Number:
        return (self.high - self.low) / 2

    def covers(self, truth: float) -> Number:
        return (self.low <= truth) & (truth <= self.high)

    def __getitem__(self, tests: Any) -> "Estimate":
        """Some of a batch."""
        return Estimate(*(each[tests] for each in np.broadcast_arrays(*vars(self).values())))


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The treatment, B, against the control, A.

    `difference` is B minus A in the metric's units. `lift` is that over the size of `baseline`,
    A's adjusted mean, so 0.016 is +1.6%. Without a usable baseline it is None (NaN in a batch).
    `mean_a` and `mean_b` are not adjusted. `theta` has a slope for each of the `covariates`,
    which end with any was-missing flags. `method` names the test that gave the p-value.
    """

    difference: Estimate
    lift: Estimate | None
    baseline: Number
    theta: Floats
    variance_reduction: Number
    users_a: Number
    users_b: Number
    mean_a: Number
    mean_b: Number
    notes: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()
    method: Method = "normal"

    @property
    def extra_users(self) -> Number:
        """The users that a plain test would have to add, to be as precise."""
        return (self.users_a + self.users_b) * (1 / (1 - self.variance_reduction) - 1)

    @property
    def slopes(self) -> dict[str, Number]:
        """θ by its covariate's name."""
        names = self.covariates or [f"x{n + 1}" for n in range(self.theta.shape[-1])]
        return {name: self.theta[..., n][()] for n, name in enumerate(names)}

    def require_lift(self) -> Estimate:
        """The lift, for a caller who knows that the baseline is far from zero."""
        if self.lift is None:
            raise ValueError(" ".join(self.notes))
        return self.lift

    def to_dicts(self) -> Records:
        """One row for each test of a batch."""
        arms = {name: getattr(self, name) for name in ("users_a", "users_b", "mean_a", "mean_b")}
        return records(
            arms
            | interval_columns("difference", self.difference)
            | interval_columns("lift", self.lift)
            | {"pvalue": self.difference.pvalue, "method": self.method}
            | {"variance_reduction": self.variance_reduction}
            | {f"theta_{name}": slope for name, slope in self.slopes.items()}
        )

    def _estimates(self) -> dict[str, Estimate | None]:
        return {"difference": self.difference, "lift": self.lift}

    def _tables(self) -> list[Records]:
        if np.ndim(self.baseline):
            return [self.to_dicts()]
        arms = [
            {"arm": "A (control)", "users": self.users_a, "mean": self.mean_a},
            {"arm": "B (treated)", "users": self.users_b, "mean": self.mean_b},
        ]
        estimates = [
            {"B against A": name} | each.to_dicts()[0]
            for name, each in self._estimates().items()
            if each
        ]
        slopes = [{"covariate": name, "θ": slope} for name, slope in self.slopes.items()]
        return [arms, estimates, slopes]

    def _remarks(self) -> Sequence[str]:
        has_cut = self.theta.ndim == 1 and self.theta.size and self.method == "normal"
        cut = [f"Variance cut: {self.variance_reduction:.1%}."] if has_cut else []
        return [*cut, *self.notes]


def interval_columns(name: str, estimate: Estimate | None) -> dict[str, Number]:
    estimate = estimate or Estimate.without_interval()
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
