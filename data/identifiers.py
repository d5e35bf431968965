"""Decide what an id is. Ids are text, so 007 and 7 differ."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from . import cells
from .errors import DataError

# What trackers write when they have no id.
NO_ID = [*cells.MISSING, "undefined", "unknown", "anonymous", "(not set)"]
NO_ID.append("00000000-0000-0000-0000-000000000000")
WHOLE = re.compile(r"-?\d+")
# A leading zero, or more digits than a float holds.
ONLY_AN_ID = re.compile(r"0\d+|\d{16,}")
# Letters among digits, an address, or Google's two long numbers.
TOKEN = re.compile(r"(?=.*[a-zA-Z])(?=.*[\d@])(?![-\d.]+e[+-]\d+$)[\w.@:$+=-]+|\d{6,}[.-]\d{6,}")
FEWEST_TOKENS, FEWEST_NUMBERS = 30, 200
GLANCE = 5000
# An odd multiplier for each 8 bytes of an id.
MIXERS = 2 * np.random.default_rng(0).integers(2**63, size=8, dtype=np.uint64) + 1


def holds_ids(column: pd.Series) -> bool:
    """Many different tokens; or whole numbers that fill their range evenly, as no amount does."""
    values = {str(cell).strip().removesuffix(".0") for cell in column.tolist()} - set(NO_ID)
    if len(values) < FEWEST_TOKENS:
        return False
    if not all(map(WHOLE.fullmatch, values)):
        return sum(map(bool, map(TOKEN.fullmatch, values))) > 0.9 * len(values)
    if any(map(ONLY_AN_ID.fullmatch, values)):
        return True
    if len(values) < min(FEWEST_NUMBERS, len(column)):
        return False
    numbers = pd.to_numeric(column, errors="coerce")
    low, *quartiles, high = np.nanquantile(numbers.astype(float), [0.01, 0.25, 0.5, 0.75, 0.99])
    return bool(np.allclose(quartiles, np.linspace(low, high, 5)[1:-1], 0, 0.07 * (high - low)))


def identify(column: pd.Series) -> NDArray[np.intp]:
    """Return a number for each id, in the order of their first rows, or -1 for a blank."""
    if (whole := _as_whole_numbers(column)) is not None:
        return np.arange(len(whole)) if _all_differ(whole) else pd.factorize(whole)[0]
    _refuse_rounded(column)
    if _all_texts_differ(column):
        return np.arange(len(column))
    ids = cells.text(column)
    blank = np.asarray(pc.is_in(pc.ascii_lower(pa.array(ids)), pa.array(NO_ID, pa.large_string())))
    return pd.factorize(ids.mask(blank) if blank.any() else ids)[0]


def _refuse_rounded(column: pd.Series) -> None:
    """Refuse ids such as 1.23E+17. A spreadsheet rounds all the long ones, so a sample shows it."""
    rows = cells.sample_rows(len(column), GLANCE)
    rounded = cells.text(cells.at_rows(column, rows)).str.fullmatch(r"\d[.,]?\d*[eE]\+\d+")
    if rounded.any():
        raise DataError(
            f"{cells.locate(column, int(rows[rounded.argmax()]))}: a spreadsheet has rounded this "
            "id. Export the ids as text."
        )


def _all_texts_differ(ids: pd.Series) -> bool:
    """Return True only if no id repeats or is blank, as in a table of users. This spares hashing.

    Each id's bytes are mixed into one number. If those numbers all differ, so do the ids.
    """
    if ids.dtype != "str" or ids.hasnans or not ids.head(GLANCE).is_unique:
        return False
    if ids.empty or pc.max(pc.binary_length(pa.array(ids))).as_py() >= 8 * len(MIXERS):
        return False
    # A blank id then repeats one of NO_ID. Working in pieces keeps the copies small.
    pieces = [*pa.chunked_array(pa.array(ids)).chunks, pa.array(sorted(set(NO_ID)))]
    return _all_differ(np.concatenate([_mixed(piece) for piece in pieces if len(piece)]))


def _mixed(ids: pa.Array) -> NDArray[np.int64]:
    """Return a number made from each id's bytes, which ignores its case and outer spaces."""
    plain = pc.ascii_lower(pc.utf8_trim_whitespace(ids))
    words = pc.max(pc.binary_length(plain)).as_py() // 8 + 1
    padded = pc.ascii_rpad(plain, 8 * words, "\0").buffers()[2]
    eights = np.frombuffer(padded, np.uint64, len(ids) * words).reshape(-1, words)
    return (eights @ MIXERS[:words]).view(np.int64)


def _all_differ(whole: NDArray[np.int64]) -> bool:
    """Return whether no number repeats. Ticking off, or else sorting, is much faster than hashing."""
    if len(whole) and 0 <= whole.min() <= whole.max() < 20 * len(whole):
        seen = np.zeros(int(whole.max()) + 1, bool)
        seen[whole] = True
        return bool(np.count_nonzero(seen) == len(whole))
    in_order = np.sort(whole)
    return bool((in_order[1:] != in_order[:-1]).all())


def _as_whole_numbers(column: pd.Series) -> NDArray[np.int64] | None:
    """Return the ids as integers, or None if that would change one, such as 007."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return column.to_numpy()
    if column.dtype == "str" and not column.hasnans:
        text = pa.array(column)
        with suppress(pa.ArrowInvalid):
            pc.cast(text[:1], pa.int64())  # Failing on one cell is far quicker than on all.
            whole = np.asarray(pc.cast(text, pa.int64()))
            from_zero = text.filter(pc.starts_with(text, "0"))
            if not pc.any(pc.not_equal(from_zero, "0")).as_py() and whole.min(initial=0) >= 0:
                return whole
    return None
