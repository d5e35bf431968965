"""Words, numbers and charts on the page. Unlike Streamlit's Markdown, these show any text as typed."""

from collections.abc import Iterable, Sequence
from typing import Literal

import streamlit as st

from . import markup, presenter, vega
from .chart import Chart
from .picture import Picture
from .scene import Card, Scene


def say(text: str, kind: str = "", lead: str = "") -> None:
    """`kind` is "caution", "failed" or "aside"."""
    st.html(markup.sentence(text, kind, lead))


def aside(text: str) -> None:
    say(text, "aside")


def prose(text: str) -> None:
    """For the app's own text, and never a user's."""
    st.html(f'<div class="prose">{markup.prose(text)}</div>')


def table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    st.html(markup.table(name, header, rows))


def picture(picture: Picture, scene: str = "") -> None:
    spec = vega.specification(picture.canvas, 1.4 if presenter.is_on() else 1, scene)
    spec = spec | {"datasets": picture.arrow_datasets}
    # A presenter's stage is sized by the screen, in the style sheet.
    height: Literal["stretch", "content"] = "stretch" if scene and presenter.is_on() else "content"
    st.vega_lite_chart(spec=spec, width="stretch", height=height, alt=picture.alt)


def chart(chart: Chart) -> None:
    picture(Picture.of([chart]))


def still(scene: Scene) -> None:
    """A scene that has no controls."""
    for each in scene.charts:
        chart(each)
    st.html(markup.answer(scene))


def cards(cards: Sequence[Card]) -> None:
    with st.container(key="cards"):
        for card in cards:
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.html(f"<h3>{markup.inline(card.title)}</h3>")
                chart(card.chart)
                st.html(markup.card_foot(card))
