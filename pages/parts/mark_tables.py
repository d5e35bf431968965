"""A chart's frames as one table for each kind of mark.

The rows set the browser's speed. So a row that is the same in neighbouring frames is sent once,
with its first and last frame.
"""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .axis import Axis
from .chart import Kind, Look, Mark, Words

KINDS: tuple[Kind, ...] = get_args(Kind.__value__)  # From the back to the front.
# The frames of a row that is always there, even before the browser has said which frame it is on.
BEFORE_ANY, AFTER_ALL = -1, 9999
FIELDS = {
    "area": ["y2", "series"],
    "rect": ["x2", "y2"],
    "line": ["size", "style", "series"],
    "point": ["size", "style"],
    "text": ["size", "style", "dx", "dy", "text"],
}


def tables(frames: Sequence[Sequence[Mark]], x: Axis, y: Axis) -> dict[str, pa.Table]:
    return {
        kind: _table(
            kind, [[mark for mark in marks if mark.kind == kind] for marks in frames], x, y
        )
        for kind in KINDS
    }


def _table(kind: Kind, frames: Sequence[Sequence[Mark]], x: Axis, y: Axis) -> pa.Table:
    marks = [mark for frame in frames for mark in frame]
    sizes = np.array([len(mark.places) for mark in marks], int)

    def for_each_row(values: Sequence[Any]) -> NDArray[np.int64]:
        return np.repeat(np.array(values, int), sizes)

    frame = for_each_row([number for number, each in enumerate(frames) for _ in each])
    order = for_each_row([number for each in frames for number in range(len(each))])
    row = np.arange(sizes.sum()) - for_each_row((sizes.cumsum() - sizes).tolist())
    places = np.concatenate([np.empty((0, 4)), *(mark.places for mark in marks)])
    looks: dict[Look, int] = {}
    look = for_each_row([looks.setdefault(mark.look, len(looks)) for mark in marks])
    words: dict[str, int] = {}
    tip = _numbered([mark.tip for mark in marks], sizes, words)
    text = _numbered([mark.text for mark in marks], sizes, words)
    drawn = np.isfinite(places).all(axis=1)
    if kind == "text":
        places[:, :2] = places[:, :2].clip([x.low, y.low], [x.high, y.high])
    series = _series(order, row, for_each_row([mark.length for mark in marks]), drawn)

    # Sorted so, a row lies next to its own copies in the following frames.
    rows = np.lexsort((frame, row, order))
    rows = rows[drawn[rows]]
    identity = np.column_stack([order, row, series, look, tip, text, places])[rows]
    is_new = np.ones(len(rows), bool)
    is_new[1:] = (identity[1:] != identity[:-1]).any(axis=1) | (np.diff(frame[rows]) != 1)
    rows, last = rows[is_new], frame[rows[np.roll(is_new, -1)]]
    always = (frame[rows] == 0) & (last == len(frames) - 1)

    columns: dict[str, Any] = dict(zip(("x", "y", "x2", "y2"), places[rows].T, strict=True))
    for number, name in enumerate(Look._fields):
        of_type = pa.string() if name in ("colour", "style") else pa.float64()
        columns[name] = pa.array([each[number] for each in looks], of_type).take(look[rows])
    spelled = pa.array(list(words), pa.string())
    columns |= {"tip": spelled.take(tip[rows]), "text": spelled.take(text[rows])}
    columns["series"] = np.unique(series[rows], return_inverse=True)[1].astype(np.int32)
    columns["first"] = np.where(always, BEFORE_ANY, frame[rows]).astype(np.int32)
    columns["last"] = np.where(always, AFTER_ALL, last).astype(np.int32)
    wanted = ["first", "last", "x", "y", "colour", "opacity", "tip", *FIELDS[kind]]
    return pa.table({name: columns[name] for name in wanted})


def _numbered(given: Sequence[Words], sizes: NDArray[Any], words: dict[str, int]) -> NDArray[Any]:
    """Each row's words, as their number in `words`."""
    numbers: list[int] = []
    for each, size in zip(given, sizes.tolist(), strict=True):
        if isinstance(each, str):
            numbers += [words.setdefault(each, len(words))] * size
        else:
            numbers += [words.setdefault(word, len(words)) for word in each]
    return np.array(numbers, int)


def _series(
    order: NDArray[Any], row: NDArray[Any], length: NDArray[Any], drawn: NDArray[Any]
) -> NDArray[Any]:
    """A number for each unbroken line, which is the same in every frame."""
    position, gaps = row % length, np.cumsum(~drawn)
    gaps_in_this_line = gaps - gaps[np.arange(len(row)) - position]
    return (order * 10_000 + row // length) * 10_000 + gaps_in_this_line
