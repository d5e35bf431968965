"""The static site's pages. Their words and layout come from the app's own markup."""

import re
from collections.abc import Sequence
from html import escape, unescape
from textwrap import dedent
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from latex2mathml.converter import convert

from pages.parts import lesson_markup, markup, reel, terms
from pages.parts.icon import ICON
from pages.parts.scene import Card, Hood, Reading, Screen, Step
from pages.steps import course, welcome

from .variants import Variants

HOME, GLOSSARY, APP = "index", "glossary", "app"
NEEDS_PYTHON = """
    Plan, Analyse, Practice and the labs need Python, and so do a few of the course's controls. They
    are in the A/B Playground app, which made this site.

    Get the project from your teacher, and run **make run** in its folder. You need Python 3.15 or
    newer.
    """


def file_name(screen: Screen[Any]) -> str:
    return re.sub(r"[^a-z0-9]+", "-", screen.key.lower()).strip("-")


def home() -> str:
    body = (
        welcome.introduction() + _cards(welcome.cards()) + markup.sentence(welcome.CREDIT, "aside")
    )
    return _page(
        HOME,
        lesson_markup.heading("A/B Playground", welcome.QUESTION) + body,
        "A/B Playground",
        charts=True,
    )


def glossary() -> str:
    search = '<p class="prose"><label>Find a term <input type="search"></label></p>'
    table = markup.table("Terms", ["Term", "Meaning"], map(terms.entry, terms.search("")))
    return _page(
        GLOSSARY,
        lesson_markup.heading("Glossary", "What does that word mean?") + search + table,
        "Glossary",
    )


def app() -> str:
    heading = lesson_markup.heading("The app", "Where is the rest?")
    return _page(
        APP, heading + f'<div class="prose large">{markup.prose(NEEDS_PYTHON)}</div>', "The app"
    )


def reading(screen: Reading) -> str:
    cards = screen.cards()
    body = f'<div class="prose">{markup.prose(screen.intro)}</div>{_cards(cards)}{screen.html()}'
    return _in_lesson(screen, body, charts=bool(cards))


def step(variants: Variants) -> str:
    step: Step[Any] = variants.step
    settings = step.opening_settings
    live, hood = step.live_control(settings), step.scene(settings).hood
    slider = (
        markup.live_slider(step.key, live, reel.stops(step, settings), play=step.play)
        if live
        else ""
    )
    missing = escape("; ".join(control.label for control in variants.left_out))
    note = (
        f'<p class="said aside">{markup.link(APP, "The app")} also has: {missing}.</p>'
        if missing
        else ""
    )
    lesson = course.lesson_of(step)
    body = (
        f'<div class="step"><div class="intro">{lesson_markup.introduction(step)}</div>'
        f'<div class="stage"><div data-chart></div>{slider}<div data-chart></div><div data-words></div></div>'
        f'<div class="controls prose"><div data-controls></div>{note}</div></div>'
        f"{markup.fold('Under the hood', _hood(hood())) if hood else ''}"
        f"{lesson_markup.further_reading(lesson) if step is lesson.steps[-1] and lesson.traps else ''}"
    )
    return _in_lesson(step, body, charts=True)


def _hood(hood: Hood) -> str:
    """Formulas become MathML, which browsers draw by themselves."""
    parts = re.split(r"(?<!\\)\$(.+?)(?<!\\)\$", dedent(hood.text), flags=re.DOTALL)
    words = markup.prose("\0".join(parts[::2]).replace(r"\$", "$"))
    words = re.sub(r"`(.+?)`", r"<code>\1</code>", words)
    for formula in parts[1::2]:
        words = words.replace("\0", convert(formula), 1)
    note = markup.sentence("These figures are for the settings that the step opens with.", "aside")
    return f'<div class="prose">{words}{note}<pre tabindex="0">{escape(hood.program)}</pre></div>'


def _cards(cards: Sequence[Card]) -> str:
    each = (
        f"<div><h3>{markup.inline(card.title)}</h3><div "
        f"data-chart></div>{markup.card_foot(card)}</div>"
        for card in cards
    )
    return f'<div class="cards">{"".join(each)}</div>' if cards else ""


def _in_lesson(screen: Screen[Any], body: str, *, charts: bool) -> str:
    lesson = course.lesson_of(screen)
    bar = lesson_markup.step_bar(lesson, screen, Screen.link)
    heading = lesson_markup.heading(lesson.title, screen.question, lesson.question, bar)
    way_on = lesson_markup.way_on(lesson, screen, Screen.link)
    return _page(
        file_name(screen),
        heading + body + way_on,
        f"{screen.label} · {lesson.title}",
        charts=charts,
    )


def _page(name: str, body: str, title: str, *, charts: bool = False) -> str:
    links = [
        markup.link("home", "Home"),
        *(markup.link(each.steps[0].link(), each.title) for each in course.LESSONS),
        markup.link(GLOSSARY, "Glossary"),
    ]
    body = f'<nav class="pages" aria-label="Pages">{"".join(links)}</nav><main data-name="{name}">{body}</main>'
    scripts = ["playground.js", *(["vega.js", f"frames/{name}-0.js"] if charts else [])]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f'<link rel="icon" href="data:image/svg+xml,{quote(ICON)}">'
        '<link rel="stylesheet" href="style.css"></head><body>'
        + re.sub(
            r'<a data-go([^>]*?) href="([^"]*)"',
            lambda found: f'<a{found[1]} href="{_file_for(found[2])}.html"',
            body,
        )
        + "".join(f'<script src="{each}"></script>' for each in scripts)
        + "</body></html>"
    )


def _file_for(address: str) -> str:
    link = urlsplit(unescape(address))
    wanted = dict(parse_qsl(link.query)).get("step")
    for screen in course.PATH:
        if screen.page == link.path and wanted in (None, screen.name):
            return file_name(screen)
    return {"home": HOME, GLOSSARY: GLOSSARY}.get(link.path, APP)
