"""Rows that add the others up. A label such as Total breaks ties: “Total price” may be an arm."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells, limits
from ..cells import TOTAL
from ..errors import DataError
from ..numerals import Floats
from ..questions import Interview
from .names import is_called, mentions, words
from .profile import Codes, Profile
from .rows import Rows

ALL = r"alle?|tou(s|tes)|tod[oa]s"
ADDS_UP = "adding up the others"
# A value that is the sum of this many others is no coincidence.
SURELY = 10
MOST_COLUMNS = 6
OVERLAP = 0.1


def drop_stray_totals(rows: Rows) -> None:
    """In any table: a total at its top or foot, or under an arm label of its own."""
    arm, profile = rows.arms.codes + 1, rows.profile  # 0 is no arm.
    sizes = np.bincount(arm)
    is_rare = (sizes == 1) | ((np.arange(len(sizes)) == 0) & (sizes <= limits.ARMS + 1))
    rare = is_rare[arm]
    ends = np.r_[: min(len(arm), 2), max(len(arm) - limits.ARMS - 1, 0) : len(arm)]
    suspects = np.union1d(ends, np.flatnonzero(rare))
    shown = [profile.names[0], rows.roles.arm or profile.names[0]]
    labels = [cells.text(profile.column(name, suspects)).tolist() for name in shown]
    said = np.array([[is_called(label, TOTAL) for label in column] for column in labels])
    # A label that most rows have is no total's.
    found = (said & (2 * said.sum(axis=1, keepdims=True) < len(suspects))).any(axis=0)

    # Beside ordinary rows, rare ones are not among the parts. In a row-an-arm table, all are rare.
    is_part = ~rare if 2 * rare.sum() < len(arm) else np.ones(len(arm), bool)
    is_part[suspects[found]] = False
    columns = _number_columns(rows, every=bool(rare.any()))
    matches = [_sums(rows.numbers(name), arm, is_part, suspects) for name in columns]
    parts = np.array(matches).reshape(len(columns), len(suspects))
    for place in np.flatnonzero(parts.any(axis=0) & ~found):
        row, label = suspects[place], labels[1][place]
        looks_it = rare[row] and (not label or mentions(label, f"{TOTAL}|all"))
        if looks_it or parts[:, place].max() >= SURELY:
            found[place] = True
        elif rare[row] and np.count_nonzero(parts[:, place]) > 1:
            found[place] = _is_a_total(profile.column(columns[0]), row, rows.interview)
    dropped = np.zeros(len(arm), bool)
    dropped[suspects[found]] = True
    rows.drop(dropped, ADDS_UP)


def _number_columns(rows: Rows, *, every: bool) -> list[str]:
    """The primary metric, which is parsed anyway; and if need be, the next few."""
    names = [each.column for each in rows.roles.metrics[:1]] + (rows.unused() if every else [])
    readable: list[str] = []
    for name in names:
        if len(readable) < MOST_COLUMNS and rows.profile.kind(name) == "number":
            with suppress(DataError):  # It is reported later, if the column matters.
                rows.profile.numbers(name, rows.parsing.aside())
                readable.append(name)
    return readable


def _sums(values: Floats, arm: Codes, is_part: NDArray[np.bool_], suspects: Codes) -> Codes:
    """For each suspect that is the sum of an arm's other rows, or of all: how many it adds up."""
    adds = is_part & (values != 0) & ~np.isnan(values)
    totals, counts = (np.bincount(arm, each) for each in (np.where(adds, values, 0), adds))
    totals, counts = np.append(totals, totals.sum()), np.append(counts, counts.sum())
    own = values[suspects, None]
    groups = np.arange(len(totals))
    is_inside = adds[suspects, None] & ((groups == arm[suspects, None]) | (groups == groups[-1]))
    others = counts - is_inside
    equal = np.isclose(own, totals - own * is_inside, rtol=1e-9, atol=0) & (others > 1)
    return (others * equal).max(axis=1).astype(np.intp)


def sum_rows(
    profile: Profile,
    counts: Sequence[str],
    arm: Codes,
    interview: Interview,
    *,
    running: bool = False,
    arm_column: str | None = None,
) -> NDArray[np.bool_]:
    """In a table of totals: the rows, anywhere in it, that repeat the others."""
    marked = np.zeros(len(profile), bool)
    for name in _text_columns(profile):
        marked |= _says_total(profile.labels(name), is_arm=name == arm_column)
    values = pd.DataFrame({name: profile.numbers(name, interview) for name in counts})[~marked]
    by_arm = values.groupby(arm[~marked])
    arm_totals = by_arm.transform("sum")
    # A user may be in two segments, so those can add up to a little more than “All users”.
    slack = OVERLAP * arm_totals.mul(_says_all(profile)[~marked], axis=0)
    is_half = ((2 * values - arm_totals).abs() <= slack).all(axis=1)
    repeats_its_arm = is_half & (by_arm.transform("size") > 2)
    # The third of three even running totals is also the sum of the other two.
    may_be_running = len(values) <= 3 * by_arm.ngroups and values.iloc[:, 0].is_monotonic_increasing
    equal = repeats_its_arm & (not running and not may_be_running)
    if by_arm.ngroups > 2:
        equal |= (2 * arm_totals == values.sum()).all(axis=1)
    if equal.any() and _is_a_total(profile.column(counts[0]), equal.idxmax(), interview):
        marked[equal.index[equal]] = True
    return marked


def _says_all(profile: Profile) -> NDArray[np.bool_]:
    said = np.zeros(len(profile), bool)
    for labels in map(profile.labels, _text_columns(profile)):
        said |= np.array([*(mentions(each, ALL) for each in labels.names), False])[labels.codes]
    return said


def _text_columns(profile: Profile) -> list[str]:
    return [
        name
        for name in profile.names
        if profile.distinct(name) > 1 and profile.column(name).dtype in ("str", "object")
    ]


def _says_total(labels: cells.Labels, *, is_arm: bool) -> NDArray[np.bool_]:
    """Total or All, or “iOS total” beside “iOS”. An arm is given more benefit of the doubt."""
    spelled = list(map(words, labels.names))
    known = set(spelled)
    said = []
    for label in spelled:
        rest = re.sub(rf"\b({TOTAL})\b", "", label).strip()
        is_subtotal = label == "all" or (rest != label and rest in known)
        said.append(bool(label and not rest) or (is_subtotal and not is_arm))
    return np.array([*said, False])[labels.codes]


def _is_a_total(column: pd.Series, row: int, interview: Interview) -> bool:
    question = f"{cells.locate(column, row)}, the sum of the other rows. What is that row?"
    options = {"total": "A total: leave it out", "own": "Users of its own"}
    return interview.ask("sum", question, options) == "total"
