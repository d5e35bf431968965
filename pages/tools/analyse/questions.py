"""Show what `data` asks about a table, and remember the answers."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import TypeVar

import streamlit as st

import data
from pages.parts import show

from . import fields, visitor

Result = TypeVar("Result")


def interview(
    scope: str,
    attempt: Callable[[data.Interview], Result],
    settings: object,
    given: Mapping[str, str] | None = None,
    answered: fields.Container | None = None,
) -> tuple[Result | None, dict[str, str]]:
    """Run something that may ask questions, and return every answer that it used.

    Other controls have `given` some answers. A question moves into `answered` once it has one.
    """
    own = fields.answers_kept(scope)
    answers = {**own, **(given or {})}

    def run() -> tuple[data.Interview, Result | None, str]:
        asked = data.Interview(answers)
        try:
            return asked, attempt(asked), ""
        except data.Unanswered:
            return asked, None, ""
        except data.DataError as error:
            return asked, None, str(error)

    job = scope.partition(":")[0]
    asked, result, problem = visitor.current().remember(job, (settings, answers), run)
    used = {key: answers.get(key, question.default) for key, question in asked.asked.items()}
    for key, question in asked.asked.items():
        if key not in (given or {}):
            with answered if answered and used[key] in question.options else nullcontext():
                ask(question, own, f"_ask:{scope}:{key}")
    if problem:
        show.say(problem, "failed")
    return result, {key: answer for key, answer in used.items() if answer is not None}


def ask(question: data.Question, answers: dict[str, str], key: str) -> None:
    def record() -> None:
        if st.session_state[key] is not None:
            answers[question.key] = st.session_state[key]

    options, answer = list(question.options), answers.get(question.key, question.default)
    # The question may quote the file, so it cannot be the label, which is Markdown.
    show.say(question.text, "aside" if answer in options else "caution")
    st.selectbox(
        f"Your answer about the {question.key.partition(':')[0]}",
        options,
        options.index(answer) if answer in options else None,
        format_func=question.options.__getitem__,
        key=key,
        on_change=record,
        label_visibility="collapsed",
        placeholder="Choose an answer",
    )
