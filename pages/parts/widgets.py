"""A screen's settings as Streamlit's widgets."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from data import DataError

from . import settings, show
from .settings import Control, controls
from .terms import define
from .visit import Place


def draw(place: Place[Any], names: Iterable[str], also: Mapping[str, Any] | None = None) -> None:
    """Changing one of these widgets `also` makes some other changes."""
    for name in _called_for(place, names):
        _draw_one(place, name, also or {})


def side_by_side(place: Place[Any], names: Iterable[str]) -> None:
    names = _called_for(place, names)
    for name, column in zip(names, st.columns(len(names), gap="xsmall"), strict=True):
        with column:
            _draw_one(place, name, {})


def _called_for(place: Place[Any], names: Iterable[str]) -> list[str]:
    return [name for name in names if controls(place.settings)[name].when(place.settings)]


def _draw_one(place: Place[Any], name: str, also: Mapping[str, Any]) -> None:
    control, value = controls(place.settings)[name], getattr(place.settings, name)
    edit(
        control,
        f"{place.screen.key}:{name}",
        value,
        lambda new: place.change(**{name: new}, **also),
    )


def edit(control: Control, key: str, value: Any, change: Callable[[Any], None]) -> None:
    # A widget holds a listed value as its link text, which is always a plain string.
    listed = bool(control.values) and not isinstance(control, settings.Switch)
    typed = isinstance(control, settings.Number) and not listed
    shown, refusal = control.text(value) if listed or typed else value, f"{key}:refused"
    if st.session_state.get(key) != shown:
        st.session_state[key] = shown

    def record() -> None:
        given = st.session_state[key]
        try:
            if isinstance(control, settings.Number) and typed:
                given = control.read(given)
            if given is not None:
                change(control.parse(given) if listed else given)
        except DataError as error:
            st.session_state[refusal] = str(error)

    help = define(control.term) if control.term else None
    widget(control, key=key, help=help, on_change=record)
    if refusal in st.session_state:
        show.say(f"{st.session_state.pop(refusal)} It stays {shown}.", "failed")


def widget(control: Control, **common: Any) -> Any:
    label = control.label
    if isinstance(control, settings.Switch):
        return st.toggle(label, wrap=True, **common)
    if control.values:
        labels = {control.text(value): control.show(value) for value in control.values}
        kind: Callable[..., Any] = st.radio
        if isinstance(control, settings.Slider | settings.Scale):
            kind = st.select_slider
        elif isinstance(control, settings.Menu):
            kind = st.selectbox
        return kind(label, list(labels), format_func=labels.__getitem__, **common)
    if isinstance(control, settings.Number):
        return st.text_input(label, **common)  # A number box would read 20,75 as 2075.
    if isinstance(control, settings.Day):
        return st.date_input(
            label, "today", control.FIRST, control.LAST, format="YYYY-MM-DD", **common
        )
    assert isinstance(control, settings.Text)
    return st.text_input(label, max_chars=control.longest, **common)


def draw_all(place: Place[Any], *, but: str = "") -> None:
    """The main controls, any button for new noise, and the folded controls."""
    drawn = {
        name: control
        for name, control in controls(place.settings).items()
        if name != but and control.when(place.settings)
    }
    draw(place, [name for name, control in drawn.items() if not control.folded])
    for name, control in drawn.items():
        if isinstance(control, settings.Seed):
            following = getattr(place.settings, name) % control.high + 1
            st.button(control.button, on_click=place.change, kwargs={name: following}, size="small")
    if folded := [name for name, control in drawn.items() if control.folded]:
        with st.expander("More settings"):
            draw(place, folded)
