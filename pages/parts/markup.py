"""Words, tables and the live slider as HTML. Everything is escaped, so a user's text stays text."""

import json
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from .scene import Card, Headline, Scene
from .settings import Control
from .terms import TERMS


class Html(str):
    """A table's cell that the app has drawn, and that is therefore not escaped."""


def prose(text: str) -> str:
    """The lessons' own text. A blank line parts paragraphs, and "1." or "-" starts a list.

    `[[shown words|term]]` explains a glossary term in place, and `[words](link)` leads to a step.
    """
    blocks = []
    for block in re.split(r"\n\s*\n", text.strip()):
        _, *items = re.split(r"(?m)^\s*(?:\d\.|-) ", block)
        tag = "ul" if block.lstrip().startswith("-") else "ol"
        listed = "".join(f"<li>{inline(item)}</li>" for item in items)
        blocks.append(f"<{tag}>{listed}</{tag}>" if items else f"<p>{inline(block)}</p>")
    return "".join(blocks)


def inline(text: str) -> str:
    html = escape(" ".join(text.split()), quote=False)
    html = re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", html)
    html = re.sub(r"\[\[(.+?)(?:\|(.+?))?\]\]", lambda found: _term(found[1], found[2]), html)
    return re.sub(r"\[([^]]+)\]\((\S+)\)", r'<a data-go href="\2">\1</a>', html)


def _term(shown: str, term: str | None) -> str:
    """It shows its definition under the pointer, a finger or the keyboard's focus."""
    definition = escape(TERMS[term or shown].definition)
    return f'<span class="term" tabindex="0">{shown}<span role="tooltip">{definition}</span></span>'


def link(address: str, words: str, kind: str = "") -> str:
    """A link within the app, which adds one entry to the browser's history."""
    return f'<a data-go class="{kind}" href="{escape(address)}">{escape(words)}</a>'


def sentence(text: str, kind: str = "", lead: str = "") -> str:
    opening = f"<strong>{escape(lead)}</strong> " if lead else ""
    return f'<p class="said {kind}">{opening}{escape(text)}</p>'


def headlines(numbers: Iterable[Headline]) -> str:
    cells = "".join(
        f"<div>{_term(escape(label), term) if term else escape(label)}"
        f"<b>{escape(value)}</b>{escape(note)}</div>"
        for label, value, note, term in numbers
    )
    return f'<div class="headlines">{cells}</div>' if cells else ""


def table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(
        f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in header
    )
    body = "".join(
        "<tr>"
        + "".join(
            f"<td>{cell if isinstance(cell, Html) else escape(str(cell))}</td>" for cell in row
        )
        + "</tr>"
        for row in rows
    )
    return (
        f'<div class="figures" tabindex="0" role="group" aria-label="{escape(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def answer(scene: Scene) -> str:
    parts = [
        headlines(scene.headlines),
        table(*scene.table) if scene.table else "",
        sentence(scene.sentence, lead=scene.lead) if scene.sentence else "",
        *(sentence(caution, "caution") for caution in scene.cautions),
    ]
    return "".join(parts)


def frames(scene: str, words: Sequence[str], current: int) -> str:
    """Every frame's words, with all but one hidden."""
    parts = (
        f"<div data-frame{'' if frame == current else ' hidden'}>{html}</div>"
        for frame, html in enumerate(words)
    )
    return f'<div data-reel="{escape(scene)}">{"".join(parts)}</div>'


def live_slider(scene: str, control: Control, values: Sequence[Any], *, play: bool) -> str:
    """It holds no current value, so a redraw leaves it in the hand that is dragging it."""
    stops = json.dumps([[control.text(value), control.show(value)] for value in values])
    buttons = (
        '<button data-play class="primary">Play</button>'
        '<button data-step aria-label="+1: one step forward" title="One step forward">+1</button>'
    )
    return (
        f'<div class="live" data-scene="{escape(scene)}" data-stops="{escape(stops)}">'
        f'{buttons if play else ""}<label><span>{escape(control.label)}: <b aria-hidden="true"></b></span>'
        f'<input type="range" min="0" max="{len(values) - 1}"></label></div>'
    )


def card_foot(card: Card) -> str:
    return (
        f'<div class="prose">{prose(card.text)}{link(card.link, card.invitation, "onward")}</div>'
    )


def fold(summary: str, html: str) -> str:
    return f'<details class="fold"><summary>{escape(summary)}</summary>{html}</details>'


def without_control_characters(text: str) -> str:
    """Return the text without the characters that XML forbids. They have no shape to show."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "", text)


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
