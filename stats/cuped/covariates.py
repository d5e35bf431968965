"""Covariates as named columns with no blanks."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, StatsError, finite, floats


@dataclass(frozen=True)
class Covariates:
    """`blanks` counts the values that were filled in."""

    names: list[str] = field(default_factory=list)
    columns: list[Floats] = field(default_factory=list)
    blanks: int = 0

    @classmethod
    def of(cls, values: ArrayLike | None, users: int, name: str = "") -> Covariates:
        """From one column, or a row for each user. A pandas object brings its own names."""
        if values is None:
            return cls()
        columns = as_columns(values, users, "The covariates")
        name = name or str(getattr(values, "name", None) or "x")
        numbered = [f"{name}{n + 1}" for n in range(len(columns))] if columns[1:] else [name]
        return cls(list(map(str, getattr(values, "columns", numbered))), columns)

    def filled(self) -> Covariates:
        """Each blank becomes its column's mean, and that column gains a was-missing flag."""
        columns, flags, flag_names, blanks = [], [], [], 0
        for name, column in zip(self.names, self.columns, strict=True):
            if np.isfinite(column).all():
                columns.append(column)
                continue
            missing = np.isnan(column)
            known = finite(column[~missing], "A covariate")
            columns.append(np.where(missing, known.mean() if known.size else 0.0, column))
            flags.append(missing.astype(float))
            flag_names.append(f"{name} was missing")
            blanks += int(missing.sum())
        return Covariates(self.names + flag_names, columns + flags, blanks)

    def __add__(self, other: Covariates) -> Covariates:
        blanks = self.blanks + other.blanks
        return Covariates(self.names + other.names, self.columns + other.columns, blanks)

    @property
    def notes(self) -> tuple[str, ...]:
        note = (
            f"Filled {self.blanks:,} blank covariate value(s) with the mean, and flagged them as "
            "missing. Every user is kept."
        )
        return (note,) if self.blanks else ()


def as_columns(values: ArrayLike, users: int, name: str) -> list[Floats]:
    table = floats(values, name)
    if table.ndim not in (1, 2) or len(table) != users:
        raise StatsError(f"{name} must have {users:,} rows, but the shape is {table.shape}.")
    return [table] if table.ndim == 1 else list(table.T)
