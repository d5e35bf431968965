"""The one runner: it shows a step's scene, its live slider and its Under the hood."""

import inspect
import time
from collections.abc import Callable
from textwrap import dedent
from typing import Any

import streamlit as st

from . import browser, markup, reel, show, widgets
from .cache import shared
from .picture import Picture
from .reel import Reel
from .scene import Scene, Step
from .visit import Place

# If all the frames would take longer than this, the current one is drawn first.
PATIENCE_SECONDS = 0.1
_shared_reels = shared(most=512)(reel.film)


def columns() -> list[Any]:
    """The places of a step's text, its stage and its controls."""
    with st.container(key="step"):
        return [st.container(key=name) for name in ("intro", "middle", "controls")]


def draw(place: Place[Any], step: Step[Any], *, hide_answer: bool) -> None:
    """The charts, the live slider and the answer."""
    settings = place.settings
    values = reel.stops(step, settings, getattr(place.arrived_with, step.live, None))
    if hide_answer and step.live_is_the_answer:
        values = ()
    current = values.index(getattr(settings, step.live)) if values else 0
    slots = _Slots(step.key)
    if values and (control := step.live_control(settings)):
        slots.slider.html(markup.live_slider(step.key, control, values, play=step.play))
    if hide_answer:
        slots.words.button(
            "Reveal the answer",
            key="reveal",
            type="primary",
            on_click=place.reveal,
            args=[step.revealing(settings)],
        )
    elif place.revealed:
        st.button("Back to the question", key="hide", type="tertiary", on_click=place.hide)

    reels = _shared_reels
    if step.private(settings):
        reels = st.session_state.setdefault("own reels", shared(most=2)(reel.film))
    name = step, reel.at_first_stop(step, settings, values), values, hide_answer
    if values and not reels.has(*name):
        started = time.perf_counter()
        scene = step.scene(settings)
        if (time.perf_counter() - started) * len(values) > PATIENCE_SECONDS:
            slots.fill(Reel.of([scene], hide_answer), 0, hide_answer)
    slots.fill(reels(*name), current, hide_answer)


class _Slots:
    """The stage's places, which are filled once with a single frame, and again with them all."""

    def __init__(self, scene: str) -> None:
        self.scene = scene
        with st.container(key="stage"):
            first, self.slider, second, self.words = (
                st.container(key=name).empty() for name in ("chart", "slider", "second", "words")
            )
        self.charts = first, second

    def fill(self, reel: Reel, current: int, hide_answer: bool) -> None:
        for slot, picture in zip(self.charts, reel.pictures, strict=False):
            with slot:
                show.picture(picture, self.scene)
        if not hide_answer:
            moves = len(reel.words) > 1
            self.words.html(markup.frames(self.scene if moves else "", reel.words, current))


def controls(place: Place[Any], step: Step[Any], *, hide_answer: bool) -> None:
    widgets.draw_all(place, but=step.live)
    if step.presets and not hide_answer:  # Their names would give the answer away.
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.caption("Try this:", width="content")
            for label, changes in step.presets.items():
                st.button(label, on_click=place.load, args=[changes], size="small", wrap=True)


def extras(place: Place[Any], step: Step[Any], *, hide_answer: bool) -> None:
    """Folds that cost nothing until they are opened."""
    key = f"{step.key} hood"
    if st.session_state.get(key, False) != place.hood_is_open:
        st.session_state[key] = place.hood_is_open

    def record() -> None:
        place.hood_is_open = st.session_state[key]

    if not hide_answer:
        with st.expander("Under the hood", key=key, on_change=record):
            if place.hood_is_open:
                _hood(step.scene(place.settings))
    saving = st.expander("Save the picture", key=f"{step.key} save", on_change="rerun")
    if saving.open:
        with saving:
            _downloads(step.scene(place.settings), step.page, hide_answer)


def _hood(scene: Scene) -> None:
    if scene.hood is None:
        st.caption("These settings give no answer.")
        return
    hood = scene.hood()
    st.markdown(dedent(hood.text))
    for function in hood.textbook:
        st.caption(f"From `{function.__module__.replace('.', '/')}.py`:")
        st.code(inspect.getsource(function), wrap_lines=True)
    for table in hood.tables:
        show.table(*table)
    st.caption("Run this to get the same figure:")
    st.code(hood.program, wrap_lines=True)


def _downloads(scene: Scene, name: str, hide_answer: bool) -> None:
    for number, chart in enumerate(scene.charts, 1):
        picture = Picture.of([chart], hide_answer=hide_answer)
        kinds: dict[str, Callable[[], str | bytes]] = {"SVG": picture.svg, "PNG": picture.png}
        with st.container(horizontal=True, vertical_alignment="center"):
            for kind, make in kinds.items():
                browser.download(kind, make, f"{name}-{number}.{kind.lower()}", size="small")
            st.caption(f"Picture {number} of {len(scene.charts)}, as it is now")
