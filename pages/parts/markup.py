"""Sentences and tables as HTML. Everything is escaped here, so a user's text stays text."""

from collections.abc import Iterable, Sequence
from html import escape


def sentence(text: str, kind: str = "", lead: str = "") -> str:
    opening = f"<strong>{escape(lead)}</strong> " if lead else ""
    return f'<p class="said {kind}">{opening}{escape(text)}</p>'


def headline(label: str, value: str, note: str, definition: str) -> str:
    """A label that has a definition shows it under the pointer or the keyboard's focus."""
    name = escape(label)
    if definition:
        name = f'<span class="term" tabindex="0">{name}<span role="tooltip">{escape(definition)}</span></span>'
    return f"<div>{name}<b>{escape(value)}</b>{escape(note)}</div>"


def table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in header)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows
    )
    return (
        f'<div class="figures" tabindex="0" role="group" aria-label="{escape(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
