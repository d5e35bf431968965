"""A lesson's frame as HTML, for the app and the static site alike."""

from collections.abc import Callable
from html import escape
from typing import Any

from pages.steps import course

from . import markup
from .scene import Lesson, Screen, Step

type Address = Callable[[Screen[Any]], str]


def heading(title: str, question: str, subtitle: str = "", step_bar: str = "") -> str:
    return (
        f'<div class="heading"><h1>{escape(title)} <span>{escape(subtitle)}</span></h1>'
        f'{step_bar}<h2 tabindex="-1">{escape(question)}</h2></div>'
    )


def introduction(step: Step[Any]) -> str:
    guess = markup.sentence(step.guess, "guess", "Guess first.") if step.guess else ""
    return f'<div class="prose">{markup.prose(step.intro)}{guess}</div>'


def step_bar(lesson: Lesson, current: Screen[Any], address: Address) -> str:
    def tab(number: int, screen: Screen[Any]) -> str:
        here = ' aria-current="step"' if screen is current else ""
        mark = " <i>playground</i>" if isinstance(screen, Step) and screen.playground else ""
        target = escape(address(screen))
        return f'<a data-go href="{target}"{here}>{number} <span>{escape(screen.label)}{mark}</span></a>'

    tabs = "".join(tab(number, screen) for number, screen in enumerate(lesson.steps, 1))
    return f'<nav class="steps" aria-label="Steps">{tabs}</nav>'


def way_on(
    lesson: Lesson, screen: Screen[Any], address: Address, *, presenting: bool = False
) -> str:
    path = course.PATH if screen in course.PATH else list(lesson.steps)
    done = path.index(screen) + 1
    where = f"Step {done} of {len(path)}"
    if path is course.PATH:
        where += f", about {course.minutes_left(screen)} min left"
    onward = ""
    if done < len(path):
        following = path[done]
        name = following.label if following in lesson.steps else course.lesson_of(following).title
        onward = markup.link(address(following), f"Next: {name}", "button primary")
    elif path is course.PATH:
        onward = markup.link("plan", "Next: Plan your test", "button primary")
    is_last = screen is lesson.steps[-1] and lesson.answer and not presenting
    answer = f"<p><strong>{escape(lesson.question)}</strong> {escape(lesson.answer)}</p>"
    progress = f'<label><progress value="{done}" max="{len(path)}"></progress> {where}</label>'
    if presenting:  # For the clicker's key that goes back.
        back = escape(address(path[max(done - 2, 0)]))
        onward += f'<a data-go data-previous hidden href="{back}"></a>'
    return f'<nav class="way-on" aria-label="The way on">{answer if is_last else ""}{progress}{onward}</nav>'


def further_reading(lesson: Lesson) -> str:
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
