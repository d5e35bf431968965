"""Find the row of column names, below any title, and tidy the table under it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import MISSING, ROW
from ..errors import DataError

# A number or a date, which a column's name never is. A year may be one.
VALUE = re.compile(r"(?!(19|20)\d\d$)[-+$€£]?\d[\d.,:/ T-]*%?$")
# After this many cells with one of two labels, a third is unlikely to be data.
ENOUGH_LABELS = 30


def find_header(rows: Sequence[Sequence[str]], name: str) -> int:
    """The index of the header among a table's opening rows."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    if sum(map(bool, filled)) < 2:
        raise DataError(f"{name} has no rows of data under a row of column names.")
    is_text = [bool(row) and not any(map(VALUE.match, row)) for row in filled]
    widths = sorted(len(row) for row in filled if row)
    width = widths[len(widths) * 3 // 4]
    # One name may be missing, as over R's row names.
    fits = [
        at
        for at, row in enumerate(filled[:-1])
        if is_text[at] and len(row) >= max(width - 1, min(width, 2))
    ]

    first_full = next((at for at, row in enumerate(filled) if len(row) >= width), 0)

    def is_title(at: int) -> bool:
        if at < first_full and first_full in fits and not _recurs(rows, first_full):
            return True
        below = next((other for other in range(at + 1, len(rows)) if filled[other]), at)
        if not is_text[below] or below == at or _recurs(rows, below):
            return filled[at][0].startswith("#") and below in fits
        return (
            len(filled[below]) > len(filled[at]) or below > at + 1 or filled[at][0].startswith("#")
        )

    header = next((at for at in fits if not is_title(at)), None)
    if (
        header is None
        or _recurs(rows, header)
        or sum(len(row) >= width for row in filled[:header]) > 10
    ):
        raise DataError(f"{name} has no row of column names above its data. Add one.")
    return header


def _recurs(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Return whether a row is data: a cell comes again in its column, and none stands out as a name.

    One recurring cell is not enough, since a column called treatment may hold “treatment”.
    """
    others = [row for row in rows[at + 1 :] if row != rows[at]]
    columns = [
        (cell.strip(), [row[number].strip() for row in others if number < len(row)])
        for number, cell in enumerate(rows[at])
        if cell.strip().lower() not in MISSING
    ]
    return any(cell in below for cell, below in columns) and not any(
        _stands_out(cell, [each for each in below if each.lower() not in MISSING])
        for cell, below in columns
    )


def _stands_out(cell: str, below: Sequence[str]) -> bool:
    """Return whether a cell is a word above numbers or ids, or a third word above only two."""
    has_digits = [bool(re.search(r"\d", each)) for each in (cell, *below)]
    is_above_numbers = len(below) > 1 and not has_digits[0] and all(has_digits[1:])
    is_above_two_labels = len(below) >= ENOUGH_LABELS and len(set(below)) <= 2
    return is_above_numbers or (is_above_two_labels and cell not in below)


def name_columns(table: pa.Table, header: Sequence[str], first_row: int) -> pd.DataFrame:
    """Text cells under unique names, without the empty rows. The index is the file's row number."""
    seen: Counter[str] = Counter()
    columns, used = {}, []
    for number, column in enumerate(table.columns):
        name = " ".join(header[number].split()) if number < len(header) else ""
        has_text = pc.not_equal(column, "")
        if name or pc.any(has_text).as_py():
            name = name or f"column {number + 1}"
            while name in seen:
                seen[name] += 1
                name = f"{name} ({seen[name]})"
            seen[name], columns[name] = 1, column
            used.append(has_text)
    frame = pa.table(columns).to_pandas()
    frame.index = pd.RangeIndex(first_row, first_row + len(frame), name=ROW)
    kept = np.asarray(reduce(pc.or_, used))
    return frame if kept.all() else frame[kept]
