"""From the units and their events to a metric's value for each unit: `value_per_unit`."""

from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from .. import cells, limits
from ..dates import NO_TIME
from ..identifiers import NO_ID
from ..numerals import Floats
from . import window
from .grouping import Groups, Rule
from .model import Events, Units
from .roles import Metric
from .rows import Rows

type Blanks = Literal["zero", "unmeasured"]
RULES: dict[Rule, str] = {
    "any": "Any: 1 if it ever happened",
    "sum": "Their sum, or how many times",
    "mean": "Their mean",
}
BLANKS: dict[Blanks, str] = {
    "zero": "Zero: nothing happened",
    "unmeasured": "Not measured: leave those out",
}
FILLED = "(is not blank)"
# With this many rows each, and this share saying yes, "any" would hide every difference.
MANY_ROWS, NEARLY_ALL = 10, 0.9


class Values(NamedTuple):
    """A metric for each unit, with two columns for a ratio; and the same from before it entered."""

    during: Floats
    before: Floats | None


def value_per_unit(units: Units, events: Events, metric: Metric, days: float) -> Values:
    """Return a metric's value for every unit, from its events within this many days of entering.

    A unit with no event that counts has 0 for a sum, a count or a rate. It is never dropped.
    """
    table, groups = events.table, events.groups
    columns = cell_columns(table, metric)
    rule = _rule(units, events, metric, columns[0])
    # A log has no amount on its other events, and those add nothing.
    usual: Blanks | None = "zero" if events.is_log and rule != "mean" else None
    columns = with_blanks_settled(units, events, metric, columns, usual)
    placed = window.place(units, events, metric, columns, rule, days)
    reduced = [groups.reduce(column, rule, placed.counts) for column in columns]
    before = None
    if placed.earlier is not None:
        before = np.nan_to_num(groups.reduce(columns[0], rule, placed.earlier))
    return Values(np.column_stack(reduced) if metric.per else reduced[0], before)


def _rule(units: Units, events: Events, metric: Metric, values: Floats) -> Rule:
    if metric.per:
        events.table.note(f"“{metric.name}” is one total over the other.")
        return "sum"
    if not events.is_log:
        return "sum"
    key, usual = rule_key(metric.name), usual_rule(events.groups, values)
    # To give the arms' sizes is to say that the other users' amount is 0.
    usual = usual or ("sum" if units.unlisted else None)
    return ask_rule(events.table, key, metric.name, "a user's rows", usual)


def rule_key(metric: str) -> str:
    return f"rule:{metric}"


def is_yes_or_no(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def usual_rule(groups: Groups, values: Floats) -> Rule | None:
    """Return "any" for yes-or-no values, unless nearly all groups say yes, as stores do."""
    if not is_yes_or_no(values):
        return None
    has_many_rows = len(values) > MANY_ROWS * groups.count
    return None if has_many_rows and groups.have(values == 1).mean() > NEARLY_ALL else "any"


def ask_rule(table: Rows, key: str, metric: str, parts: str, usual: Rule | None) -> Rule:
    """Return how several values of a metric become one."""
    rule = table.interview.ask(key, f"How do {parts} of “{metric}” become one value?", RULES, usual)
    taken = "is 1 if it happened in any" if rule == "any" else f"takes the {rule}"
    table.note(f"“{metric}” {taken} of {parts}.")
    return rule


def cell_columns(rows: Rows, metric: Metric) -> list[Floats]:
    """Return each row's value of a metric, and of its denominator if it has one."""
    return [cell_values(rows, metric), *([rows.numbers(metric.per)] if metric.per else [])]


def cell_values(rows: Rows, metric: Metric) -> Floats:
    """Return each row's value of the metric's own column, with NaN for a blank."""
    profile, column = rows.profile, metric.column
    if not metric.is_count and profile.kind(column) != "number":
        few = profile.distinct(column) <= limits.CATEGORIES
        options = {FILLED: "Rows where it is not blank"} if profile.filled(column) < 1 else {}
        options |= {
            each: f"Rows where it is {each}" for each in profile.labels(column).names if few
        }
        if options:
            question = f"“{column}” does not hold numbers. What should be counted?"
            chosen = rows.interview.ask(f"count:{column}", question, options)
            metric = (
                replace(metric, filled=True) if chosen == FILLED else replace(metric, equals=chosen)
            )
    if metric.filled:
        typed = cells.text(profile.column(column)).str.lower()
        return 1.0 * ~(typed.isin(NO_ID) | typed.str.startswith(NO_TIME)).to_numpy()
    if metric.equals is not None:
        return profile.labels(column).rows_of(metric.equals).astype(float)
    return rows.numbers(column)


def times_the_primary_metric(table: Rows, name: str) -> bool:
    """Return whether, in a table of users, just those who converted have a time in this column."""
    if not table.roles.metrics or table.profile.filled(name) == 1:
        return False
    converted = np.nan_to_num(cell_values(table, table.roles.metrics[0])) != 0
    has_time = table.profile.codes(name) >= 0
    return bool(np.array_equal(converted[table.profile.sampled], has_time))


def with_blanks_settled(
    units: Units, events: Events, metric: Metric, columns: list[Floats], usual: Blanks | None = None
) -> list[Floats]:
    """Return a metric's columns, in which a blank has become 0, or is NaN for unmeasured."""
    table, blank = events.table, reduce(np.logical_or, map(np.isnan, columns))
    if not blank.any() or not (blank & (events.groups.of_row >= 0)).any():
        return columns
    arms = units.table.arms.names
    arm = np.append(units.arm + 1, 0)[events.groups.of_row]  # 0 is for rows outside the test.
    sizes, blanks = (np.bincount(arm, each, len(arms) + 1)[1:] for each in (None, blank))
    shares = ", ".join(
        f"{n:,.0f} of {of:,} rows ({n / of:.1%}) in {name}"
        for name, n, of in zip(arms, blanks, sizes, strict=True)
        if of
    )
    found = f"“{metric.name}” is blank in {shares}."
    question = f"{found} What does a blank mean?"
    if table.interview.ask(f"blanks:{metric.name}", question, BLANKS, usual) == "zero":
        table.note(f"{found} A blank counts as zero.")
        return [np.where(np.isnan(column), 0, column) for column in columns]
    table.note(f"{found} Those are left out of it.")
    return [np.where(blank, np.nan, column) for column in columns]
