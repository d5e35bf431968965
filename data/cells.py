"""A column's cells as text: its labels, its blanks, and where in the file a cell is."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Only where a number, a date or an id is expected. An arm may well be called None.
MISSING = [
    "",
    "na",
    "n/a",
    "nan",
    "nat",
    "null",
    "none",
    "<na>",
    "#n/a",
    "\\n",
    ".",
    "-",
    "--",
    "–",
    "—",
    "(blank)",
    "(null)",
]
TOTAL = r"(?:grand |sub)?totals?|sum|overall|summe|gesamt|合计|总计"
# The column that says where a stacked row came from, and the index of a file's row numbers.
SOURCE, ROW = "file or sheet", "row"


@dataclass(frozen=True)
class Labels:
    """Each row's index into `names`, or -1 for a blank. `merged` has the names spelled several ways."""

    codes: NDArray[np.intp]
    names: list[str]
    merged: list[str]

    def rows_of(self, name: str) -> NDArray[np.bool_]:
        *known, wanted = _key(pd.Series([*self.names, name.strip()]))
        return (
            self.codes == known.index(wanted)
            if wanted in known
            else np.zeros(len(self.codes), bool)
        )


def text(column: pd.Series) -> pd.Series:
    """Trimmed text, with "" for a blank."""
    words = column.astype("str").fillna("").str.strip()
    return words.str.removesuffix(".0") if column.dtype.kind == "f" else words


def folded(typed: pd.Series) -> pd.Series:
    """Lower case, with full-width characters and special spaces made plain."""
    return typed.str.normalize("NFKC").str.lower()


def _key(names: pd.Series) -> pd.Series:
    """Two exports of one column may write 1 and 1.0."""
    return folded(names).str.replace(r"^(\d+)\.0+$", r"\1", regex=True)


def labels(column: pd.Series) -> Labels:
    """Labels that differ only by case or outer spaces are one, shown as first typed."""
    codes, typed = pd.factorize(column, use_na_sentinel=False)
    names = text(pd.Series(typed))
    merged, _ = pd.factorize(_key(names).where(names != ""))
    firsts = names[merged >= 0].groupby(merged[merged >= 0])
    return Labels(
        merged[codes], firsts.first().tolist(), firsts.first()[firsts.size() > 1].tolist()
    )


def sample(table: pd.DataFrame | pd.Series, rows: int = 2000) -> pd.DataFrame | pd.Series:
    """Rows from all over the table, since a file may be sorted by its arm."""
    return table if len(table) <= rows else table.iloc[sample_rows(len(table), rows)]


@lru_cache(maxsize=16)
def sample_rows(rows: int, wanted: int) -> NDArray[np.intp]:
    if rows <= wanted:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, wanted, replace=False))


def locate(column: pd.Series, position: int) -> str:
    """Words for a cell: its column, its row and its value."""
    row = column.index[position]
    if isinstance(row, tuple):
        place = f"row {row[1]:,} of {row[0]}"
    else:
        place = f"row {row:,}" if column.index.name == ROW else f"data row {position + 1:,}"
    return f"Column “{column.name}”, {place}, holds “{str(column.iloc[position])[:40]}”"
