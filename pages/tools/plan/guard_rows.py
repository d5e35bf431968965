"""A row of controls for each of the plan's guardrails."""

from functools import partial
from typing import Any

import streamlit as st

from pages.parts import show, widgets
from pages.parts.settings import changed, controls
from pages.parts.visit import Place

from .inputs import Settings
from .saved import Guard


def draw(place: Place[Settings]) -> None:
    for guard in place.settings.guards:
        first, *columns = st.columns(5, gap="xsmall", vertical_alignment="center")
        with first:
            show.say("", "aside", guard.name)
        # Only a guardrail that must be shown safe changes the test's size.
        names = ["lower", "margin", *(["baseline", "sd"] if guard.margin else [])]
        for name, column in zip(names, columns, strict=False):
            with column:
                key, change = f"plan:{guard.name}:{name}", partial(_change, place, guard, name)
                widgets.edit(controls(guard)[name], key, getattr(guard, name), change)


def _change(place: Place[Settings], guard: Guard, name: str, value: Any) -> None:
    rows = [
        changed(each, {name: value}) if each.name == guard.name else each
        for each in place.settings.guards
    ]
    place.change(details=tuple(rows))
