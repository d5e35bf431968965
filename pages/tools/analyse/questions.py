"""Show what `data` asks about a table, and remember the answers."""

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import streamlit as st

import data
from pages.parts import show

from . import fields, visitor


@dataclass(frozen=True)
class Outcome[Result]:
    """What came of some work that may ask questions. There is no `result` while one is open.

    `own` has the visitor's answers, and the menus write to it.
    """

    scope: str
    interview: data.Interview
    own: dict[str, str]
    result: Result | None = None
    problem: str = ""

    @property
    def asked(self) -> Mapping[str, data.Question]:
        return self.interview.asked

    @property
    def used(self) -> dict[str, str]:
        """Return the answers that the work took, with any defaults."""
        answers = {
            key: self.interview.answers.get(key, question.default)
            for key, question in self.asked.items()
        }
        return {key: str(each) for key, each in answers.items() if each in self.asked[key].options}

    def is_open(self, key: str) -> bool:
        return key in self.asked and key not in self.used

    def draw(self, answered: fields.Container | None = None, skip: Collection[str] = ()) -> None:
        """Draw each question, and any problem. A question moves into `answered` once it is."""
        for key, question in self.asked.items():
            if key not in skip:
                with answered if answered and key in self.used else nullcontext():
                    # The question may quote the file, so it cannot be the label, which is Markdown.
                    show.say(question.text, "aside" if key in self.used else "caution")
                    label = f"Your answer about the {key.partition(':')[0]}"
                    self.menu(key, label, question.options, label_visibility="collapsed")
        if self.problem:
            show.say(self.problem, "failed")

    def menu(self, key: str, label: str, options: Mapping[str, str], **more: Any) -> None:
        """Draw the menu that answers a question. It may be drawn before the question is reached."""
        widget = f"_ask:{self.scope}:{key}"
        answer = None if self.is_open(key) else self.used.get(key, self.own.get(key))
        shown = answer if answer in options else None
        if widget not in st.session_state or st.session_state[widget] != shown:
            st.session_state[widget] = shown

        st.selectbox(
            label,
            list(options),
            None,
            format_func=lambda each: options.get(each, each),
            key=widget,
            on_change=_record,
            args=[self.own, key, widget],
            placeholder="Choose an answer" if self.is_open(key) else " ",
            **more,
        )


def _record(answers: dict[str, str], key: str, widget: str) -> None:
    """Keep a menu's answer. Streamlit holds a callback after its visitor has left, so it has no rows."""
    if st.session_state[widget] is None:
        answers.pop(key, None)
    else:
        answers[key] = st.session_state[widget]


def attempt[Result](
    scope: str,
    work: Callable[[data.Interview], Result],
    settings: object,
    given: Mapping[str, str] | None = None,
) -> Outcome[Result]:
    """Do the work with the visitor's answers, and with any that other controls have `given`."""
    own = fields.answers_kept(scope)
    answers = {**own, **(given or {})}

    def run() -> tuple[data.Interview, Result | None, str]:
        asked = data.Interview(answers)
        try:
            return asked, work(asked), ""
        except data.Unanswered:
            return asked, None, ""
        except data.DataError as error:
            return asked, None, str(error)

    job = scope.partition(":")[0]
    asked, result, problem = visitor.current().remember(job, (settings, answers), run)
    return Outcome(scope, asked, own, result, problem)
