"""Is a row a user, part of a larger unit, or a total? A wrong guess gives a confident wrong answer."""

from typing import Literal

import numpy as np
import pandas as pd

from ..errors import DataError
from ..numerals import Floats, numbers
from . import names
from .profile import SAMPLED, Codes, Profile, first_rows, repeats_in_one_arm
from .rows import Rows
from .suggesting import could_be_units

type Meaning = Literal["users", "counted", "totals", "running"]
EACH_ROW = ""
MEANINGS: dict[Meaning, str] = {
    "users": "One user, or one event",
    "totals": "The totals of a day or a segment",
    "running": "Running totals, each row including the earlier ones",
    "counted": "Several users who all have these values, with their count",
}
# These say when to ask. A count this large is seldom one user's, and a table this long shows patterns.
MANY_USERS, MANY_ROWS = 20, 50
# With a row for each outcome, up to half the rows match another in all else. Some outcomes have no row.
MATCHING_ROWS, FEW_OUTCOMES = 0.23, 5
# Totals have a row for each arm in a day or a segment. Some days lack an arm.
ROWS_IN_A_CELL = 1.3
# A store's rows share an arm, but for a few strays. Four that do so by chance are 1 in 16.
STRAYS, BY_CHANCE = 0.2, 0.07


def meaning_of_a_row(rows: Rows) -> Meaning:
    """It is asked when a row could stand for many users, or when the caller says so."""
    options = MEANINGS
    may_be_many = rows.roles.arm and not _has_users_ids(rows)
    if may_be_many and _looks_counted(rows):
        outcomes = _some_numbers(rows.profile, rows.roles.metrics[0].column)
        if outcomes is not None and set(outcomes) == {0, 1}:  # These are no counts of conversions.
            options = {each: MEANINGS[each] for each in ("users", "counted")}
    elif "rows" not in rows.interview.answers and not (may_be_many and _looks_like_totals(rows)):
        return "users"
    return rows.interview.ask("rows", "What does one row stand for?", options)


def randomised_unit(rows: Rows) -> str | None:
    """The unit in the roles, unless another column repeats as an id does, and was randomised."""
    profile, roles = rows.profile, rows.roles
    if roles.arm is None:
        return roles.unit
    some = first_rows(profile.codes(roles.unit)) if roles.unit else slice(None)
    arm = rows.arms.codes[profile.sampled][some]
    has_own_id = has_users_own_id(rows)
    clusters, repeating = [], []
    for name in profile.names:
        if name in (roles.arm, roles.unit, *roles.outcomes):
            continue
        codes = profile.codes(name)[some]
        if _stays_in_one_arm(codes, arm):
            clusters.append(name)
        elif not has_own_id and name not in roles.covariates and could_be_units(profile, name):
            repeating += [name] * (repeats_in_one_arm(codes, arm)[0] > 0)
    if not clusters and not repeating:
        return roles.unit
    clusters.sort(key=lambda name: not could_be_units(profile, name))
    found = (
        f"Rows that share a value of “{clusters[0]}” nearly always share an arm too."
        if clusters
        else f"“{repeating[0]}” looks like an id, and its values repeat."
    )
    options = {name: f"Each {name}" for name in clusters + repeating}
    options[EACH_ROW] = f"Each {roles.unit or 'row'}"
    question = f"{found} What was the coin tossed for?"
    return rows.interview.ask("unit", question, options) or roles.unit


def has_users_own_id(rows: Rows) -> bool:
    """Return whether the id is surely a user's: it repeats, or its name says so."""
    unit, profile = rows.roles.unit, rows.profile
    return unit is not None and (
        profile.distinct(unit) < len(profile.sampled) or _is_named_id(unit)
    )


def _has_users_ids(rows: Rows) -> bool:
    """Any other column of ids may only number the rows."""
    unit, profile = rows.roles.unit, rows.profile
    return bool(
        unit and _is_named_id(unit) and profile.distinct(unit) > min(len(profile) / 2, 1000)
    )


def _is_named_id(name: str) -> bool:
    return names.words(name) != "id" and names.is_called(name, names.UNIT)


def _looks_counted(rows: Rows) -> bool:
    """A frequency table: a column of counts, and one row for each arm, segment and outcome."""
    profile, metric, unused = rows.profile, rows.roles.metrics[0].column, rows.unused()
    if len(profile) > SAMPLED:
        return False
    # Shares, sums and row numbers may stand beside the count, and nearly all differ.
    figures = [
        name
        for name in filter(None, [*unused, rows.roles.unit])
        if profile.kind(name) == "number" and profile.distinct(name) > len(profile) / 3
    ]
    for name in unused[:MANY_USERS]:
        counts = _whole_numbers(profile, name, profile.column(name))
        if counts is None or not _could_count_users(counts, profile.distinct(metric)):
            continue
        keys = [other for other in profile.names if other not in (name, *figures)]
        if _cells(profile, keys).max() + 1 == len(profile):
            without_metric = _cells(profile, [other for other in keys if other != metric])
            # Users who are alike would often have the same outcome too. These rows never do.
            alike = len(profile) - (without_metric.max() + 1)
            if alike > MATCHING_ROWS * len(profile) or (
                alike >= MANY_USERS and profile.distinct(metric) <= FEW_OUTCOMES
            ):
                return True
    return False


def _could_count_users(counts: Floats, outcomes: int) -> bool:
    is_long = len(counts) >= MANY_ROWS and counts.min() >= 1
    if outcomes > 0.75 * len(counts):  # Of amounts, most are one user's, and 0 is very many users'.
        return bool(is_long and counts.max() >= 0.1 * counts.sum())
    return bool(counts.min() >= 0 and counts.max() >= (2 if is_long else MANY_USERS))


def _looks_like_totals(rows: Rows) -> bool:
    profile, roles, arm = rows.profile, rows.roles, rows.arms.codes
    others = [name for name in profile.names if name not in (roles.arm, roles.unit)]
    if len(profile) == len(np.unique(arm[profile.sampled])):
        return True
    for name in names.named(others, names.USERS):
        values = _some_numbers(profile, name)
        many = 2 if names.is_called(name, names.PEOPLE) else MANY_USERS
        if values is not None and np.mean(values >= many) >= 0.5:
            return True
    if len(profile) > SAMPLED:
        return False
    # One row for each arm and day, each arm and segment, or each arm and both.
    keys = [name for name in others if name not in roles.outcomes]
    keys = [name for name in keys if not names.mentions(name, "pair|block|column")]
    labels = [name for name in keys if name == roles.joined or profile.kind(name) != "number"]
    for chosen in filter(None, [labels, *([name] for name in keys)]):
        cell = _cells(profile, chosen)
        with_arm = cell * (arm.max() + 2) + arm + 1
        if len(profile) > ROWS_IN_A_CELL * (cell.max() + 1) and np.bincount(with_arm).max() == 1:
            return True
    return False


def _cells(profile: Profile, columns: list[str]) -> Codes:
    """A number for each sampled row's combination of these columns' values."""
    cell = np.zeros(len(profile.sampled), np.intp)
    for name in columns:
        cell = pd.factorize(cell * (profile.distinct(name) + 1) + profile.codes(name) + 1)[0]
    return cell


def _some_numbers(profile: Profile, name: str) -> Floats | None:
    return _whole_numbers(profile, name, profile.some(name))


def _whole_numbers(profile: Profile, name: str, some: pd.Series) -> Floats | None:
    """Some of a column's values, if they are whole numbers."""
    if profile.kind(name) != "number" or not profile.distinct(name):
        return None
    for mark in ".,":  # 1.234 may be over a thousand.
        try:
            values = np.nan_to_num(numbers(some, {"decimal": mark}))
        except DataError:
            return None
        if not (values % 1).any():
            return values
    return None


def _stays_in_one_arm(codes: np.ndarray, arm: Codes) -> bool:
    repeats, same = repeats_in_one_arm(codes, arm)
    shares = np.bincount(arm[arm >= 0]) / max(int((arm >= 0).sum()), 1)
    by_chance = float(shares @ shares)
    if (
        not repeats
        or same / repeats <= 1 - STRAYS * (1 - by_chance)
        or by_chance**same >= BY_CHANCE
    ):
        return False
    # With only one value in some arm, the column is only the arm by another name.
    known = (codes >= 0) & (arm >= 0)
    _, first = np.unique(codes[known], return_index=True)
    return bool(np.bincount(arm[known][first], minlength=len(shares))[shares > 0].min() >= 2)
