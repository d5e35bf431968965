"""Controls that live in the page's link, under their key. An option travels as its label."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Final, TypeVar

import streamlit as st

from . import presenter
from .terms import define

Value = TypeVar("Value")
Numeric = TypeVar("Numeric", int, float)
LINK: Final = "query-params"
LAST_SEED = 999_999
_openings: ContextVar[Mapping[str, str]] = ContextVar("openings")


def slider(
    label: str,
    key: str,
    low: Numeric,
    high: Numeric,
    default: Numeric,
    step: Numeric,
    *,
    style: str | None = None,
    term: str = "",
) -> Numeric:
    return st.slider(label, low, high, default, step, style, key, _help(term), bind=LINK)


def percent(label: str, key: str, low: int, high: int, default: int, step: int) -> float:
    """A slider in whole percent, which gives a fraction."""
    return slider(label, key, low, high, default, step, style="%d%%") / 100


def scale(
    label: str, key: str, options: Mapping[str, Value], default: str, *, term: str = ""
) -> Value:
    """A slider over named stops."""
    chosen = st.select_slider(label, list(options), default, key=key, help=_help(term), bind=LINK)
    return options[chosen]


def choice(
    label: str, key: str, options: Mapping[str, Value], *, term: str = "", default: int = 0
) -> Value:
    default = _opening(key, options, default)
    chosen = st.radio(label, list(options), default, key=key, help=_help(term), bind=LINK)
    return options[chosen or list(options)[default]]


def menu(
    label: str, key: str, options: Mapping[str, Value], *, term: str = "", default: int = 0
) -> Value:
    chosen = st.selectbox(label, list(options), default, key=key, help=_help(term), bind=LINK)
    return options[chosen or list(options)[default]]


def tabs(label: str, key: str, options: Mapping[str, Value]) -> Value:
    """A row of buttons, one of them pressed. The label is for screen readers."""
    first = list(options)[_opening(key, options, 0)]
    chosen = st.segmented_control(
        label,
        list(options),
        default=first,
        required=True,
        key=key,
        label_visibility="collapsed",
        wrap=True,
        bind=LINK,
    )
    return options[chosen or first]


def switch(label: str, key: str, *, default: bool = False, term: str = "") -> bool:
    return st.toggle(label, default, key=key, help=_help(term), wrap=True, bind=LINK)


def number(
    label: str,
    key: str,
    low: Numeric,
    high: Numeric,
    default: Numeric,
    step: Numeric | None = None,
    *,
    term: str = "",
) -> Numeric:
    style = "%d" if isinstance(default, int) else "%g"
    value = st.number_input(label, low, high, default, step, style, key, _help(term), bind=LINK)
    return value if value is not None and low <= value <= high else default  # A link can say NaN.


def more() -> Any:
    return st.expander("More settings", key="_more", on_change="rerun")


def folded_and_unset(*keys: str) -> bool:
    """Whether these controls in `more` can be left out. Even hidden ones slow every redraw."""
    state = st.session_state
    return not (state["_more"] or any(key in state or key in st.query_params for key in keys))


def seed() -> int:
    return number("Seed", "seed", 1, LAST_SEED, 1, term="seed")


def fresh_noise() -> None:
    """A button for the next seed. Draw `seed` too, so that the link holds it."""
    following = st.session_state.get("seed", 1) % LAST_SEED + 1
    st.button("Fresh noise", on_click=load, args=[{"seed": following}])


def try_this(settings: Mapping[str, Mapping[str, object]]) -> None:
    if presenter.is_hidden():  # The buttons' names would give the answer away.
        return
    st.caption("Try this")
    with st.container(horizontal=True, gap="xsmall"):
        for label, values in settings.items():
            st.button(label, on_click=load, args=[values], size="small", wrap=True)


def load(values: Mapping[str, object]) -> None:
    for key, value in values.items():
        st.session_state[key] = value


@contextmanager
def opening_on(labels: Mapping[str, str]) -> Iterator[None]:
    """Give some choices and tabs other defaults. A link leaves a default out, so `load` will not do."""
    token = _openings.set(labels)
    try:
        yield
    finally:
        _openings.reset(token)


def _opening(key: str, options: Mapping[str, object], default: int) -> int:
    label = _openings.get({}).get(key)
    return list(options).index(label) if label else default


def _help(term: str) -> str | None:
    return define(term) if term else None
