"""Which labels are arms, and what a row with no arm means."""

import re

import numpy as np
from numpy.typing import NDArray

from .. import cells
from ..numerals import Floats
from . import names
from .profile import Codes
from .rows import MANY, Rows

NO_ARM = "with no arm"
# How tools mark a user who has no arm, or several.
PLACEHOLDER = r"[(\[<].*[)\]>]|[$_]+[a-z_]+|false|undefined|unknown|unassigned|excluded|not .*"
# An arm this many times smaller or larger than all the others is odd, if those are alike.
ODD_SIZE, ALIKE, ENOUGH_USERS = 2.5, 1.25, 100
# Where chance expects this many rows, it leaves none at all in under 1% of tables.
SURELY_SHARED = 5


def settle_labels(rows: Rows, users: Floats | None = None) -> None:
    """Ask about each label that may mean no arm. `users` has each row's, if a row is not one."""
    rows.forget_empty_arms()
    labels, codes = rows.arms.names, rows.arms.codes
    if len(labels) < 3:
        return
    sizes = np.bincount(codes + 1, users, len(labels) + 1)[1:].astype(float)
    options = {"arm": "An arm", "out": "No arm: leave those rows out"}
    for code, label in enumerate(labels):
        # People do call an arm None or NA. Nobody calls one NULL.
        usual = "arm" if label.lower() in ("none", "na") else None
        question = f"What is “{label}” in the arm column?"
        if (_is_placeholder(label) or _has_odd_size(label, sizes, code)) and rows.interview.ask(
            f"arm:{label}", question, options, usual
        ) == "out":
            codes = np.where(codes == code, -1, codes)
            rows.notes.append(f"“{label}” is taken as no arm.")
    rows.set_arms(codes)
    rows.forget_empty_arms()


def leave_out_other_treatments(rows: Rows) -> None:
    """Ask about flags for further treatments, where the arm column is itself a flag for one."""
    profile, arm = rows.profile, rows.roles.arm
    if not arm or not profile.holds_flags(arm):
        return
    for name in filter(profile.holds_flags, rows.unused()):
        treated, flagged = rows.numbers(arm) == 1, rows.numbers(name) == 1
        # Two unrelated flags would share this many rows.
        by_chance = flagged.sum() * treated.mean()
        if (treated & flagged).any() or by_chance < SURELY_SHARED or (treated | flagged).all():
            continue
        question = f"No row has both “{arm}” and “{name}”. Is “{name}” another treatment?"
        options = {"out": "Yes: leave its users out of the control", "in": "No: keep them"}
        if rows.interview.ask(f"treatment:{name}", question, options) == "out":
            rows.drop(flagged, f"with another treatment, “{name}”")


def _is_placeholder(label: str) -> bool:
    return label.lower() in cells.MISSING or bool(re.fullmatch(PLACEHOLDER, label.lower()))


def _has_odd_size(label: str, sizes: Floats, code: int) -> bool:
    others = np.delete(sizes, code)
    if len(large := others[others > others.max() / ODD_SIZE]) > 1:
        others = large  # Two small labels must not hide each other.
    is_plainly_an_arm = len(label) == 1 or names.mentions(label, names.CONTROL)
    if is_plainly_an_arm or others.sum() < ENOUGH_USERS or others.max() > ALIKE * others.min():
        return False
    return bool(not others.min() / ODD_SIZE < sizes[code] < others.max() * ODD_SIZE)


def fill_blanks(rows: Rows, ids: Codes | None = None) -> NDArray[np.bool_]:
    """A row with no arm takes that of its user's other rows. Returns those that still have none."""
    codes = rows.arms.codes
    if not (blank := codes < 0).any():
        return blank
    if ids is not None:
        of_id = np.full(ids.max() + 1, -1)
        of_id[ids[~blank]] = codes[~blank]
        codes = np.where(blank, of_id[ids], codes)
        if found := int((blank & (codes >= 0)).sum()):
            rows.notes.append(f"{found:,} rows with no arm take it from the user's other rows.")
        blank = codes < 0
    options = {"out": "They were not in the test", "above": "The arm above, as in merged cells"}
    question = f"{blank.sum():,} rows have no arm. What does that mean?"
    # Rows whose label was just called no arm have been asked about.
    unexplained = blank & (rows.profile.labels(str(rows.roles.arm)).codes < 0)
    if (
        MANY < unexplained.mean() < 1
        and rows.interview.ask("blank arms", question, options) == "above"
    ):
        codes = codes[np.maximum.accumulate(np.where(unexplained, 0, np.arange(len(codes))))]
    rows.set_arms(codes)
    return codes < 0
