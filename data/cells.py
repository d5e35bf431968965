"""A column's cells as text: its labels, its blanks, and where in the file a cell is."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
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

    def code_of(self, label: object) -> int | None:
        """Return a label's index into `names`, however it is spelled, or None if it is not there."""
        *known, wanted = _key(pd.Series([*self.names, str(label).strip()]))
        return known.index(wanted) if wanted in known else None

    def name_of(self, label: object) -> str:
        code = self.code_of(label)
        return str(label) if code is None else self.names[code]

    def rows_of(self, label: str) -> NDArray[np.bool_]:
        code = self.code_of(label)
        return np.zeros(len(self.codes), bool) if code is None else self.codes == code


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


def sample(column: pd.Series, rows: int) -> pd.Series:
    """Rows from all over the column, since a file may be sorted by its arm."""
    return column if len(column) <= rows else at_rows(column, sample_rows(len(column), rows))


def at_rows(column: pd.Series, rising: NDArray[np.intp]) -> pd.Series:
    """Like `iloc`. Arrow keeps long text in pieces, and would first copy them all into one."""
    text = pa.array(column) if column.dtype == "str" else None
    if not isinstance(text, pa.ChunkedArray) or text.num_chunks < 2:
        return column.iloc[rising]
    starts = np.cumsum([0, *map(len, text.chunks[:-1])])
    within = np.split(rising, rising.searchsorted(starts[1:]))
    pieces = zip(text.chunks, within, starts, strict=True)
    taken = pa.concat_arrays([piece.take(rows - start) for piece, rows, start in pieces])
    some = pd.Series(pd.array(taken, "str"), column.index[rising], name=column.name)
    some.attrs = column.attrs
    return some


@lru_cache(maxsize=16)
def sample_rows(rows: int, wanted: int) -> NDArray[np.intp]:
    if rows <= wanted:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, wanted, replace=False))


def locate(column: pd.Series, position: int) -> str:
    """Words for a cell: its column, its row and its value."""
    place = row_in_words(column.index, position)
    return f"Column “{column.name}”, {place}, holds “{str(column.iloc[position])[:40]}”"


def row_in_words(index: pd.Index, position: int) -> str:
    """Return where a row is in its file, as in "row 12"."""
    row = index[position]
    if isinstance(row, tuple):
        return f"row {row[1]:,} of {row[0]}"
    return f"row {row:,}" if index.name == ROW else f"data row {position + 1:,}"
