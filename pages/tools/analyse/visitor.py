"""What the server holds for one visitor. It is in memory alone, and goes when they do."""

import gc
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar
from weakref import WeakSet

import pandas as pd
import pyarrow as pa
import streamlit as st

import data
from pages.parts import streamlit_internals

Result = TypeVar("Result")
# For all visitors' tables together. Working on a table takes about twice as much again.
MOST_MEGABYTES = int(os.environ.get("AB_PLAYGROUND_TABLES_MB", 2048))
# A connection may drop for a minute, and lose nothing.
SECONDS_KEPT, SECONDS_BETWEEN_CHECKS = 70, 5


@dataclass(eq=False)
class Visitor:
    """`unread` keeps the bytes of files only while another encoding or sheet could be asked for.

    The choices about a file are kept under its `scope`. `choices` has them in words, and `earlier`
    the scope and the choices of the file before, if that had the same columns.
    """

    table: pd.DataFrame | None = None
    names: tuple[str, ...] = ()
    reading: dict[str, Any] = field(default_factory=dict)
    unread: dict[str, bytes] = field(default_factory=dict)
    table_bytes: int = 0
    uploads: int = 0
    is_example: bool = False
    scope: str = ""
    choices: Sequence[str] = ()
    earlier: tuple[str, Sequence[str]] | None = None
    session: str = ""
    last_seen: float = field(default_factory=time.monotonic)
    _latest: dict[str, tuple[str, Any]] = field(default_factory=dict)

    def remember(self, job: str, settings: object, compute: Callable[[], Result]) -> Result:
        """Keep each job's latest result, until its settings or the table change."""
        if self._latest.get(job, ("",))[0] != repr(settings):
            self._latest.pop(job, None)
            self._latest[job] = repr(settings), compute()
        return self._latest[job][1]

    def use(self, table: pd.DataFrame | None, names: tuple[str, ...] = ()) -> None:
        if self.scope != (scope := f"file{self.uploads}") or table is None:
            tables = [each for each in (self.table, table) if each is not None]
            alike = len(tables) == 2 and set(tables[0].columns) == set(tables[1].columns)
            chosen = (self.scope, self.choices) if self.choices else self.earlier
            self.scope, self.choices, self.earlier = scope, (), chosen if alike else None
        self.table, self.names = table, names
        self.table_bytes = 0 if table is None else _bytes_in(table)
        # What was worked out from the last table goes with it. Reading this one need not be redone.
        self._latest = {job: kept for job, kept in self._latest.items() if job == "read" and names}
        gc.collect()  # The app switches off the collection after each rerun.
        pa.default_memory_pool().release_unused()

    @property
    def profile(self) -> data.Profile:
        return self.remember("profile", None, lambda: data.Profile(self.table))

    def forget(self) -> None:
        self.unread = {}
        self.use(None)


_everyone: WeakSet[Visitor] = WeakSet()
_counting = threading.Lock()


def read_if_there_is_room(me: Visitor, read: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """Check before reading, by the files' size, and again by the table's own."""
    _claim(me, sum(map(len, me.unread.values())))
    table = read()
    me.table_bytes = _claim(me, _bytes_in(table))
    return table


def _claim(me: Visitor, size: int) -> int:
    with _counting:
        _start_watching()
        _everyone.add(me)
        me.last_seen = time.monotonic()
        others = (each for each in _everyone if each is not me)
        held = sum(each.table_bytes + sum(map(len, each.unread.values())) for each in others)
    if held + size <= MOST_MEGABYTES * 2**20:
        return size
    me.unread = {}
    raise data.DataError(
        f"There is no room for this file. The server keeps at most {MOST_MEGABYTES:,} MB of tables "
        f"for all its visitors together, and others are using {held / 2**20:,.0f} MB. Try later, "
        "export fewer columns, or use the warehouse query."
    )


def _bytes_in(table: pd.DataFrame) -> int:
    return int(table.memory_usage(deep=True).sum())


def current() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    me: Visitor = st.session_state["visitor"]
    me.session = streamlit_internals.session_id()
    return me


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(SECONDS_BETWEEN_CHECKS)
        forget_those_who_left(time.monotonic())


def forget_those_who_left(now: float) -> None:
    with _counting:
        holding = [each for each in _everyone if each.table is not None or each.unread]
    for each in holding:
        if streamlit_internals.is_connected(each.session):
            each.last_seen = now
        elif now - each.last_seen > SECONDS_KEPT:
            each.forget()
