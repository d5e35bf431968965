"""What a comparison of two arms returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy.special import ndtr, ndtri

from .display import Records, Result, percent, records
from .inputs import Floats, Number


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """A value with its standard error, confidence interval and two-sided p-value.

    `df` is the t distribution's degrees of freedom. Each field may be an array, with an entry for
    each test or look.
    """

    value: Number
    se: Number
    low: Number
    high: Number
    pvalue: Number
    df: Number = field(default=math.inf, repr=False)

    @classmethod
    def of(cls, *fields: Number) -> Self:
        """Build an estimate from numpy's results, with plain floats for a single test."""
        return cls(*(fields if fields[0].ndim else map(float, fields)))

    @classmethod
    def normal(cls, value: Number, se: Number) -> Self:
        """From a value whose standard error is known, with a 95% interval."""
        reach = ndtri(0.975) * se
        return cls(value, se, value - reach, value + reach, 2 * ndtr(-abs(value) / se))

    @classmethod
    def unknown(cls, value: float = math.nan, pvalue: float = math.nan) -> Self:
        """Build a stand-in for figures that nobody has, such as those of an earlier look."""
        return cls(value, math.nan, math.nan, math.nan, pvalue)

    @classmethod
    def stack(cls, estimates: Sequence[Estimate]) -> Estimate:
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

    def __getitem__(self, tests: Any) -> Self:
        """Some of a batch."""
        return type(self)(*(each[tests] for each in np.broadcast_arrays(*vars(self).values())))


class Lift(Estimate):
    """An estimate that is a share of the baseline. Its value is 0.0419, and it prints as +4.19%."""

    def _tables(self) -> list[Records]:
        return [[{"lift": lift_in_words(row), "pvalue": row["pvalue"]} for row in self.to_dicts()]]


class BaselineNoise(NamedTuple):
    """The baseline's variance, and its covariance with the difference."""

    variance: Number
    covariance: Number


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The treatment, B, against the control, A.

    `difference` is B minus A in the metric's units. `lift` is that over the size of `baseline`,
    A's adjusted mean, so 0.016 is +1.6%. Without a usable baseline it is None (NaN in a batch).
    `mean_a` and `mean_b` are not adjusted. `theta` has a slope for each of the `covariates`,
    which end with any was-missing flags. The `method` is always a normal interval.
    """

    difference: Estimate
    lift: Lift | None
    baseline: Number
    theta: Floats
    variance_reduction: Number
    users_a: Number
    users_b: Number
    mean_a: Number
    mean_b: Number
    baseline_noise: BaselineNoise
    notes: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()
    method: ClassVar[str] = "normal"

    @property
    def extra_users(self) -> Number:
        """The users that a plain test would have to add, to be as precise."""
        return (self.users_a + self.users_b) * (1 / (1 - self.variance_reduction) - 1)

    @property
    def slopes(self) -> dict[str, Number]:
        """θ by its covariate's name."""
        names = self.covariates or [f"x{n + 1}" for n in range(self.theta.shape[-1])]
        return {name: self.theta[..., n][()] for n, name in enumerate(names)}

    def require_lift(self) -> Lift:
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
            | {"pvalue": self.difference.pvalue, "variance_reduction": self.variance_reduction}
            | {f"theta_{name}": slope for name, slope in self.slopes.items()}
        )

    def _estimates(self) -> dict[str, Estimate | None]:
        return {"difference": self.difference, "lift": self.lift}

    def _tables(self) -> list[Records]:
        if np.ndim(self.baseline):
            return [[with_lift_in_words(row) for row in self.to_dicts()]]
        arms = [
            {"arm": "A (control)", "users": self.users_a, "mean": self.mean_a},
            {"arm": "B (treated)", "users": self.users_b, "mean": self.mean_b},
        ]
        estimates = [
            {"B against A": name} | _printed_row(each)
            for name, each in self._estimates().items()
            if each
        ]
        slopes = [{"covariate": name, "θ": slope} for name, slope in self.slopes.items()]
        return [arms, estimates, slopes]

    def _remarks(self) -> Sequence[str]:
        has_cut = self.theta.ndim == 1 and self.theta.size
        cut = [f"Variance cut: {self.variance_reduction:.1%}."] if has_cut else []
        return [*cut, *self.notes]


def interval_columns(name: str, estimate: Estimate | None) -> dict[str, Number]:
    estimate = estimate or Estimate.unknown()
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def lift_in_words(row: Mapping[str, Any]) -> str:
    """Write a row's value, low and high as "+4.19% (+2.66% to +5.74%)", leaving out what is NaN."""
    value, low, high = (percent(row[name]) for name in ("value", "low", "high"))
    return value if math.isnan(row["low"]) else f"{value} ({low} to {high})"


def with_lift_in_words(row: Mapping[str, Any]) -> dict[str, Any]:
    """Return a row for printing, in which one cell of words replaces the lift's three columns."""
    others = dict(row)
    ends = {"low": others.pop("lift_low"), "high": others.pop("lift_high")}
    return others | {"lift": lift_in_words({"value": row["lift"]} | ends)}


def _printed_row(estimate: Estimate) -> dict[str, Any]:
    (row,) = estimate.to_dicts()
    if isinstance(estimate, Lift):
        row |= {name: percent(row[name]) for name in ("value", "low", "high")}
        row["se"] = f"{estimate.se:.2%}"
    return row
