"""Lines for many looks, which keep the chance of any false alarm at alpha.

Pocock (1977), O'Brien and Fleming (1979), and the spending functions of Lan and DeMets (1983).
"""

import math
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ..display import Result
from ..inputs import Floats, StatsError, finite, floats, fraction
from .crossing import SubDensity, walk
from .textbook import obf_spending, pocock_spending

SPENDING_PLANS = ("obf_spending", "obf_spending_total", "pocock_spending")
type Plan = Literal[
    "obf", "pocock", "obf_spending", "obf_spending_total", "pocock_spending", "peeking"
]
PLANS: tuple[Plan, ...] = get_args(Plan.__value__)
MOST_LOOKS = 1000
# Each look must add this share to the information: the work grows as the step shrinks.
LEAST_GROWTH = 1e-4
# A fraction this close to 1 is the end, whatever rounding did to it.
THE_END = 1 - 1e-9


@dataclass(frozen=True, repr=False)
class Boundary(Result):
    """Stop at the first look where z, or with two sides its size, reaches the line.

    `pvalue` is the same line as a p-value, and `spent` is the chance of a false alarm so far.
    A z of infinity means that the test cannot stop at that look. `futility`, if there is one, has
    the z under which to give up, for each look but the last.
    """

    information: Floats
    z: Floats
    pvalue: Floats
    spent: Floats
    sides: Literal[1, 2] = field(default=2, repr=False)
    futility: Floats | None = field(default=None, repr=False)

    @classmethod
    def from_line(
        cls, looks: int | ArrayLike, z: ArrayLike, *, sides: Literal[1, 2] = 2
    ) -> Boundary:
        """Any line at all, with the false alarms that it really raises."""
        information = schedule(looks)
        line = floats(z, "The line")
        if line.shape not in ((), information.shape) or np.isnan(line).any():
            raise StatsError(f"The line needs one z, or a z for each of {len(information)} looks.")
        if sides == 2 and (line < 0).any():
            raise StatsError(f"A two-sided line cannot lie below 0, as {line.min():g} does.")
        line = np.broadcast_to(line, information.shape)
        reached = zip(walk(information, line, sides, 0.0), information, line, strict=True)
        spent = sides * np.cumsum([density.above(t, c) for density, t, c in reached])
        return cls(information, line, sides * ndtr(-line), spent, sides)


def boundary(
    looks: int | ArrayLike,
    plan: Plan | Boundary,
    *,
    alpha: float = 0.05,
    sides: Literal[1, 2] = 2,
    last: bool = False,
) -> Boundary:
    """The line that z must reach at each look (Pocock, 1977; O'Brien and Fleming, 1979).

    Fractions are never rescaled. A spending plan (Lan and DeMets, 1983) that ends below 1 leaves
    alpha unspent, and the first fraction at or past 1 spends the rest.

    Args:
        looks: A count of equal looks, or their information fractions.
        plan: The line's name. A `Boundary` is spent at its own pace, scaled to alpha, which lets a
            planned line follow looks that came off schedule.
        alpha: The chance of a false alarm, over all the looks.
        sides: 2 to stop in either direction, or 1 to stop only above the line.
        last: Whether the final look ends the test, and so spends the rest of alpha.

    Example:
        >>> from abplayground import stats
        >>> stats.boundary(4, "obf").z.round(3)
        array([4.049, 2.863, 2.337, 2.024])
    """
    fraction(alpha, "alpha")
    if sides not in (1, 2) or alpha / sides >= 0.5:
        raise StatsError(f"Give 1 or 2 sides, each with alpha under 0.5, not {sides} and {alpha}.")
    information = schedule(looks)
    if isinstance(plan, Boundary) or plan in SPENDING_PLANS:
        budget = _budget(information, plan, alpha, sides)
        budget[-1] = alpha if last else budget[-1]
        return _spend(information, budget, sides)
    if plan not in PLANS:
        raise StatsError(f"The plan must be one of {', '.join(PLANS)}, not {plan!r}.")
    if plan == "peeking":
        return Boundary.from_line(information, -ndtri(alpha / sides), sides=sides)
    if information[-1] < THE_END:
        raise StatsError(
            f"{plan} needs the whole planned schedule, but the looks end at {information[-1]:g}. "
            f"For looks as they come, use {plan}_spending."
        )
    return tilted_line(information, 0.5 if plan == "obf" else 0, alpha=alpha, sides=sides)


def tilted_line(
    looks: int | ArrayLike, tilt: float, *, alpha: float = 0.05, sides: Literal[1, 2] = 2
) -> Boundary:
    """The line z = c / t^tilt, with c solved to keep alpha (Wang and Tsiatis, 1987).

    A tilt of 0 is Pocock's line, and a tilt of 0.5 is O'Brien and Fleming's.
    """
    information, one_look = schedule(looks), -ndtri(alpha / sides)
    shape = (information[-1] / information) ** tilt

    def excess(height: float) -> float:
        spent = Boundary.from_line(information, height * shape, sides=sides).spent[-1]
        return ndtri(spent / sides) + one_look

    bonferroni = -ndtri(alpha / sides / len(information))
    height = scipy.optimize.brentq(excess, one_look * 0.999, bonferroni * 1.001, xtol=1e-9)
    return Boundary.from_line(information, height * shape, sides=sides)


def schedule(looks: int | ArrayLike) -> Floats:
    """The looks as information fractions."""
    given = finite(looks, "looks")
    count = given.size if given.ndim else float(given)
    if given.ndim > 1 or count % 1 or not 1 <= count <= MOST_LOOKS:
        raise StatsError(f"Give 1 to {MOST_LOOKS:,} looks, as a count or a list, not {count:g}.")
    information = given.copy() if given.ndim else np.arange(1, count + 1) / count
    stalled = information[1:] < information[:-1] * (1 + LEAST_GROWTH)
    if information[0] <= 0 or stalled.any():
        look = 0 if information[0] <= 0 else int(stalled.argmax()) + 1
        raise StatsError(
            f"Information must be above 0 and grow by {LEAST_GROWTH:.2%} or more at every look, "
            f"but look {look + 1} has {information[look]:g}."
        )
    if len(information) > 1 and information[-2] >= THE_END:
        raise StatsError("A look at or past full information is the last: none can follow it.")
    return information


def _budget(
    information: Floats, plan: Plan | Boundary, alpha: float, sides: Literal[1, 2]
) -> Floats:
    """The false alarms that may have been raised by each look."""
    if isinstance(plan, Boundary):
        pace = np.append(0, plan.spent / plan.spent[-1])
        budget = alpha * np.interp(information, np.append(0, plan.information), pace)
    elif plan == "pocock_spending":
        budget = pocock_spending(information, alpha)
    elif plan == "obf_spending":
        budget = sides * obf_spending(information, alpha / sides)
    else:
        budget = obf_spending(information, alpha)
    return np.where(information >= THE_END, alpha, budget)


def _spend(information: Floats, budget: Floats, sides: Literal[1, 2]) -> Boundary:
    times, chances = information.tolist(), (np.diff(budget, prepend=0) / sides).tolist()
    lone = (-ndtri(chances)).tolist()
    density, line, drop = SubDensity(), [], 0.0
    with np.errstate(over="ignore", invalid="ignore"):  # A wild first guess is bisected away.
        for look, (now, chance) in enumerate(zip(times, chances, strict=True)):
            z = math.inf
            if chance > 1e-290:
                z = density.line_for(now, chance, guess=lone[look] - drop)
                drop = lone[look] - z
            line.append(z)
            if look + 1 < len(times):
                density = density.after(now, z, sides, times[look + 1])
    z_line = np.array(line)
    return Boundary(information, z_line, sides * ndtr(-z_line), budget, sides)
