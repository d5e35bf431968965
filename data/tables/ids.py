"""Each row's id, once blank ones and placeholders have been settled."""

import numpy as np
from numpy.typing import NDArray

from .profile import Codes
from .rows import MANY, Rows

# An id with this many times the usual rows may stand for everyone who had none.
CROWDED = 20


def usable_ids(rows: Rows, unit: str) -> Codes:
    """Each row's id, or -1, after asking what many blank or placeholder ids mean."""
    ids = rows.profile.ids(unit)
    if ids.max() + 1 == len(ids):
        return ids
    sizes = np.bincount(ids + 1)[1:]
    crowded = sizes > max(CROWDED * np.median(sizes) if len(sizes) else 0, MANY * len(ids))
    blank = np.append(crowded, True)[ids]
    if blank.mean() <= MANY:
        return ids
    options = {"own": "A different user each", "out": "Not in the test"}
    found = f"{blank.sum():,} of {len(ids):,} rows have no {unit}"
    if crowded.any():
        example = rows.profile.column(unit).iloc[int((ids == crowded.argmax()).argmax())]
        found += f", or one that very many share, such as “{str(example)[:40]}”"
        options["real"] = "The shared id is a real one"
    question = f"{found}. If only some users get one, choose another id. Otherwise, what are they?"
    answer = rows.interview.ask("blank ids", question, options)
    if answer == "real":
        return ids
    return np.where(blank, ids.max() + blank.cumsum() if answer == "own" else -1, ids)


def leave_out(rows: Rows, ids: Codes, dropped: NDArray[np.bool_], reason: str) -> Codes:
    """Drop some rows, and number the remaining ids from 0 again."""
    rows.drop(dropped, reason)
    ids = ids[~dropped] if dropped.any() else ids
    present = np.bincount(ids) > 0
    return ids if present.all() else (np.cumsum(present) - 1)[ids]
