"""Answer, learn at once if it was right, and end with a sheet to hand in."""

import re
from dataclasses import dataclass
from html import escape

import streamlit as st

from pages.parts import markup, show, widgets
from pages.parts.scene import Screen
from pages.parts.settings import Control, Menu, setting
from pages.parts.visit import Place

from .exercise_bank import EXERCISES

SUMMARY, OPEN = len(EXERCISES), "-"
TITLES = {f"{number + 1}. {each.title}": number for number, each in enumerate(EXERCISES)}


class Answers(Control):
    """One character an exercise: the number of the option chosen, or a dash."""

    def parse(self, text: str) -> str:
        if not re.fullmatch(f"[012{OPEN}]{{{len(EXERCISES)}}}", text):
            raise ValueError(text)
        return text


@dataclass(frozen=True)
class Settings:
    number: int = setting(0, Menu("Exercise", "exercise", TITLES | {"Summary": SUMMARY}))
    answers: str = setting(OPEN * len(EXERCISES), Answers("Answers", "answers"))

    def chosen(self, number: int) -> str | None:
        answer = self.answers[number]
        return None if answer == OPEN else list(EXERCISES[number].options)[int(answer)]

    def is_right(self, number: int) -> bool:
        return (mine := self.chosen(number)) is not None and mine == EXERCISES[number].solve()[0]

    @property
    def score(self) -> str:
        answered = len(self.answers) - self.answers.count(OPEN)
        return f"{sum(map(self.is_right, range(SUMMARY)))} right, of {answered} answered"


def draw(place: Place[Settings]) -> None:
    side, stage = st.columns([1, 2.9], gap="medium")
    with side:
        widgets.draw(place, ["number"])
        show.say(f"{place.settings.score}.", "aside", "Score:")
    with stage:
        if place.settings.number == SUMMARY:
            st.html(summary(place.settings))
            st.button("Start again", on_click=place.load, args=[vars(Settings())])
        else:
            with st.container(border=True):
                _exercise(place, place.settings.number)


def _exercise(place: Place[Settings], number: int) -> None:
    exercise, mine = EXERCISES[number], place.settings.chosen(number)
    options, key = list(exercise.options), f"{place.screen.key}:choice {number}"

    def check() -> None:
        answers = place.settings.answers
        if answers[number] == OPEN and (choice := st.session_state.get(key)):
            place.change(
                answers=f"{answers[:number]}{options.index(choice)}{answers[number + 1 :]}"
            )

    st.html(f'<div class="prose large">{markup.prose(exercise.question)}</div>')
    if mine is None:
        choice = st.radio("Your answer", options, None, key=key)
        st.button(
            "Check my answer",
            f"once check {number}",
            type="primary",
            disabled=not choice,
            on_click=check,
        )
        return
    right, figure = exercise.solve()
    if mine == right:
        show.say(f"“{mine}”. The app gives {figure}. {exercise.options[mine]}", lead="Right.")
    else:
        show.say(f"You chose “{mine}”. {exercise.options[mine]}", "caution", "Wrong.")
        show.say(
            f"“{right}”. The app gives {figure}. {exercise.options[right]}", lead="The answer:"
        )
    show.prose(f"[See it in the app]({exercise.link}), and then press Back to return.")
    label = "See the summary" if number + 1 == SUMMARY else "Next exercise"
    st.button(
        label,
        f"once next {number}",
        type="primary",
        on_click=place.change,
        kwargs={"number": number + 1},
    )


def summary(settings: Settings) -> str:
    def result(number: int) -> str:
        return (
            "Not answered"
            if settings.chosen(number) is None
            else "Right"
            if settings.is_right(number)
            else "Wrong"
        )

    rows = [
        (title, settings.chosen(number) or "", result(number)) for title, number in TITLES.items()
    ]
    return (
        '<div class="sheet"><label>Name <input type="text" autocomplete="name"></label>'
        f"<h3>Score: {escape(settings.score)}, of {SUMMARY}</h3>"
        f"{markup.table('Your answers', ['Exercise', 'Your answer', 'Result'], rows)}"
        '<p><button data-print class="button">Print this page</button></p></div>'
    )


SCREEN = Screen(
    "practice",
    "Exercises",
    "Can you predict what the app will show?",
    "There are twelve questions, with one try at each. Your answers are kept in this page's link.",
    Settings(),
)
