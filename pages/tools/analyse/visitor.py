"""What the server holds for one visitor. It is in memory alone, and goes when they do."""

import gc
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

import pandas as pd
import pyarrow as pa
import streamlit as st

import data

Result = TypeVar("Result")
# For all visitors' tables together. Working on a table takes about twice as much again.
MOST_MEGABYTES = int(os.environ.get("AB_PLAYGROUND_TABLES_MB", 2048))


@dataclass(eq=False)
class Visitor:
    """`unread` keeps the bytes of files only while another encoding or sheet could be asked for."""

    table: pd.DataFrame | None = None
    names: tuple[str, ...] = ()
    reading: dict[str, Any] = field(default_factory=dict)
    unread: dict[str, bytes] = field(default_factory=dict)
    table_bytes: int = 0
    uploads: int = 0
    is_example: bool = False
    _latest: dict[str, tuple[str, Any]] = field(default_factory=dict)

    def remember(self, job: str, settings: object, compute: Callable[[], Result]) -> Result:
        """Keep each job's latest result, until its settings or the table change."""
        if self._latest.get(job, ("",))[0] != repr(settings):
            self._latest.pop(job, None)
            self._latest[job] = repr(settings), compute()
        return self._latest[job][1]

    def use(self, table: pd.DataFrame | None, names: tuple[str, ...] = ()) -> None:
        self.table, self.names = table, names
        self.table_bytes = 0 if table is None else _bytes_in(table)
        # What was worked out from the last table goes with it. Reading this one need not be redone.
        self._latest = {job: kept for job, kept in self._latest.items() if job == "read" and names}
        gc.collect()  # The app switches off the collection after each rerun.
        pa.default_memory_pool().release_unused()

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
        _everyone.add(me)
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


def _release(visitor: Visitor) -> None:
    if visitor.table is not None or visitor.unread:
        visitor.forget()


@st.cache_resource(scope="session", on_release=_release, show_spinner=False)
def current() -> Visitor:
    return Visitor()
