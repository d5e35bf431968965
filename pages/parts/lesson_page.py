"""The frame of a lesson: its steps, one step's question and stage, and the way on."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from . import browser, lesson_markup, presenter, show, stage, visit
from .scene import Lesson, Reading, Step
from .visit import Place

type Activity = Callable[[Place[Any]], None]


def run(
    lesson: Lesson, activities: Mapping[str, Activity] | None = None, *, always_hide: bool = False
) -> None:
    """`activities` draw, by a screen's name, what no scene can: a game, or the reader's own data."""
    place = visit.place_among(lesson.steps, lesson.released_first)
    screen = place.screen
    heading(
        lesson.title,
        screen.question,
        lesson.question,
        lesson_markup.step_bar(lesson, screen, visit.address),
    )
    browser.follow_place(place)
    body = st.container()
    # Drawn before the body, so that it never waits for a slow scene.
    st.html(lesson_markup.way_on(lesson, screen, visit.address, presenting=presenter.is_on()))
    if presenter.is_on():
        presenter.way_out()
    with body:
        if isinstance(screen, Step):
            hide_answer = (always_hide or presenter.is_on()) and not place.revealed
            _step(lesson, place, screen, hide_answer)
        elif screen.intro:
            show.prose(screen.intro)
        if isinstance(screen, Reading):
            if cards := screen.cards():
                show.cards(cards)
            if html := screen.html():
                st.html(html)
        if activities and screen.name in activities:
            activities[screen.name](place)


def heading(title: str, question: str, subtitle: str = "", step_bar: str = "") -> None:
    st.html(lesson_markup.heading(title, question, subtitle, step_bar))


def _step(lesson: Lesson, place: Place[Any], step: Step[Any], hide_answer: bool) -> None:
    intro, middle, side = stage.columns()
    below = st.container()
    if not presenter.is_on():
        intro.html(lesson_markup.introduction(step))
    with side:
        stage.controls(place, step, hide_answer=hide_answer)
    with middle:
        stage.draw(place, step, hide_answer=hide_answer)
    with below:
        stage.extras(place, step, hide_answer=hide_answer)
        if step is lesson.steps[-1] and lesson.traps and not hide_answer:
            st.html(lesson_markup.further_reading(lesson))
