"""Several files or sheets: parts of one table, a test's two tables, or one table among others."""

from collections.abc import Callable, Mapping
from itertools import permutations
from pathlib import PurePosixPath

import pandas as pd

from .. import cells
from ..errors import DataError
from ..questions import Interview

KEY, STACKED = "part", "(stacked)"
# Tables that share this much of their columns are parts of one.
NEARLY_ALL = 0.65


def choose(
    parts: Mapping[str, Callable[[], pd.DataFrame]], interview: Interview, *, may_be_two: bool
) -> dict[str, pd.DataFrame]:
    """Return the table that holds the test, or its two, by the answer that picks each one out."""
    if len(parts) < 2:
        return {STACKED: next(iter(parts.values()), pd.DataFrame)()}
    tables, problems = {}, {}
    for name, read in parts.items():
        try:
            tables[name] = read()
        except DataError as error:
            problems[name] = error
    pairs = {
        f"{who} + {events}": (who, events)
        for who, events in permutations(tables, 2)
        if may_be_two and set(tables[who]) != set(tables[events])
    }
    are_alike = not problems and _are_alike(tables)
    if are_alike and not pairs and interview.answer(KEY) not in parts:
        return {STACKED: _stack(tables)}
    options = {STACKED: "Parts of one table: stack them"} if are_alike else {}
    options |= {
        key: f"Who was in the test: {who}. What happened: {events}"
        for key, (who, events) in pairs.items()
    }
    options |= {name: f"Only {name}" for name in parts}
    question = (
        f"These tables have different columns. Which {'hold' if pairs else 'one holds'} the test?"
    )
    chosen = interview.ask(KEY, question, options, STACKED if are_alike else None)
    if chosen in problems:
        raise problems[chosen]
    if chosen == STACKED:
        return {STACKED: _stack(tables)}
    return {name: tables[name] for name in pairs.get(chosen, [chosen])}


def _are_alike(tables: Mapping[str, pd.DataFrame]) -> bool:
    shared, extra = _shared_and_extra(tables)
    return len(shared) >= NEARLY_ALL * (len(shared) + len(extra))


def _shared_and_extra(tables: Mapping[str, pd.DataFrame]) -> tuple[list[str], list[str]]:
    """Return the columns that every table has, and the others, unless nothing is under their heading."""
    first, *rest = tables.values()
    shared = [name for name in first if all(name in table for table in rest)]
    extra = [
        name
        for table in tables.values()
        for name in table
        if name not in shared and cells.text(table[name]).ne("").any()
    ]
    return shared, list(dict.fromkeys(extra))


def _stack(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    stems = [PurePosixPath(name).stem for name in tables]
    labels = stems if len(set(stems)) == len(stems) else list(tables)
    stacked = pd.concat(tables, join="inner")
    stacked[cells.SOURCE] = pd.array(labels, "str").repeat(
        [len(table) for table in tables.values()]
    )
    attributes = [table.attrs for table in tables.values()]
    stacked.attrs = (
        attributes[0]
        if all(each == attributes[0] for each in attributes)
        else {"separator": "", "encoding": ""}
    )
    if extra := ", ".join(f"“{name}”" for name in _shared_and_extra(tables)[1]):
        note = f"Not every file or sheet has {extra}, so they are stacked without."
        stacked.attrs["notes"] = (note,)
    return stacked
