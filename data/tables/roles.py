"""What each column of a table is for."""

from collections.abc import Set
from dataclasses import dataclass

import pandas as pd

from ..errors import DataError


@dataclass(frozen=True)
class Metric:
    """A column of numbers, or whether one `equals` a label or is `filled`; any of them `per` another."""

    column: str
    equals: str | None = None
    per: str | None = None
    filled: bool = False

    @property
    def is_count(self) -> bool:
        """Whether it counts rows, in place of reading a number."""
        return self.filled or self.equals is not None

    @property
    def name(self) -> str:
        wanted = "not blank" if self.filled else self.equals
        top = f"{self.column} is {wanted}" if self.is_count else self.column
        return top if self.per is None else f"{top} per {self.per}"


@dataclass(frozen=True)
class Roles:
    """The first metric is the primary one. A table with no arms has None for `arm`.

    `unit` identifies what was randomised, `joined` holds when it entered the test, and `keep` is a
    column with the value that its rows must have. `categories` are covariates whose numbers are codes.
    """

    arm: str | None
    metrics: tuple[Metric, ...]
    covariates: tuple[str, ...] = ()
    unit: str | None = None
    joined: str | None = None
    keep: tuple[str, str] | None = None
    categories: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """A metric may be given as its column's name, and a lone name needs no tuple."""
        for field in ("metrics", "covariates", "categories"):
            given = getattr(self, field)
            listed = [given] if isinstance(given, str | Metric) else given
            if field == "metrics":
                listed = [each if isinstance(each, Metric) else Metric(each) for each in listed]
            object.__setattr__(self, field, tuple(listed))

    @property
    def outcomes(self) -> set[str]:
        return {name for metric in self.metrics for name in (metric.column, metric.per) if name}

    def check(self, table: pd.DataFrame) -> None:
        kept = self.keep[0] if self.keep else None
        for name in (self.arm, self.unit, self.joined, kept, *self.outcomes, *self.covariates):
            if name is not None and name not in table.columns:
                raise DataError(
                    f"The table has no column “{name}”. Its columns are "
                    f"{', '.join(map(str, table.columns[:30]))}."
                )
        uses: dict[str, Set[str | None]] = {
            "the arm": {self.arm},
            "the id": {self.unit},
            "a metric": self.outcomes,
            "a covariate": set(self.covariates),
        }
        for name in table.columns:
            if len(roles := [role for role, names in uses.items() if name in names]) > 1:
                raise DataError(f"Column “{name}” cannot be both {roles[0]} and {roles[1]}.")
