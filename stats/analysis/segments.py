"""Break a result down by segment, after one test of whether the segments differ at all."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtrc

from ..cuped.comparing import compare
from ..display import Records, Result
from ..inputs import Flags, StatsError, floats
from ..results import Comparison, Estimate, interval_columns, with_lift_in_words
from .checks import Status, same_shares
from .holm import holm

OTHER, BLANK = "other", "(blank)"
MOST_SEGMENTS, FEWEST_IN_AN_ARM = 20, 30
type Index = NDArray[np.intp]


@dataclass(frozen=True, repr=False)
class Segments(Result):
    """`pvalue` is for Cochran's `q`: whether the differences vary by more than their noise.

    `lift_pvalue` asks the same of the lifts. `corrected` has each segment's own p-value after Holm's
    correction. `balance` says whether the arms have the same mix of segments, as they must.
    """

    by_segment: Mapping[Hashable, Comparison]
    pvalue: float
    q: float
    lift_pvalue: float
    corrected: Mapping[Hashable, float]
    balance: Status
    overall: Comparison = field(repr=False)

    def to_dicts(self) -> Records:
        """One row a segment."""
        return [
            {"segment": label, "users": each.users_a + each.users_b, "baseline": each.mean_a}
            | interval_columns("difference", each.difference)
            | interval_columns("lift", each.lift)
            | {"holm_pvalue": self.corrected[label]}
            for label, each in self.by_segment.items()
        ]

    def _tables(self) -> list[Records]:
        return [[with_lift_in_words(row) for row in self.to_dicts()]]

    def _remarks(self) -> Sequence[str]:
        return [f"Do the segments differ? Q = {self.q:.4g}, p = {self.pvalue:.3g}."]


def compare_segments(
    y: ArrayLike,
    treated: ArrayLike,
    segment: ArrayLike,
    covariates: ArrayLike | None = None,
    *,
    alpha: float = 0.05,
) -> Segments:
    """`compare` in each segment, and Q = Σ ((difference - their weighted mean) / se)² (Cochran, 1954).

    Segments with under 30 users in an arm, or beyond the largest 20, are pooled as "other". Every
    user is in some row.

    Args:
        y: Each user's metric.
        treated: True for each user in B.
        segment: Each user's label. It must date from before assignment.
        covariates: For CUPED, as in `compare`. Each segment gets its own θ.
        alpha: 1 - the intervals' confidence.

    Example:
        >>> from abplayground import data, stats
        >>> users = data.checkout_v2()
        >>> stats.compare_segments(users.orders, users.group == "B", users.platform).pvalue > 0.05
        True
    """
    overall = compare(y, treated, covariates, alpha=alpha)  # It also checks the arguments.
    y, in_b = floats(y, "y"), np.asarray(treated, bool)
    x = None if covariates is None else floats(covariates, "covariates")

    def compare_rows(rows: Index) -> Comparison:
        return compare(y[rows], in_b[rows], None if x is None else x[rows], alpha=alpha)

    return by_segment(compare_rows, overall, in_b, *_numbered(segment))


def by_segment(
    compare_rows: Callable[[Index], Comparison],
    overall: Comparison,
    in_b: Flags,
    labels: Sequence[Hashable],
    codes: Index,
) -> Segments:
    """For any comparison of some rows. `codes` has each row's index into `labels`."""
    if codes.shape != in_b.shape:
        raise StatsError(f"segment has {codes.size:,} values, for {len(in_b):,} users.")
    sizes = np.bincount(2 * codes + in_b, minlength=2 * len(labels)).reshape(-1, 2)
    largest = np.argsort(-sizes.sum(axis=1), kind="stable")[:MOST_SEGMENTS].tolist()
    large = sorted(
        code for code in largest if sizes[code].min() >= FEWEST_IN_AN_ARM and labels[code] != OTHER
    )
    places = np.full(len(labels), len(large), np.int8)
    places[large] = np.arange(len(large))
    place = places[codes]
    ends = sizes[large].sum(axis=1).cumsum()
    *groups, small = np.split(np.argsort(place, kind="stable"), ends)

    found: dict[Hashable, Comparison] = {}
    members = dict(zip((labels[code] for code in large), groups, strict=True))
    for label, rows in members.items():
        if result := _compared(compare_rows, rows):
            found[label] = result
        else:
            small = np.append(small, rows)
    if small.size and (result := _compared(compare_rows, small)):
        found[OTHER] = result
    elif small.size and found:
        # They cannot be compared alone, and every user must be in some row.
        host = min(found, key=lambda label: members[label].size)
        del found[host]
        found[f"{host} and {OTHER}"] = compare_rows(np.append(members[host], small))
    # Q takes each standard error as known, which it is not in a small "other".
    precise = list(filter(is_large_enough, found.values()))
    if len(precise) < 2:
        raise StatsError("Fewer than two segments have enough users and events to be compared.")
    q, pvalue = _cochran([each.difference for each in precise])
    lifts = [each.lift for each in precise if each.lift]
    lift_pvalue = _cochran(lifts)[1] if len(lifts) == len(precise) else np.nan
    corrected = holm([each.difference.pvalue for each in found.values()]).tolist()
    balance, _ = same_shares([*sizes[large], sizes.sum(axis=0) - sizes[large].sum(axis=0)])
    return Segments(
        found, pvalue, q, lift_pvalue, dict(zip(found, corrected, strict=True)), balance, overall
    )


def is_large_enough(segment: Comparison) -> bool:
    """Return whether each of a segment's arms has enough users for it to count in Q."""
    return bool(min(segment.users_a, segment.users_b) >= FEWEST_IN_AN_ARM)


def _compared(compare_rows: Callable[[Index], Comparison], rows: Index) -> Comparison | None:
    """Return the comparison of these rows, or None if they have too few users or no spread."""
    with suppress(StatsError):
        if (result := compare_rows(rows)).difference.se > 0:
            return result
    return None


def _cochran(estimates: Sequence[Estimate]) -> tuple[float, float]:
    values, se = np.array([(each.value, each.se) for each in estimates]).T
    q = float((((values - np.average(values, weights=se**-2)) / se) ** 2).sum())
    return q, float(chdtrc(len(values) - 1, q))


def _numbered(segment: ArrayLike) -> tuple[list[Hashable], Index]:
    values = np.asarray(segment)
    if values.dtype.kind == "i" and values.size and values.min() >= 0 and values.max() < 1000:
        return list(range(values.max() + 1)), values.astype(
            np.intp, copy=False
        )  # Already numbered.
    if values.dtype.kind in "biuf":
        numbers = np.unique(values)
        return numbers.tolist(), numbers.searchsorted(values)
    each = values.tolist()
    # A blank is None, or a NaN, which is not equal to itself.
    spelled = {
        label: BLANK if label is None or (label == label) is not True else label
        for label in dict.fromkeys(each)
    }
    labels = sorted(set(spelled.values()), key=str)
    code = {label: number for number, label in enumerate(labels)}
    code_of = {label: code[name] for label, name in spelled.items()}
    return labels, np.fromiter(map(code_of.__getitem__, each), np.intp, len(each))
