"""Words and numbers on the page. Unlike Streamlit's Markdown, these show any text as typed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import streamlit as st

from . import markup, presenter
from .terms import TERMS


class Headline(NamedTuple):
    label: str
    value: str
    note: str = ""
    term: str = ""


def answer(sentence: str, *numbers: Headline) -> bool:
    """A step's headline numbers and what they mean. Returns whether they are in view."""
    if not presenter.revealed():
        return False
    headlines(sentence, *numbers)
    return True


def headlines(sentence: str, *numbers: Headline) -> None:
    """One element for all of them redraws faster than one each."""
    cells = (
        markup.headline(*each[:3], TERMS[each.term].definition if each.term else "")
        for each in numbers
    )
    st.html(f'<div class="headlines">{"".join(cells)}</div>{markup.sentence(sentence)}')


def say(text: str, kind: str = "", lead: str = "") -> None:
    """`kind` is "caution", "failed" or "aside"."""
    st.html(markup.sentence(text, kind, lead))


def aside(text: str) -> None:
    say(text, "aside")


def table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    st.html(markup.table(name, header, rows))
