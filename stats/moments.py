"""An arm's count, means and covariances: all that the estimator needs to know of its users."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .inputs import Flags, Floats, Number, StatsError, counts, finite, floats

# Users summarised at a time. A block that fits the processor's cache is several times faster.
BLOCK = 2**17


@dataclass(frozen=True, init=False)
class Moments:
    """An arm's summary. The metric comes first, then any covariates.

    Leading axes make a batch: `means` of shape (1000, 2) are 1,000 tests with one covariate.

    Args:
        count: The arm's users.
        means: Each column's mean.
        covariance: The columns' covariances, which divide by count - 1.
        df: The degrees of freedom of the metric's variance, if they are under count - 1.

    Example:
        >>> from abplayground import stats
        >>> stats.Moments.of_rate(100, 1000).means
        array([0.1])
        >>> stats.Moments.of_summary(50, mean=20, sd=3).covariance
        array([[9.]])
    """

    count: Number
    means: Floats
    covariance: Floats
    df: Number = None

    def __init__(
        self, count: Number, means: ArrayLike, covariance: ArrayLike, df: Number = None
    ) -> None:
        means = np.atleast_1d(floats(means, "means"))
        covariance = np.atleast_2d(floats(covariance, "covariance"))
        if covariance.shape != (*means.shape, means.shape[-1]):
            raise StatsError(
                f"Means of shape {means.shape} do not fit a covariance of shape {covariance.shape}."
            )
        object.__setattr__(self, "count", count)
        object.__setattr__(self, "means", means)
        object.__setattr__(self, "covariance", covariance)
        object.__setattr__(self, "df", df)

    @classmethod
    def of(cls, *columns: ArrayLike) -> Moments:
        """From columns whose last axis runs over the users."""
        return cls._of_scratch(np.stack([floats(each, "A column") for each in columns], axis=-2))

    @classmethod
    def of_rows(cls, columns: Sequence[Floats], rows: NDArray[np.intp]) -> Moments:
        """From some of the users in the columns."""
        values = np.empty((len(columns), len(rows)))
        for column, chosen in zip(columns, values, strict=True):
            column.take(rows, out=chosen, mode="wrap")  # The default mode makes one more copy.
        return cls._of_scratch(values)

    @classmethod
    def _of_scratch(cls, values: Floats) -> Moments:
        """From a copy of the columns, which this overwrites."""
        count = values.shape[-1]
        means = values.sum(axis=-1) / max(count, 1)
        values -= means[..., None]
        if values.shape[-2] < 12:  # For so few, a dot product for each pair beats a matrix product.
            products = np.vecdot(values[..., :, None, :], values[..., None, :, :])
        else:
            products = values @ values.mT
        return cls(count, means, products / max(count - 1, 1))

    @classmethod
    def of_groups(cls, groups: Sequence[Flags], columns: Sequence[Floats]) -> list[Moments]:
        """From each group's users in the columns."""
        blocks = []
        for start in range(0, max(len(columns[0]), 1), BLOCK):
            block = slice(start, start + BLOCK)
            part = [column[block] for column in columns]
            blocks.append([cls.of_rows(part, np.flatnonzero(group[block])) for group in groups])
        return [reduce(cls.merge, group) for group in zip(*blocks, strict=True)]

    @classmethod
    def of_counted(cls, rows: Floats, users: NDArray[Any]) -> Moments:
        """From distinct rows, and the users who have each: `users` may be a batch."""
        centre = rows.mean(axis=0)
        centred = rows - centre
        count = users.sum(axis=-1)
        shares = users / count[..., None]
        means = shares @ centred
        spread = np.tensordot(shares, outer(centred), axes=1) - outer(means)
        return cls(count, means + centre, spread * per_matrix(count / (count - 1)))

    @classmethod
    def of_rate(cls, converted: Number, users: Number, *, arm: str = "The arm") -> Moments:
        """From a yes-or-no metric's counts."""
        counts(converted, users, arm)
        rate = np.divide(converted, np.maximum(users, 1))
        variance = rate * (1 - rate) * users / np.maximum(users - 1, 1)
        return cls(users, rate[..., None], per_matrix(variance))

    @classmethod
    def of_summary(
        cls,
        users: int,
        mean: float,
        sd: float,
        covariate: tuple[float, float, float] | None = None,
        *,
        arm: str = "The arm",
    ) -> Moments:
        """From reported figures. `covariate` is its mean, its SD, and its rho with the metric."""
        x_mean, x_sd, rho = covariate or (0, 0, 0)
        finite([users, mean, sd, x_mean, x_sd, rho], f"{arm}'s figures")
        if min(sd, x_sd) < 0:
            raise StatsError(f"{arm} has an SD of {min(sd, x_sd):g}, but an SD cannot be negative.")
        if abs(rho) > 1:
            raise StatsError(f"{arm} has a rho of {rho:g}, but rho lies between -1 and 1.")
        both = cls(users, [mean, x_mean], [[sd**2, rho * sd * x_sd], [rho * sd * x_sd, x_sd**2]])
        return both if covariate else both.select(0)

    @classmethod
    def stack(cls, tests: Sequence[Moments]) -> Moments:
        """Several tests' moments as one batch."""
        sizes = np.array([test.count for test in tests])
        return cls(sizes, [test.means for test in tests], [test.covariance for test in tests])

    def merge(self, other: Moments) -> Moments:
        """The moments of both groups' users together."""
        count = self.count + other.count
        share = np.divide(other.count, np.maximum(count, 1))
        gap = other.means - self.means
        products = self.products + other.products + outer(gap) * per_matrix(self.count * share)
        means = self.means + gap * share[..., None]
        return Moments(count, means, products / per_matrix(np.maximum(count - 1, 1)))

    def without(self, part: Moments) -> Moments:
        """The moments of the other users: `merge`, undone."""
        count = self.count - part.count
        share = np.divide(part.count, np.maximum(count, 1))
        gap = self.means - part.means
        products = self.products - part.products - outer(gap) * per_matrix(self.count * share)
        # Where the others are all alike, the subtraction leaves only rounding.
        left = products.diagonal(0, -2, -1) > 1e-12 * self.products.diagonal(0, -2, -1)
        covariance = products * outer(left.astype(float)) / per_matrix(np.maximum(count - 1, 1))
        return Moments(count, self.means + gap * share[..., None], covariance)

    def __getitem__(self, tests: int | list[int]) -> Moments:
        """Some of a batch."""
        df = None if self.df is None else self.df[tests]
        return Moments(self.count[tests], self.means[tests], self.covariance[tests], df)

    def select(self, *columns: int) -> Moments:
        chosen = list(columns)
        covariance = self.covariance[..., chosen, :][..., chosen]
        return Moments(self.count, self.means[..., chosen], covariance, self.df)

    @property
    def products(self) -> Floats:
        """Sums of squares and products about the means."""
        return self.covariance * per_matrix(self.count - 1)

    @property
    def variances(self) -> Floats:
        return self.covariance.diagonal(axis1=-2, axis2=-1)

    @property
    def is_rate(self) -> bool:
        """Whether the metric is 0 or 1. Among whole numbers, only those have E[Y²] = E[Y]."""
        mean = self.means[0]
        mean_square = self.products[0, 0] / max(self.count, 1) + mean**2
        return bool(abs(mean_square - mean) <= 1e-12 * mean)

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.means.sum() + self.covariance.sum()))

    @property
    def varies(self) -> Flags:
        """Which columns spread by more than the rounding of their mean."""
        return self.variances > (1e-14 * self.means) ** 2


def outer(vectors: Floats) -> Floats:
    return vectors[..., :, None] * vectors[..., None, :]


def per_matrix(numbers: Number) -> Floats:
    """Line up one number a test with one matrix a test."""
    return np.asarray(numbers)[..., None, None]
