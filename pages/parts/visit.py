"""Where a visitor is, and their settings on each screen. No screen sees another's.

A link is read once, on arriving. From then on the settings lead, and the browser rewrites the link.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from . import presenter
from .scene import Screen
from .settings import changed, from_link, without_own_luck

HOOD, REVEALED = "hood", "revealed"


@dataclass
class Place[Settings]:
    """One visitor's state on one screen.

    `revision` counts the times that Python has moved the live control, so that the browser follows
    only then. `arrived_with` is the settings in the link, whose live value keeps its own frame.
    """

    screen: Screen[Settings]
    settings: Settings
    arrived_with: Settings
    revision: int = 0
    hood_is_open: bool = False
    before_reveal: Settings | None = None

    @property
    def revealed(self) -> bool:
        return self.before_reveal is not None

    def reveal(self, changes: Mapping[str, Any]) -> None:
        if not self.revealed:
            self.before_reveal = self.settings
            self.load(changes)

    def hide(self) -> None:
        self.settings, self.before_reveal = self.before_reveal or self.settings, None
        self.hood_is_open = False
        self.revision += 1

    def change(self, **changes: Any) -> None:
        self.settings = changed(self.settings, changes)

    def load(self, changes: Mapping[str, Any]) -> None:
        """Change settings that may include the live one."""
        self.change(**changes)
        self.revision += 1

    @property
    def query(self) -> dict[str, str]:
        states = {HOOD: self.hood_is_open, REVEALED: self.revealed}
        return self.screen.query(self.settings) | {name: "true" for name in states if states[name]}


def enter_page(page: str) -> None:
    """Called at the start of every run."""
    st.session_state["just arrived"] = st.session_state.get("page") != page
    st.session_state["page"] = page


def just_arrived() -> bool:
    return bool(st.session_state["just arrived"])


def link_query() -> dict[str, str]:
    return {name: value for name, value in st.query_params.items() if name != presenter.KEY}


def place_among(screens: Sequence[Screen[Any]], released_first: str = "") -> Place[Any]:
    """The screen that the link names. With an empty link, the one that the visitor last left."""
    query, by_name = link_query(), {screen.name: screen for screen in screens}
    latest = f"latest in {screens[0].page}"
    screen = last = by_name.get(st.session_state.get(latest, ""), screens[0])
    if query and (just_arrived() or query.get("step") in by_name):
        screen = by_name.get(query.get("step") or released_first, screens[0])
    place = place_on(screen)
    if just_arrived() or screen is not last:
        if query:
            usual, opening = map(without_own_luck, (screen.defaults, screen.opening_settings))
            place.settings = from_link(changed(place.settings, usual), query)
            place.hood_is_open = query.get(HOOD) == "true"
            question = place.before_reveal or changed(place.settings, opening)
            place.before_reveal = question if query.get(REVEALED) == "true" else None
        place.arrived_with = place.settings
        place.revision += 1
    st.session_state[latest] = screen.name
    return place


def place_on[Settings](screen: Screen[Settings]) -> Place[Settings]:
    places = st.session_state.setdefault("places", {})
    if screen.key not in places:
        places[screen.key] = Place(screen, settings := screen.opening_settings, settings)
    return places[screen.key]


def address(screen: Screen[Any]) -> str:
    """A link to a screen as this visitor left it, or as it opens."""
    return f"{screen.page}?{urlencode(place_on(screen).query)}"
