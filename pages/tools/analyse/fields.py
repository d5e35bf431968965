"""Analyse's controls. They last for the visit, and enter the link only if the visitor asks."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

import data
from pages.parts import settings, show, visit

Result = TypeVar("Result")
SHARE, SOURCE, TYPED = "share", "source", "Typed numbers"
NONE = "(none)"
Container = AbstractContextManager[Any]


@dataclass
class Link:
    """`arrived` is the query that opened the page, and `query` the one that this run is writing."""

    arrived: Mapping[str, str]
    already_read: set[str] = field(default_factory=set)
    query: dict[str, str] = field(default_factory=dict)


def open_link() -> Link:
    """Called at the start of each run."""
    if visit.just_arrived():
        st.session_state["analyse link"] = Link(visit.link_query())
    link: Link = st.session_state["analyse link"]
    link.query = {}
    return link


def kept(key: str) -> dict[str, Any]:
    """A widget's key, which no other page has, and a value that lasts for the visit."""
    return {"key": f"analyse:{key}", "persist_state": "session"}


def put(key: str, value: object) -> None:
    st.session_state[kept(key)["key"]] = value


def _linked(
    key: str,
    default: Any,
    parse: Callable[[str], Any],
    draw: Callable[..., Result],
    *,
    always: bool = False,
) -> Result:
    """Draw a widget. It is read from the link, and written to it, only while the visitor shares."""
    link: Link = st.session_state["analyse link"]
    if key not in link.already_read and (
        link.arrived.get(SHARE) == "true" or (always and link.arrived)
    ):
        value = default
        with suppress(KeyError, ValueError):
            value = parse(link.arrived[key])
        put(key, value)
    link.already_read.add(key)
    value = draw(**kept(key))
    if (always or SHARE in link.query) and value not in (default, None):
        link.query[key] = _as_text(value)
    return value


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "".join(value[:1])
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _one_of(options: Sequence[str]) -> Callable[[str], str]:
    return lambda text: options[options.index(text)]


def route(names: Sequence[str]) -> str:
    tabs = partial(
        st.segmented_control, "Where the data are", names, default=names[0], required=True,
        label_visibility="collapsed", wrap=True,
    )  # fmt: skip
    return _linked(SOURCE, names[0], _one_of(names), tabs, always=True) or names[0]


def share_switch() -> None:
    switch = partial(st.toggle, "Put these numbers in the link")
    _linked(SHARE, False, "true".__eq__, switch, always=True)


def switch(label: str, key: str, **more: Any) -> bool:
    return _linked(key, False, "true".__eq__, partial(st.toggle, label, wrap=True, **more))


def text(label: str, key: str, **more: Any) -> str:
    return _linked(key, "", str, partial(st.text_input, label, **more)) or ""


def number(
    label: str, key: str, low: float, high: float, default: float | None = None, **more: Any
) -> Any:
    """It is whole if `low` is an int, and None while it is empty."""
    usual = "" if default is None else _as_text(default)
    typed = _linked(key, usual, str, partial(st.text_input, label, usual, **more))
    try:
        return settings.Number(label, key, low, high).read(typed) if typed else None
    except data.DataError as error:
        show.say(str(error), "failed")
        st.stop()  # An empty field may have a meaning, which a wrong one must not get.


def select(
    label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any
) -> str | None:
    index = options.index(default) if default in options else None
    menu = partial(st.selectbox, label, options, index, **more)
    return _linked(key, default, _one_of(options), menu)


def optional(
    label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any
) -> str | None:
    chosen = select(label, key, [NONE, *options], default or NONE, **more)
    return None if chosen == NONE else chosen


def several(
    label: str, key: str, options: Sequence[str], default: Sequence[str] = (), **more: Any
) -> list[str]:
    menu = partial(st.multiselect, label, options, list(default), select_all=False, **more)
    return _linked(key, list(default), lambda text: [_one_of(options)(text)], menu)


def choice(
    label: str, key: str, options: Mapping[str, Result], default: int | None = 0, **more: Any
) -> Result | None:
    labels = list(options)
    usual = None if default is None else labels[default]
    chosen = _linked(key, usual, _one_of(labels), partial(st.radio, label, labels, default, **more))
    return None if chosen is None else options[chosen]
