"""What the server holds for one visitor. It is in memory alone, and goes when they do."""

import gc
import itertools
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any
from weakref import WeakSet

import pandas as pd
import pyarrow as pa
import streamlit as st

import data
from data.tables.suggesting import Suggestion
from pages.parts import streamlit_internals

# For all visitors' tables together. Working on a table takes about twice as much again.
MOST_MEGABYTES = int(os.environ.get("AB_PLAYGROUND_TABLES_MB", 2048))
# A connection may drop for a minute, and lose nothing.
SECONDS_KEPT, SECONDS_BETWEEN_CHECKS = 70, 5


@dataclass(frozen=True, eq=False)
class Uploaded:
    """A table, and what `data.read_text` needs to read it again: its files, its part and any encoding."""

    cells: pd.DataFrame
    files: tuple[str, ...] = ()
    part: str | None = None
    encoding: str | None = None
    number: int = field(default_factory=itertools.count().__next__)

    @property
    def name(self) -> str:
        return self.part or ", ".join(self.files)

    @cached_property
    def profile(self) -> data.Profile:
        return data.Profile(self.cells)

    @cached_property
    def suggestion(self) -> Suggestion:
        return data.suggest(self.profile)


type Tables = tuple[Uploaded, ...]


@dataclass(eq=False)
class Visitor:
    """One visitor's tables, and what has been worked out from them.

    Attributes:
        tables: The table in use; or two, of who was in the test and of what happened.
        unread: The bytes of files, kept only while another encoding or sheet could be asked for.
        beside: The tables that stay before and after those of the unread files.
        is_waiting: Whether the latest files have not given a table yet.
        scope: The name under which the choices about these tables are kept.
        choices: Those choices in words.
        earlier: The scope and the choices of the file before, if that had the same columns.
    """

    tables: Tables = ()
    unread: dict[str, bytes] = field(default_factory=dict)
    beside: tuple[Tables, Tables] = ((), ())
    is_waiting: bool = False
    table_bytes: int = 0
    uploads: int = 0
    is_example: bool = False
    scope: str = ""
    choices: Sequence[str] = ()
    earlier: tuple[str, Sequence[str]] | None = None
    session: str = ""
    last_seen: float = field(default_factory=time.monotonic)
    _latest: dict[str, tuple[str, Any]] = field(default_factory=dict)

    def remember[Result](self, job: str, settings: object, compute: Callable[[], Result]) -> Result:
        """Keep each job's latest result, until its settings or the table change."""
        if self._latest.get(job, ("",))[0] != repr(settings):
            self._latest.pop(job, None)
            self._latest[job] = repr(settings), compute()
        return self._latest[job][1]

    def receive(self, files: dict[str, bytes], before: Tables = (), after: Tables = ()) -> None:
        self.unread, self.beside, self.is_waiting = files, (before, after), True
        self.uploads += 1

    def give_up_reading(self) -> None:
        self.unread, self.beside, self.is_waiting = {}, ((), ()), False

    def use(self, tables: Tables) -> None:
        if self.scope != (scope := f"file{self.uploads}") or not tables:
            old, new = ([set(each.cells) for each in some] for some in (self.tables, tables))
            chosen = (self.scope, self.choices) if self.choices else self.earlier
            self.scope, self.choices, self.earlier = (
                scope,
                (),
                chosen if new and old == new else None,
            )
        self.tables, self.table_bytes = tables, _bytes_in(tables)
        # What was worked out from the last table goes with it. Reading this one need not be redone.
        self._latest = {job: kept for job, kept in self._latest.items() if job == "read" and tables}
        gc.collect()  # The app switches off the collection after each rerun.
        pa.default_memory_pool().release_unused()

    @property
    def profile(self) -> data.Profile:
        return self.tables[0].profile

    @property
    def columns(self) -> list[str]:
        """Return the names of the columns in either table."""
        return list(dict.fromkeys(name for each in self.tables for name in each.cells))

    def forget(self) -> None:
        self.give_up_reading()
        self.use(())


_everyone: WeakSet[Visitor] = WeakSet()
_counting = threading.Lock()


def read_if_there_is_room(me: Visitor, read: Callable[[], Tables]) -> Tables:
    """Check before reading, by the files' size, and again by the table's own."""
    _claim(me, sum(map(len, me.unread.values())))
    tables = read()
    me.table_bytes = _claim(me, _bytes_in(tables))
    return tables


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


def _bytes_in(tables: Tables) -> int:
    return sum(int(each.cells.memory_usage(deep=True).sum()) for each in tables)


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
        holding = [each for each in _everyone if each.tables or each.unread]
    for each in holding:
        if streamlit_internals.is_connected(each.session):
            each.last_seen = now
        elif now - each.last_seen > SECONDS_KEPT:
            each.forget()
