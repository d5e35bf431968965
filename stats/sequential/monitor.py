"""The one monitor: estimates and information in; lines, intervals and a stop out."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from ..display import Records, Result, records
from ..inputs import Flags, Floats, Number, StatsError, floats, fraction, positive
from ..lifts import critical_t
from ..results import Estimate
from .boundaries import Boundary, Plan, boundary
from .early_stop import AfterStopping, after_stopping
from .textbook import msprt_line


@dataclass(frozen=True, repr=False)
class Stops(Result):
    """For each path: whether it crossed, the index of the look where it ended, and its z there."""

    crossed: Flags
    look: NDArray[np.intp]
    z: Number

    @property
    def won(self) -> Flags:
        return self.crossed & (self.z > 0)


def first_stop(z: ArrayLike, line: ArrayLike, *, sides: Literal[1, 2] = 2) -> Stops:
    """Follow each path to the first look where z reaches the line, or else to its last look.

    Args:
        z: One path, or many. The looks run along the last axis.
        line: The line at each look.
        sides: With 2, a path also stops at the line's mirror below zero.

    Example:
        >>> from abplayground import stats
        >>> int(stats.first_stop([1.0, 2.9, 1.5], [4.0, 2.8, 2.0]).look)  # Counting from 0.
        1
    """
    z = floats(z, "z")
    beyond = (np.abs(z) if sides == 2 else z) >= floats(line, "The line")
    crossed = np.asarray(beyond.any(axis=-1))
    look = np.where(crossed, beyond.argmax(axis=-1), z.shape[-1] - 1)
    return Stops(crossed, look, np.take_along_axis(z, look[..., None], axis=-1)[..., 0])


def information_so_far(estimates: Estimate) -> Floats:
    """Each look's precision, as a share of the last look's: SE²(last) / SE²(look).

    Args:
        estimates: A batch with one entry a look.

    Example:
        >>> import numpy as np
        >>> from abplayground import stats
        >>> stats.information_so_far(stats.Estimate.normal(np.zeros(2), np.array([2.0, 1.0])))
        array([0.25, 1.  ])
    """
    return (estimates.se[-1] / estimates.se) ** 2


@dataclass(frozen=True, repr=False)
class Monitoring(Result):
    """Arrays have one entry a look. `low` to `high` excludes 0 exactly where z reaches the line.

    `decided` indexes the first look that `crossed`, or else the latest. An always-valid test has
    no `boundary`, since its line needs no schedule.
    """

    estimates: Estimate
    z: Floats
    line: Floats
    low: Floats
    high: Floats
    decided: int
    crossed: bool
    boundary: Boundary | None
    alpha: float = field(repr=False)

    @cached_property
    def after(self) -> AfterStopping | None:
        """After a planned line is crossed, the median-unbiased estimate in the estimates' units."""
        look = self.decided
        if not (self.crossed and self.boundary and np.isfinite(self.low[look])):
            return None
        drifts = after_stopping(self.boundary, look + 1, self.z[look], alpha=self.alpha)
        return drifts.scaled(self.estimates.value[look] / drifts.naive)

    def to_dicts(self) -> Records:
        """One row a look."""
        looks = np.arange(len(self.z))
        return records(
            {"look": looks + 1, "estimate": self.estimates.value}
            | {"low": self.low, "high": self.high, "z": self.z, "line": self.line}
            | {"stop": self.crossed & (looks == self.decided)}
        )


def monitor(
    estimates: Estimate,
    information: ArrayLike | None,
    plan: Plan | Boundary | Literal["always_valid"],
    *,
    alpha: float = 0.05,
    tau: float | None = None,
    last: bool = False,
) -> Monitoring:
    """Hold a test's estimates against a two-sided line, look by look.

    The intervals are the repeated confidence intervals of Jennison and Turnbull (1989): the
    estimate ± the line × its standard error. A small sample's z is the one with its t's p-value.

    Args:
        estimates: A batch with one entry a look. A look whose entry is NaN cannot stop the test.
        information: Each look's information fraction. An always-valid test needs none.
        plan: Any plan that `boundary` takes, or "always_valid".
        alpha: The chance of a false alarm, over all the looks.
        tau: For "always_valid", the effect to tune for, in the estimates' units.
        last: Whether the final look ends the test, and so spends the rest of alpha.

    Example:
        >>> import numpy as np
        >>> from abplayground import stats
        >>> seen = stats.Estimate.normal(np.array([0.5, 0.9]), np.array([0.4, 0.3]))
        >>> watched = stats.monitor(seen, [0.25, 0.5], "obf_spending")
        >>> watched.line.round(3), watched.crossed
        (array([4.333, 2.963]), True)
    """
    fraction(alpha, "alpha")
    z, planned = z_with_the_same_pvalue(estimates), None
    if plan == "always_valid":
        positive(tau := tau or 0, "τ")
        with np.errstate(over="ignore"):  # A τ next to 0 gives a line that nothing can reach.
            line = np.where(estimates.se > 0, msprt_line(estimates.se, tau, alpha), np.inf)
    elif information is None:
        raise StatsError("A planned line needs each look's information fraction.")
    else:
        planned = boundary(information, plan, alpha=alpha, last=last)
        line = planned.z
    if z.ndim != 1 or line.shape != z.shape:
        raise StatsError(f"Give one estimate a look: found {z.shape} for {line.shape}.")
    critical = critical_t(line, estimates.df)
    low, high = estimates.value - critical * estimates.se, estimates.value + critical * estimates.se
    stop = first_stop(z, line)
    return Monitoring(
        estimates, z, line, low, high, int(stop.look), bool(stop.crossed), planned, alpha
    )


def z_with_the_same_pvalue(estimates: Estimate) -> Floats:
    """Return the z that has each estimate's p-value, so that a t test can meet a line for z."""
    size = -ndtri(np.maximum(estimates.pvalue, 1e-300) / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        beyond_floats = np.fmax(size, np.abs(estimates.z))
    return np.copysign(np.where(estimates.pvalue < 1e-300, beyond_floats, size), estimates.value)
