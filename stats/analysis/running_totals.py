"""Follow a test's running totals, look by look, to the one that decides it."""

from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from ..display import Records, Result
from ..inputs import Floats, StatsError, finite
from ..moments import Moments, per_matrix
from ..results import Estimate
from ..sequential.boundaries import MOST_LOOKS
from ..sequential.looks import Planned
from ..sequential.monitor import Monitoring, z_with_the_same_pvalue
from .evidence import comparison
from .findings import Analysis
from .options import Measured, Options
from .summaries import analyse_summaries

METRIC, TREATMENT = "the metric", "B"


@dataclass(frozen=True, repr=False)
class Series(Result):
    """`looks` are the columns that counted, from 0, and `users` and `monitoring` follow them.

    `analysis` is of the look that `decided`, by its place in `looks`: the first to end the test, or
    else the latest. A test that is read only once has no `monitoring`.
    """

    looks: list[int]
    users: Floats
    monitoring: Monitoring | None
    analysis: Analysis
    notes: tuple[str, ...] = ()
    decided: int = 0

    def to_dicts(self) -> Records:
        """One row a look."""
        rows = self.monitoring.to_dicts() if self.monitoring else [{}]
        counted = zip(self.looks, self.users.tolist(), rows, strict=True)
        return [row | {"look": look + 1, "users": users} for look, users, row in counted]

    def _tables(self) -> list[Records]:
        return [self.to_dicts(), *self.analysis._tables()]


def follow_totals(
    users: ArrayLike,
    values: ArrayLike,
    variances: ArrayLike | None,
    options: Options,
    metric: str = METRIC,
    *,
    keeps_sign: bool | None = None,
) -> Series:
    """Read every column of running totals as a look, exactly as `analyse_summaries` would have.

    Args:
        users: The users so far: the control's row, then the treatment's, with a column a look.
        values: The conversions so far in the same shape, or the means if there are variances.
        variances: The metric's variance between users, or None for a rate.
        options: Its `looks` say which line to follow. A plan's `elapsed` needs an entry for each
            column. With no `looks`, the last column alone is tested.
        metric: The metric's name.
        keeps_sign: Whether an amount stays on one side of 0, as for `Measured`.

    Example:
        >>> from abplayground import stats
        >>> users, converted = [[500, 1000], [500, 1000]], [[50, 100], [60, 150]]
        >>> options = stats.Options("A", looks=stats.Planned(4000))
        >>> series = stats.follow_totals(users, converted, None, options)
        >>> series.decided, series.analysis.findings[0].outcome
        (1, 'better')
    """
    names = (options.control, *(options.treatments or [TREATMENT]))
    sizes, values = finite(users, "users"), finite(values, "values")
    if sizes.ndim != 2 or len(sizes) != 2 or values.shape != sizes.shape or len(names) != 2:
        raise StatsError("Running totals need users and values for two arms, at the same looks.")
    if not 0 < (count := sizes.shape[1]) <= MOST_LOOKS:
        raise StatsError(f"There are {count:,} looks, and there may be 1 to {MOST_LOOKS:,}.")
    if variances is None:
        arms = [Moments.of_rate(values[n], sizes[n], arm=name) for n, name in enumerate(names)]
    else:
        spread = per_matrix(finite(variances, "variances"))
        arms = list(map(Moments, sizes, values[..., None], spread, strict=True))
    at_each_look = [
        Measured(
            {name: arm[look] for name, arm in zip(names, arms, strict=True)},
            binary=variances is None,
            keeps_sign=keeps_sign,
        )
        for look in range(count)
    ]
    so_far = sizes.sum(axis=0)
    if options.looks is None:
        analysis = analyse_summaries({metric: at_each_look[-1]}, options)
        return Series([count - 1], so_far[-1:], None, analysis)

    estimates = Estimate.stack([_difference(each, names[1], options) for each in at_each_look])
    rule = options.looks
    followed = rule.follow(estimates, so_far, options.alpha / options.planned_treatments)

    def as_it_stood(look: int) -> Analysis:
        looks = rule.up_to(look, so_far)
        if isinstance(looks, Planned):
            earlier = z_with_the_same_pvalue(estimates)[:look].tolist()
            looks = replace(looks, earlier_z={names[1]: earlier})
        return analyse_summaries({metric: at_each_look[look]}, replace(options, looks=looks))

    decided = followed.monitoring.decided
    analysis = as_it_stood(followed.looks[decided])
    if analysis.decision == "carry on":  # A win does not end a test that waits for a guardrail.
        decided = len(followed.looks) - 1
        analysis = as_it_stood(followed.looks[decided])
    skipped = count - len(followed.looks)
    note = (
        f"{skipped:,} of {count:,} looks were skipped: they add no users, or follow the planned "
        "end."
    )
    return Series(
        followed.looks,
        so_far[followed.looks],
        followed.monitoring,
        analysis,
        (note,) * bool(skipped),
        decided,
    )


def _difference(metric: Measured, arm: str, options: Options) -> Estimate:
    try:
        return comparison(metric, arm, options, adjusted=False).difference
    except StatsError:  # Too few users, or no spread yet: this look cannot stop the test.
        return Estimate.unknown()
