"""Words and numbers on the page. Unlike Streamlit's Markdown, these show any text as typed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import streamlit as st

from . import markup, presenter
from .terms import define


class Headline(NamedTuple):
    label: str
    value: str
    note: str = ""
    term: str = ""


def answer(sentence: str, *numbers: Headline) -> bool:
    """A step's headline numbers and what they mean. Returns whether they are in view."""
    if not presenter.revealed():
        return False
    headlines(*numbers)
    say(sentence)
    return True


def headlines(*numbers: Headline) -> None:
    with st.container(horizontal=True):
        for each in numbers:
            st.metric(
                each.label,
                each.value,
                each.note or None,
                delta_color="off",
                delta_arrow="off",
                help=define(each.term) if each.term else None,
            )


def say(text: str, kind: str = "", lead: str = "") -> None:
    """`kind` is "caution", "failed" or "aside"."""
    st.html(markup.sentence(text, kind, lead))


def aside(text: str) -> None:
    say(text, "aside")


def table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    st.html(markup.table(name, header, rows))
