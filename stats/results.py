"""What a comparison of two arms returns."""

from dataclasses import dataclass

from scipy.special import ndtr, ndtri

from ._inputs import Floats, Number


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error, confidence interval and two-sided p-value."""

    value: Number
    se: Number
    low: Number
    high: Number
    pvalue: Number

    @classmethod
    def normal(cls, value: Number, se: Number) -> "Estimate":
        """From a value whose standard error is known, with a 95% interval."""
        reach = ndtri(0.975) * se
        return cls(value, se, value - reach, value + reach, 2 * ndtr(-abs(value) / se))

    @property
    def z(self) -> Number:
        return self.value / self.se

    def __getitem__(self, tests: int | slice) -> "Estimate":
        """Some of a batch."""
        return Estimate(*(numbers[tests] for numbers in vars(self).values()))


@dataclass(frozen=True)
class Comparison:
    """The treatment, B, against the control, A.

    `difference` is B less A in the metric's units. `lift` is that over the size of `baseline`,
    A's adjusted mean, so 0.016 is +1.6%. Without a usable baseline it is None (NaN in a batch).
    `theta` has a slope for each covariate, then one for each was-missing flag.
    """

    difference: Estimate
    lift: Estimate | None
    baseline: Number
    theta: Floats
    variance_reduction: Number
    users_a: Number
    users_b: Number
    notes: tuple[str, ...] = ()

    @property
    def extra_users(self) -> Number:
        """The users that a plain test would have to add, to be as precise."""
        return (self.users_a + self.users_b) * (1 / (1 - self.variance_reduction) - 1)

    def require_lift(self) -> Estimate:
        """The lift, for a caller who knows that the baseline is far from zero."""
        if self.lift is None:
            raise ValueError(" ".join(self.notes))
        return self.lift
