"""Lines for many looks, which keep the chance of any false alarm at alpha.

Pocock (1977), O'Brien and Fleming (1979), and the spending functions of Lan and DeMets (1983).
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from ._inputs import Floats, StatsError, finite, floats, fraction
from .crossing import Running, walk

SPENDING_PLANS = ("obf_spending", "obf_spending_total", "pocock_spending")
PLANS = ("obf", "pocock", *SPENDING_PLANS, "peeking")
MOST_LOOKS = 1000
# Each look must add this share to the information: the work grows as the step shrinks.
LEAST_GROWTH = 1e-4
# A fraction this close to 1 is the end, whatever rounding did to it.
THE_END = 1 - 1e-9


@dataclass(frozen=True)
class Boundary:
    """Stop at the first look where z, or with two sides its size, reaches the line.

    `pvalue` is the same line as a p-value, and `spent` is the chance of a false alarm so far.
    A z of infinity means that the test cannot stop at that look.
    """

    information: Floats
    z: Floats
    pvalue: Floats
    spent: Floats
    sides: int = 2

    @classmethod
    def from_line(cls, looks: int | ArrayLike, z: ArrayLike, *, sides: int = 2) -> "Boundary":
        """Any line at all, with the false alarms that it really raises."""
        information = schedule(looks)
        line = floats(z, "The line")
        if line.shape not in ((), information.shape) or np.isnan(line).any():
            raise StatsError(f"The line needs one z, or a z for each of {len(information)} looks.")
        if sides == 2 and (line < 0).any():
            raise StatsError(f"A two-sided line cannot lie below 0, as {line.min():g} does.")
        line = np.broadcast_to(line, information.shape)
        reached = zip(walk(information, line, sides, 0.0), information, line, strict=True)
        spent = sides * np.cumsum([running.above(t, c) for running, t, c in reached])
        return cls(information, line, sides * ndtr(-line), spent, sides)


def boundary(
    looks: int | ArrayLike,
    plan: "str | Boundary",
    *,
    alpha: float = 0.05,
    sides: int = 2,
    last: bool = False,
) -> Boundary:
    """The line of a plan in `PLANS`, for a count of equal looks or their information fractions.

    Fractions are never rescaled. A spending plan that ends below 1 leaves alpha unspent, and the
    first fraction at or past 1 spends the rest, as does the final look if declared the `last`.
    A `Boundary` as the plan is spent at its own pace, scaled to alpha, which lets a planned line
    follow looks that came off schedule.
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
    one_look = -ndtri(alpha / sides)
    if plan == "peeking":
        return Boundary.from_line(information, one_look, sides=sides)
    if information[-1] < THE_END:
        raise StatsError(
            f"{plan} needs the whole planned schedule, but the looks end at {information[-1]:g}. "
            f"For looks as they come, use {plan}_spending."
        )
    shape = np.sqrt(information[-1] / information) if plan == "obf" else np.ones_like(information)

    def excess(end: float) -> float:
        spent = Boundary.from_line(information, end * shape, sides=sides).spent[-1]
        return ndtri(spent / sides) + one_look

    bonferroni = -ndtri(alpha / sides / len(information))
    end = brentq(excess, one_look * 0.999, bonferroni * 1.001, xtol=1e-9)
    return Boundary.from_line(information, end * shape, sides=sides)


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


def _budget(information: Floats, plan: "str | Boundary", alpha: float, sides: int) -> Floats:
    """The false alarms that may have been raised by each look."""
    if isinstance(plan, Boundary):
        pace = np.append(0, plan.spent / plan.spent[-1])
        budget = alpha * np.interp(information, np.append(0, plan.information), pace)
    elif plan == "pocock_spending":
        budget = alpha * np.log1p((math.e - 1) * information)
    else:
        parts = sides if plan == "obf_spending" else 1
        budget = parts * 2 * ndtr(ndtri(alpha / parts / 2) / np.sqrt(information))
    return np.where(information >= THE_END, alpha, budget)


def _spend(information: Floats, budget: Floats, sides: int) -> Boundary:
    times, chances = information.tolist(), (np.diff(budget, prepend=0) / sides).tolist()
    lone = (-ndtri(chances)).tolist()
    running, line, drop = Running(), [], 0.0
    with np.errstate(over="ignore", invalid="ignore"):  # A wild first guess is bisected away.
        for look, (now, chance) in enumerate(zip(times, chances, strict=True)):
            z = math.inf
            if chance > 1e-290:
                z = running.line_for(now, chance, guess=lone[look] - drop)
                drop = lone[look] - z
            line.append(z)
            if look + 1 < len(times):
                running = running.after(now, z, sides, times[look + 1])
    z_line = np.array(line)
    return Boundary(information, z_line, sides * ndtr(-z_line), budget, sides)
