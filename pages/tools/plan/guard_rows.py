"""A row of controls for each of the plan's guardrails."""

from functools import partial
from typing import Any

import streamlit as st

from pages.parts import show, widgets
from pages.parts.settings import Choice, changed, controls
from pages.parts.visit import Place

from .inputs import Settings
from .saved import NO_MARGIN, Guard

HAS_MARGIN = Choice("Must it be shown safe?", "", {NO_MARGIN: False, "Within a margin": True})
FIRST_MARGIN = 5.0


def draw(place: Place[Settings]) -> None:
    for guard in place.settings.guards:
        first, second, third, *columns = st.columns(6, gap="xsmall", vertical_alignment="center")
        with first:
            show.say("", "aside", guard.name)
        with second:
            _edit(place, guard, "lower")
        with third:
            key, change = f"plan:{guard.name}:has margin", partial(_switch_margin, place, guard)
            widgets.edit(HAS_MARGIN, key, guard.margin is not None, change)
        # Only a guardrail that must be shown safe changes the test's size.
        for name, column in zip(("margin", "baseline", "sd"), columns, strict=True):
            if guard.margin:
                with column:
                    _edit(place, guard, name)


def _edit(place: Place[Settings], guard: Guard, name: str) -> None:
    key, change = f"plan:{guard.name}:{name}", partial(_change, place, guard, name)
    widgets.edit(controls(guard)[name], key, getattr(guard, name), change)


def _switch_margin(place: Place[Settings], guard: Guard, has_margin: bool) -> None:
    _change(place, guard, "margin", FIRST_MARGIN if has_margin else None)


def _change(place: Place[Settings], guard: Guard, name: str, value: Any) -> None:
    rows = [
        changed(each, {name: value}) if each.name == guard.name else each
        for each in place.settings.guards
    ]
    place.change(details=tuple(rows))
