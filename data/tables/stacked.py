"""A table may stack several metrics or experiments. Pooled, they give a confident wrong answer."""

import numpy as np
import pandas as pd

from .. import cells, limits
from ..numerals import Floats, numbers
from . import names
from .rows import Rows

TOGETHER = ""
# Experiments are few, and effects this many standard errors from 0, both ways, are seldom chance.
FEW_LABELS, OPPOSITE = 4, 2.5
# With a row for each user and metric, a few rows may be missing.
NEARLY_ALL = 0.9


def keep_one_part(rows: Rows, users_column: str | None = None) -> None:
    """Ask about each column that may tell such parts apart."""
    for name in rows.unused():
        few = 2 <= rows.profile.distinct(name) <= limits.CATEGORIES
        if (
            few
            and name not in (cells.SOURCE, users_column)
            and _is_stacked(rows, name, users_column)
        ):
            options = {label: f"Only {label}" for label in rows.profile.labels(name).names}
            options[TOGETHER] = "All together: they are parts of one test and one metric"
            question = f"“{name}” may tell several experiments or metrics apart. Which is yours?"
            if chosen := rows.interview.ask(f"only:{name}", question, options):
                # A log may name the experiment, like the arm, only where a user is exposed to it.
                labels = rows.profile.labels(name)
                is_shared = (labels.codes < 0) & (rows.arms.codes < 0) & bool(rows.roles.unit)
                rows.drop(~labels.rows_of(chosen) & ~is_shared, f"where {name} is not {chosen}")


def _is_stacked(rows: Rows, name: str, users_column: str | None) -> bool:
    profile = rows.profile
    is_text = profile.kind(name) == "text"
    is_named = names.is_called(name, names.STACKED) and (is_text or names.mentions(name, "id"))
    is_named |= is_text and names.mentions(name, names.EXPERIMENT)
    if not (is_text or is_named):
        return False
    some = pd.DataFrame({"part": profile.codes(name), "arm": rows.arms.codes[profile.sampled]})
    some = some[(some >= 0).all(axis=1)]
    sizes = np.zeros((profile.distinct(name), len(rows.arms.names)))
    np.add.at(sizes, (some.part, some.arm), 1)
    if ((sizes > 0).sum(axis=1) > 1).sum() < 2:
        return False  # The arm by another name, or an event that only one arm has.
    if is_named or _has_arms_of_its_own(sizes):
        return True
    if users_column:
        users = rows.numbers(users_column)[profile.sampled][some.index]
        by_part = pd.Series(users).groupby([some.arm.to_numpy(), some.part.to_numpy()]).sum()
        return bool((sizes > 0).all() and (by_part.groupby(level=0).nunique() == 1).all())
    return _has_each_user_once(rows, name) or (
        len(sizes) <= FEW_LABELS and _has_opposite_effects(rows, some)
    )


def _has_arms_of_its_own(sizes: Floats) -> bool:
    expected = np.outer(sizes.sum(axis=1), sizes.sum(axis=0)) / sizes.sum()
    return sizes.shape[1] > 2 and bool(((sizes == 0) & (expected > 10)).any())


def _has_each_user_once(rows: Rows, name: str) -> bool:
    if not rows.roles.unit or any(metric.is_count for metric in rows.roles.metrics):
        return False
    ids, parts = rows.profile.ids(rows.roles.unit), rows.profile.distinct(name)
    full_grid = parts * (ids.max() + 1)
    if not NEARLY_ALL * full_grid <= len(ids) <= full_grid:
        return False
    pairs = ids * parts + rows.profile.labels(name).codes
    return bool(pairs.min() >= 0 and np.bincount(pairs).max() == 1)


def _has_opposite_effects(rows: Rows, some: pd.DataFrame) -> bool:
    if len(rows.arms.names) != 2 or not rows.roles.metrics:
        return False
    if rows.profile.kind(metric := rows.roles.metrics[0].column) != "number":
        return False
    y = numbers(rows.profile.column(metric, rows.profile.sampled), rows.interview)[some.index]
    groups = some.assign(y=y).groupby(["part", "arm"]).y
    means, errors = groups.mean().unstack(), groups.sem().unstack()
    z = (means[1] - means[0]) / np.hypot(errors[0], errors[1])
    z = z[groups.count().unstack().min(axis=1) >= 100]
    return bool(z.max() > OPPOSITE and z.min() < -OPPOSITE)
