"""Reduce rows to one value for each randomised unit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells, limits
from ..errors import DataError
from ..numerals import Floats, holds_numbers, numbers
from ..questions import Interview
from .roles import Metric

Rule = Literal["any", "sum", "mean"]
Blanks = Literal["zero", "unmeasured"]
RULES: dict[Rule, str] = {
    "any": "Any: 1 if it ever happened",
    "sum": "Their sum",
    "mean": "Their mean",
}
BLANKS: dict[Blanks, str] = {
    "zero": "Zero: nothing happened",
    "unmeasured": "Not measured: leave those out",
}


@dataclass(frozen=True)
class Units:
    """`of_row` numbers each row's unit from 0, and `arm` has an entry a unit."""

    of_row: NDArray[np.intp]
    arm: NDArray[np.intp]

    @property
    def repeat(self) -> bool:
        return len(self.of_row) > len(self.arm)

    def reduce(self, values: Floats, rule: Rule) -> Floats:
        """Blank rows are passed over, and a unit with only blanks is NaN."""
        known = ~np.isnan(values)
        rows = np.bincount(self.of_row[known], minlength=len(self.arm))
        total = np.bincount(self.of_row[known], values[known], minlength=len(self.arm))
        sums: Floats = np.where(rows > 0, total, np.nan)
        return sums if rule == "sum" else np.sign(sums) if rule == "any" else sums / rows

    def earliest(self, values: Floats) -> Floats:
        first = np.full(len(self.arm), np.nan)
        np.fmin.at(first, self.of_row, values)
        return first


def identify(column: pd.Series) -> NDArray[np.intp]:
    """A number for each id, or -1 for a blank. Ids are text, so 007 and 7 differ."""
    ids = cells.text(column)
    rounded = ids.str.fullmatch(r"\d[.,]?\d*[eE]\+\d+")
    if rounded.any():
        raise DataError(
            f"{cells.locate(column, int(rounded.argmax()))}: a spreadsheet has rounded this id. "
            "Export the ids as text."
        )
    return pd.factorize(ids.mask(ids.str.lower().isin(cells.MISSING)))[0]


def row_values(
    table: pd.DataFrame, metric: Metric, row_arms: cells.Labels, interview: Interview
) -> tuple[list[Floats], list[str]]:
    """A metric's column and its denominator, if any, with blanks settled; and what was decided."""
    if metric.equals is None:
        columns = [numbers(table[metric.column], interview)]
    else:
        columns = [cells.labels(table[metric.column]).rows_of(metric.equals).astype(float)]
    if metric.per is not None:
        columns.append(numbers(table[metric.per], interview))
    blank = np.isnan(sum(columns))
    if not blank.any():
        return columns, []
    rows = np.bincount(row_arms.codes, minlength=len(row_arms.names))
    blanks = np.bincount(row_arms.codes, blank, len(rows))
    shares = ", ".join(
        f"{n:,.0f} of {of:,} rows ({n / of:.1%}) in {arm}"
        for arm, n, of in zip(row_arms.names, blanks, rows, strict=True)
        if of
    )
    found = f"“{metric.name}” is blank in {shares}."
    if interview.ask(f"blanks:{metric.name}", f"{found} What does a blank mean?", BLANKS) == "zero":
        return [np.nan_to_num(column) for column in columns], [f"{found} A blank counts as zero."]
    return [np.where(blank, np.nan, column) for column in columns], [
        f"{found} Those are left out of it."
    ]


def metric_values(
    columns: list[Floats], metric: Metric, units: Units, interview: Interview
) -> tuple[Floats, list[str]]:
    """One value a unit, or for a ratio its numerator and denominator; and the rule that made it."""
    if metric.per is not None:
        return np.column_stack([units.reduce(column, "sum") for column in columns]), [
            f"“{metric.name}” is one total over the other."
        ]
    rule: Rule = "sum"
    notes = []
    if units.repeat:
        yes_or_no = bool(np.isin(np.nan_to_num(columns[0]), (0, 1)).all())
        options = {key: words for key, words in RULES.items() if yes_or_no or key != "any"}
        question = f"How do a unit's rows of “{metric.name}” become one value?"
        rule = interview.ask(f"rule:{metric.name}", question, options, "any" if yes_or_no else None)
        notes = [
            f"“{metric.name}” takes {'any' if rule == 'any' else f'the {rule}'} of a unit's rows."
        ]
    return units.reduce(columns[0], rule), notes


def covariate_values(
    column: pd.Series, units: Units, interview: Interview, *, category: bool
) -> NDArray[np.generic]:
    """A unit's mean, never its sum. A category becomes a flag for each value but the commonest."""
    if not category and holds_numbers(column):
        return units.reduce(numbers(column, interview), "mean")
    kinds = cells.labels(column)
    if len(kinds.names) > limits.CATEGORIES:
        raise DataError(
            f"Column “{column.name}” has {len(kinds.names):,} different values. A covariate must "
            f"be numbers, or a category with at most {limits.CATEGORIES}."
        )
    present, rows = np.unique(kinds.codes, return_counts=True)
    marked = np.delete(present, rows.argmax()) if len(present) > 1 else present
    kind = np.float32 if units.repeat else np.bool_
    return np.array(
        [units.reduce(1.0 * (kinds.codes == code), "mean").astype(kind) for code in marked]
    ).T
