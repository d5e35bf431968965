"""What the server holds for one visitor. It is in memory alone, and goes when they do."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa
import streamlit as st

Result = TypeVar("Result")


@dataclass
class Visitor:
    """`unread` keeps the bytes of files only while another encoding or sheet could be asked for."""

    table: pd.DataFrame | None = None
    names: tuple[str, ...] = ()
    reading: dict[str, Any] = field(default_factory=dict)
    unread: dict[str, bytes] = field(default_factory=dict)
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
        # What was worked out from the last table goes with it. Reading this one need not be redone.
        self._latest = {job: kept for job, kept in self._latest.items() if job == "read" and names}
        gc.collect()  # The app switches off the collection after each rerun.
        pa.default_memory_pool().release_unused()

    def forget(self) -> None:
        self.unread = {}
        self.use(None)


def _release(visitor: Visitor) -> None:
    if visitor.table is not None or visitor.unread:
        visitor.forget()


@st.cache_resource(scope="session", on_release=_release, show_spinner=False)
def current() -> Visitor:
    return Visitor()
