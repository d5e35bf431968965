"""Put the three questions to rows of users or events, and give each randomised unit its values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dates import periods
from ..numerals import Floats
from . import entering, exposure, ids, precision, ramps, second_table, unlisted, values, window
from .clusters import pooled
from .covariates import covariate_values
from .model import Events, Units
from .profile import Codes
from .repeats import without_repeats
from .roles import Metric
from .row_meaning import has_users_own_id, randomised_unit
from .rows import Rows


@dataclass(frozen=True)
class Measurement:
    """What reading a table gave.

    Attributes:
        arrays: The arguments of `stats.Sample`.
        assumed: A sentence on what a row was taken to be.
        units: The units, unless a row stood for many.
        window: The days after entering in which an event counted.
        times: The times that the data cover, in days.
    """

    arrays: dict[str, Any]
    assumed: str
    units: Units | None = None
    window: float = np.inf
    times: Floats | None = None


def read_units(
    rows: Rows,
    second: Rows | None,
    metrics: Sequence[Metric],
    days: float | None,
    sizes: Mapping[Any, float] | None,
) -> Measurement:
    """Return the values of every unit. `second` is a table of events, and `sizes` has the arms'."""
    randomised = randomised_unit(rows)
    if second is None and not has_users_own_id(rows):
        rows.roles = replace(rows.roles, unit=randomised)  # The other id only numbers the events.
    units = ids.listed_units(rows, randomised)
    is_log = units.groups.repeat or sizes is not None or exposure.may_be_orders(rows)

    # Who was in the test?
    changing = exposure.changing_columns(units)
    kinds = exposure.kinds_of_event(rows, changing)
    who = exposure.ask_who(
        rows, kinds, is_log=is_log, has_events=second is not None, has_sizes=sizes is not None
    )
    units, in_two_arms = exposure.only_the_exposed(units, who, kinds), None
    if randomised:
        units, in_two_arms = ids.without_ids_in_two_arms(units, randomised)

    # When did they enter?
    if rows.roles.metrics or kinds:
        entering.ask_event_time(
            rows, is_log=is_log, changing=changing, entry=rows.roles.joined or who
        )
    if second is not None:
        entering.ask_event_time(second, is_log=True)
    timed = _timed_metrics([rows] if second is None else [rows, second])
    units = entering.with_entry(units, who, kinds, [(table, name) for table, _, name in timed])

    # What counts?
    days = window.ask_window(rows.interview, days, _obstacle_to_a_window(units, timed, sizes))
    units = _ready_to_count(units, timed, days)
    if sizes is not None:
        units, in_two_arms = unlisted.with_unlisted(units, sizes), in_two_arms or None
    sources = [Events(rows, units.groups, is_log=units.groups.repeat or sizes is not None)]
    if second is not None:
        sources.append(second_table.events_of(units, second))
    sources = [without_repeats(each) for each in sources if each.table.roles.metrics]
    arrays = measure(units, sources, metrics, days)

    part = "an event of one" if units.groups.repeat else "one"
    assumed = f"Each row is taken as {part} {rows.roles.unit or 'user'}."
    if second is not None:
        assumed += " Each row of the second table is an event."
    if units.cluster is not None:
        units, arrays = pooled(units, arrays, str(randomised))
        rows.roles = replace(rows.roles, unit=randomised)
    if units.entered is not None and sizes is None:
        arrays["joined"] = periods(units.entered)
    arrays |= {"in_two_arms": in_two_arms, "uneven_splits": ramps.uneven_splits(units)}
    return Measurement(arrays, assumed, units, days, _times_covered(units, timed))


def read_blocks(rows: Rows, block: Codes, assumed: str) -> Measurement:
    """Return the values of every block of time, in which the arms took turns."""
    block = ids.drop_rows(rows, block, block < 0, "with no arm or no time")
    units, arrays = measure_each_row(rows)
    units, arrays = pooled(replace(units, cluster=block), arrays, "block", usual="mean")
    times = rows.times(rows.roles.joined) if rows.roles.joined else None
    return Measurement(arrays | {"in_turns": True}, assumed, units, times=times)


def measure(
    units: Units, sources: Sequence[Events], metrics: Sequence[Metric], days: float = np.inf
) -> dict[str, Any]:
    """Return each unit's arm, metrics and covariates."""
    measured: dict[str, Floats] = {}
    covariates: dict[str, NDArray[Any]] = {}
    for metric in metrics:
        events = next(each for each in sources if metric in each.table.roles.metrics)
        measured[metric.name], before = values.value_per_unit(units, events, metric, days)
        if before is not None and before.any() and not units.unlisted and _wants_the_past(units):
            covariates[f"{metric.name}, before entering"] = before
    for name in units.table.roles.covariates:
        if (column := covariate_values(units, name)) is not None:
            covariates[name] = column
    return {"arm": units.arm, "metrics": measured, "covariates": covariates}


def measure_each_row(rows: Rows) -> tuple[Units, dict[str, Any]]:
    """Return a unit for each row, and those units' values."""
    units = Units.one_for_each_row(rows)
    return units, measure(units, [Events(rows, units.groups, is_log=False)], rows.roles.metrics)


def _timed_metrics(tables: Sequence[Rows]) -> list[tuple[Rows, Metric, str]]:
    """Return each metric whose events have times, with its table and the column of those times."""
    return [
        (table, metric, column)
        for table in tables
        for metric in table.roles.metrics
        if (column := window.time_column(table, metric))
    ]


def _obstacle_to_a_window(
    units: Units, timed: Sequence[object], sizes: Mapping[Any, float] | None
) -> str | None:
    if sizes is not None:
        return f"It needs the time at which every user entered. {unlisted.NO_TRAITS}"
    if not units.table.roles.arm:
        return "It needs a test with arms."
    if not timed:
        return "It needs the time of each event."
    return "It needs the time at which each user entered." if units.entered is None else None


def _ready_to_count(units: Units, timed: Sequence[tuple[Rows, Metric, str]], days: float) -> Units:
    """Return the units whose events can be counted: their times fit, and their window has ended."""
    if units.entered is None:
        return units
    for table, _, column in timed:
        window.check_comparable(units, table, column)
    if np.isinf(days):
        return units
    table, metric, column = timed[0]
    happened = np.nan_to_num(values.cell_values(table, metric)) != 0
    tick = precision.ticks(table.times(column)[happened]).max(initial=1)
    columns = dict.fromkeys((table, column) for table, _, column in timed)
    return window.only_ended_windows(
        units, days, [each.times(name) for each, name in columns], tick
    )


def _times_covered(units: Units, timed: Sequence[tuple[Rows, Metric, str]]) -> Floats | None:
    """Return the times of entering and of later events, as far as those are dates."""
    table, joined = units.table, units.table.roles.joined
    events = [each.times(name) for each, _, name in timed[:1] if each.profile.kind(name) == "date"]
    if units.entered is None or table.profile.kind(str(joined)) != "date":
        return events[0] if events else None
    start = np.fmin.reduce(units.entered)
    return np.concatenate([units.entered, *(times[times >= start] for times in events)])


def _wants_the_past(units: Units) -> bool:
    question = "Some events came before the user entered the test. Use them as the covariate?"
    options = {"covariate": "Yes: adjust for them, with CUPED", "out": "No: leave them out"}
    return units.table.interview.ask("earlier", question, options) == "covariate"
