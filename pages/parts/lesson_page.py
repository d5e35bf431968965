"""The frame of a lesson: its steps, one step's question and stage, and the way on."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import streamlit as st

from pages.steps import course

from . import browser, markup, presenter, show, stage, visit
from .scene import Lesson, Reading, Screen, Step
from .visit import Place

Activity = Callable[[Place[Any]], None]


def run(
    lesson: Lesson, activities: Mapping[str, Activity] | None = None, *, always_hide: bool = False
) -> None:
    """`activities` draw, by a screen's name, what no scene can: a game, or the reader's own data."""
    place = visit.place_among(lesson.steps, lesson.released_first)
    screen = place.screen
    heading(lesson.title, screen.question, lesson.question, _step_bar(lesson, screen))
    browser.follow(place.query, place)
    body = st.container()
    # Drawn before the body, so that it never waits for a slow scene.
    st.html(_way_on(lesson, screen))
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
    st.html(
        f'<div class="heading"><h1>{escape(title)} <span>{escape(subtitle)}</span></h1>'
        f'{step_bar}<h2 tabindex="-1">{escape(question)}</h2></div>'
    )


def _step(lesson: Lesson, place: Place[Any], step: Step[Any], hide_answer: bool) -> None:
    intro, middle, side = stage.columns()
    below = st.container()
    with intro:
        if not presenter.is_on():
            guess = markup.sentence(step.guess, "guess", "Guess first.") if step.guess else ""
            st.html(f'<div class="prose">{markup.prose(step.intro)}{guess}</div>')
        if step.point and not hide_answer:
            show.say(step.point, lead="The point.")
    with side:
        stage.controls(place, step, hide_answer=hide_answer)
    with middle:
        stage.draw(place, step, hide_answer=hide_answer)
    with below:
        stage.extras(place, step, hide_answer=hide_answer)
        if step is lesson.steps[-1] and lesson.traps and not hide_answer:
            st.html(_further_reading(lesson))


def _step_bar(lesson: Lesson, current: Screen[Any]) -> str:
    def tab(number: int, screen: Screen[Any]) -> str:
        here = ' aria-current="step"' if screen is current else ""
        mark = " <i>playground</i>" if isinstance(screen, Step) and screen.playground else ""
        address = escape(visit.address(screen))
        return f'<a data-go href="{address}"{here}>{number} <span>{escape(screen.label)}{mark}</span></a>'

    tabs = "".join(tab(number, screen) for number, screen in enumerate(lesson.steps, 1))
    return f'<nav class="steps" aria-label="Steps">{tabs}</nav>'


def _way_on(lesson: Lesson, screen: Screen[Any]) -> str:
    path = course.PATH if screen in course.PATH else list(lesson.steps)
    done = path.index(screen) + 1
    where = f"Step {done} of {len(path)}"
    if path is course.PATH:
        where += f", about {course.minutes_left(screen)} min left"
    onward = ""
    if done < len(path):
        following = path[done]
        name = following.label if following in lesson.steps else course.lesson_of(following).title
        onward = markup.link(visit.address(following), f"Next: {name}", "button primary")
    elif path is course.PATH:
        onward = markup.link("plan", "Next: Plan your test", "button primary")
    is_last = screen is lesson.steps[-1] and lesson.answer and not presenter.is_on()
    answer = f"<p><strong>{escape(lesson.question)}</strong> {escape(lesson.answer)}</p>"
    progress = f'<label><progress value="{done}" max="{len(path)}"></progress> {where}</label>'
    return f'<nav class="way-on" aria-label="The way on">{answer if is_last else ""}{progress}{onward}</nav>'


def _further_reading(lesson: Lesson) -> str:
    traps, papers = (
        markup.prose("\n".join(f"- {item}" for item in items))
        for items in (lesson.traps, lesson.papers)
    )
    questions = "".join(
        markup.prose(question) + markup.fold("Answer", markup.prose(answer))
        for question, answer in lesson.questions
    )
    html = (
        f"<h3>Traps</h3>{traps}<h3>Use the controls to "
        f"answer</h3>{questions}<h3>Papers</h3>{papers}"
    )
    return markup.fold("Traps, questions and papers", f'<div class="prose">{html}</div>')
