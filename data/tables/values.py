"""A metric's or a covariate's cells as one value for each randomised unit."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .. import cells, limits
from ..errors import DataError
from ..identifiers import NO_ID
from ..numerals import Floats
from .grouping import Rule, Units
from .roles import Metric
from .rows import Rows

Blanks = Literal["zero", "unmeasured"]
RULES: dict[Rule, str] = {
    "any": "Any: 1 if it ever happened",
    "sum": "Their sum, or how many times",
    "mean": "Their mean",
}
BLANKS: dict[Blanks, str] = {
    "zero": "Zero: nothing happened",
    "unmeasured": "Not measured: leave those out",
}
FILLED = "(is not blank)"
# What databases write for a time that never came.
NO_TIME = ("0000-00-00", "0001-01-01", "1970-01-01")


def cell_values(rows: Rows, metric: Metric) -> Floats:
    """Each row's value of the metric's own column, with NaN for a blank."""
    profile, column = rows.profile, metric.column
    if not metric.is_count and profile.kind(column) != "number":
        few = profile.distinct(column) <= limits.CATEGORIES
        options = {FILLED: "Rows where it is not blank"} if profile.filled(column) < 1 else {}
        options |= {
            each: f"Rows where it is {each}" for each in profile.labels(column).names if few
        }
        if options:
            question = f"“{column}” does not hold numbers. What should be counted?"
            chosen = rows.interview.ask(f"count:{column}", question, options)
            metric = (
                replace(metric, filled=True) if chosen == FILLED else replace(metric, equals=chosen)
            )
    if metric.filled:
        typed = cells.text(profile.column(column)).str.lower()
        return 1.0 * ~(typed.isin(NO_ID) | typed.str.startswith(NO_TIME)).to_numpy()
    if metric.equals is not None:
        return profile.labels(column).rows_of(metric.equals).astype(float)
    return rows.numbers(column)


def row_values(rows: Rows, metric: Metric) -> list[Floats]:
    """A metric's column and its denominator, if any, with their blanks settled."""
    columns = [cell_values(rows, metric), *([rows.numbers(metric.per)] if metric.per else [])]
    blank = np.isnan(columns[0] + columns[1] if metric.per else columns[0])
    if not blank.any():
        return columns
    sizes = np.bincount(rows.arms.codes, minlength=len(rows.arms.names))
    blanks = np.bincount(rows.arms.codes, blank, len(sizes))
    shares = ", ".join(
        f"{n:,.0f} of {of:,} rows ({n / of:.1%}) in {arm}"
        for arm, n, of in zip(rows.arms.names, blanks, sizes, strict=True)
        if of
    )
    found = f"“{metric.name}” is blank in {shares}."
    question = f"{found} What does a blank mean?"
    if rows.interview.ask(f"blanks:{metric.name}", question, BLANKS) == "zero":
        rows.notes.append(f"{found} A blank counts as zero.")
        return [np.nan_to_num(column) for column in columns]
    rows.notes.append(f"{found} Those are left out of it.")
    return [np.where(blank, np.nan, column) for column in columns]


def rule_for(rows: Rows, metric: Metric, values: Floats, units: Units, usual: Rule | None) -> Rule:
    """How a unit's rows become one value."""
    if not units.repeat:
        return "sum"
    yes_or_no = not ((values != 0) & (values != 1) & ~np.isnan(values)).any()
    options = {key: words for key, words in RULES.items() if yes_or_no or key != "any"}
    if yes_or_no and usual is None:
        # In a store of a hundred customers, someone always buys.
        saturates = (
            len(values) > 10 * len(units.arm) and np.nanmean(units.reduce(values, "any")) > 0.9
        )
        usual = None if saturates else "any"
    question = f"How do a unit's rows of “{metric.name}” become one value?"
    rule = rows.interview.ask(f"rule:{metric.name}", question, options, usual)
    taken = "any" if rule == "any" else f"the {rule}"
    rows.notes.append(f"“{metric.name}” takes {taken} of a unit's rows.")
    return rule


def covariate_values(
    rows: Rows, name: str, units: Units, *, may_vary: bool
) -> NDArray[np.generic] | None:
    """A unit's mean, never its sum. A category becomes a flag for each value but the commonest."""
    if name not in rows.roles.categories and rows.profile.kind(name) == "number":
        values = rows.numbers(name)
        return (
            units.reduce(values, "mean")
            if may_vary or _is_kept(rows, name, values, units)
            else None
        )
    kinds = rows.profile.labels(name)
    if len(kinds.names) > limits.CATEGORIES:
        raise DataError(
            f"Column “{name}” has {len(kinds.names):,} different values. A covariate must be "
            f"numbers, or a category with at most {limits.CATEGORIES}."
        )
    if not (
        may_vary or _is_kept(rows, name, np.where(kinds.codes < 0, np.nan, kinds.codes), units)
    ):
        return None
    sizes = np.bincount(kinds.codes + 1)
    present = np.flatnonzero(sizes)
    marked = (present[present != sizes.argmax()] if len(present) > 1 else present) - 1
    kind = np.float32 if units.repeat else np.bool_
    return np.array(
        [units.reduce(1.0 * (kinds.codes == code), "mean").astype(kind) for code in marked]
    ).T


def _is_kept(rows: Rows, name: str, values: Floats, units: Units) -> bool:
    """What changes between one user's rows cannot all date from before the test."""
    if not units.repeat or not (values > units.least(values)[units.of_row]).any():
        return True
    question = (
        f"“{name}” changes between one user's rows, so the test may have changed it. Adjusting "
        "for it would then hide part of the effect. When was it measured?"
    )
    options = {"out": "During the test: leave it out", "mean": "All before: take each user's mean"}
    kept = rows.interview.ask(f"covariate:{name}", question, options) == "mean"
    rows.notes += [] if kept else [f"“{name}” changes during the test, so it is not a covariate."]
    return kept
