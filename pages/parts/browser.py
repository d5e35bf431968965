"""Python's side of `browser.js`, which owns the address bar, the live slider and saving files."""

import base64
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from . import presenter, visit
from .scene import Step
from .settings import controls

SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
KEY = "browser"


def _mount(**arguments: Any) -> None:
    # Registered on use, because the warm-up imports this file before Streamlit's runtime is ready.
    st.components.v2.component("playground", js=SCRIPT)(**arguments)


def follow(query: Mapping[str, str]) -> None:
    """Put this query in the address bar. Once a run."""
    _mount(key=KEY, data=_address(query))


@st.fragment
def follow_place(place: visit.Place[Any], *, redraw: bool = False) -> None:
    """Like `follow`, and tell the live slider where it stands.

    When the slider comes to rest, only this runs again, unless there is more to `redraw`.
    """
    data = _address(place.query)
    if isinstance(step := place.screen, Step) and step.live:
        value = controls(place.settings)[step.live].text(getattr(place.settings, step.live))
        data["live"] = {"scene": step.key, "value": value, "revision": place.revision}
    _mount(key=KEY, data=data, on_rest_change=lambda: _came_to_rest(redraw))


def _address(query: Mapping[str, str]) -> dict[str, Any]:
    query = {**query, **({presenter.KEY: "true"} if presenter.is_on() else {})}
    return {
        "page": st.session_state["page"],
        "steps": [query.get("step"), st.query_params.get("step")],
        "query": urlencode(query),
    }


def _came_to_rest(redraw: bool) -> None:
    with suppress(KeyError, TypeError, ValueError):  # The visitor may have left the page meanwhile.
        rest = st.session_state[KEY]["rest"]
        place = st.session_state["places"][rest["scene"]]
        name = place.screen.live
        place.change(**{name: controls(place.settings)[name].parse(rest["value"])})
        if redraw or place.hood_is_open:
            st.rerun()


def download(label: str, make: Callable[[], str | bytes], name: str, **look: Any) -> None:
    """A button that saves a file.

    Streamlit's own makes the file before a field that was just typed in has reached Python. This
    one makes it in the run that the click starts, which has every field.
    """
    if st.button(label, key=f"save {name}", icon=":material/download:", **look):
        content = make()
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        file = {"name": name, "base64": encoded.decode(), "id": secrets.token_hex(8)}
        _mount(key=f"{KEY}-file", data={"file": file})
