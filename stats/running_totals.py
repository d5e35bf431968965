"""Follow a test's running totals, look by look, to the one that decides it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, StatsError, finite
from .boundaries import MOST_LOOKS
from .characteristics import mde_drift
from .estimator import compare_moments
from .evidence import Measured, too_few_events
from .findings import Analysis, Options
from .moments import Moments, per_matrix
from .monitoring import Planned, Unplanned, growing_looks, z_of
from .msprt import AlwaysValid, always_valid
from .paths import first_stop
from .results import Estimate
from .summaries import analyse_summaries

METRIC, TREATMENT = "the metric", "B"


@dataclass(frozen=True)
class Series:
    """Arrays have an entry for each look that could be tested; `looks` are their rows, from 0.

    `analysis` is of entry `decided`: the first to cross the line, or else the latest.
    """

    looks: list[int]
    users: Floats
    difference: Estimate
    z: Floats
    line: Floats
    tau: float
    always_valid: AlwaysValid
    decided: int
    analysis: Analysis
    notes: tuple[str, ...]


def follow_totals(
    users: ArrayLike, values: ArrayLike, variances: ArrayLike | None, options: Options
) -> Series:
    """Each array has the control's row, then the treatment's, and a column a look.

    `values` are conversions, or means if there are `variances`. Every column counts as a look.
    """
    plan = options.looks
    binary = variances is None
    names = (options.control, *(options.treatments or [TREATMENT]))
    sizes, values = finite(users, "users"), finite(values, "values")
    if sizes.ndim != 2 or len(sizes) != 2 or values.shape != sizes.shape or len(names) != 2:
        raise StatsError("Running totals need users and values for two arms, at the same looks.")
    if variances is None:
        a, b = (
            Moments.of_rate(*each, arm=name)
            for *each, name in zip(values, sizes, names, strict=True)
        )
    else:
        a, b = map(Moments, sizes, values[..., None], per_matrix(finite(variances, "variances")))
    rows = sizes.shape[1]
    if rows > MOST_LOOKS:
        raise StatsError(f"There are {rows:,} looks, and the limit is {MOST_LOOKS:,}.")
    pairs = [(a[row], b[row]) for row in range(rows)]
    testable = [
        row
        for row, (x, y) in enumerate(pairs)
        if min(x.count, y.count) > 1
        and (x.varies | y.varies)[0]
        and not too_few_events(x, y, binary)
    ]
    everyone = sizes.sum(axis=0)
    size = plan.users if isinstance(plan, Planned) else 2 * everyone.max() + 1
    looks = [testable[index] for index in growing_looks(everyone[testable] / size)]
    if not looks:
        raise StatsError("No look has enough users and events to be tested yet. Carry on.")
    so_far, difference = everyone[looks], compare_moments(a[looks], b[looks]).difference
    z = np.array(
        [
            z_of(*each)
            for each in zip(difference.value, difference.pvalue, difference.se, strict=True)
        ]
    )

    if isinstance(plan, Unplanned):
        tau = plan.mde
    else:  # The effect that the test's size was planned to find.
        tau = (
            mde_drift(alpha=options.alpha)
            * difference.se[-1]
            * (so_far[-1] / (plan.users if plan else so_far[-1])) ** 0.5
        )
    watched = always_valid(difference.value, difference.se, tau, alpha=options.alpha)
    if isinstance(plan, Planned):
        line = replace(plan, earlier=so_far[:-1]).line(so_far[-1], options.alpha)[0].z
    else:
        line = watched.line if plan else np.full(len(looks), np.inf)
    decided = int(first_stop(z, line).look)
    if isinstance(plan, Planned):
        ended = plan.ended and decided == len(looks) - 1
        options = replace(
            options, looks=replace(plan, earlier=tuple(so_far[:decided].tolist()), ended=ended)
        )
    at_that_look = Measured(dict(zip(names, pairs[looks[decided]], strict=True)), binary)
    skipped = (
        f"{rows - len(looks):,} of {rows:,} looks were skipped: they add no users, have too few "
        "events, or come after the planned end.",
    )
    analysis = analyse_summaries({METRIC: at_that_look}, options)
    return Series(
        looks,
        so_far,
        difference,
        z,
        line,
        float(tau),
        watched,
        decided,
        analysis,
        skipped * (rows > len(looks)),
    )
