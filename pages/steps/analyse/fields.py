"""Analyse's controls. They last for the visit, and enter the link only if the visitor asks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

import data
from pages.parts import controls, show

Result = TypeVar("Result")
SHARE, SOURCE, TYPED = "share", "source", "Typed numbers"
NONE = "(none)"


def kept(key: str) -> dict[str, Any]:
    """A widget's key, and how long its value lasts."""
    typed = st.session_state.get(SOURCE) == TYPED
    sharing = typed and st.session_state.get(SHARE)
    if sharing and st.session_state.get("_began_sharing") and key in st.session_state:
        st.session_state[key] = st.session_state[key]  # Only a value that is set enters the link.
    return {"key": key, "persist_state": "session", "bind": controls.LINK if sharing else None}


def share_switch() -> None:
    was_on = st.session_state.get("_sharing", True)
    st.session_state["_sharing"] = on = controls.switch("Put these numbers in the link", SHARE)
    st.session_state["_began_sharing"] = on and not was_on


def select(
    label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any
) -> str | None:
    index = options.index(default) if default in options else None
    return st.selectbox(label, options, index, **kept(key), **more)


def optional(
    label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any
) -> str | None:
    chosen = select(label, key, [NONE, *options], default or NONE, **more)
    return None if chosen == NONE else chosen


def several(
    label: str, key: str, options: Sequence[str], default: Sequence[str] = (), **more: Any
) -> list[str]:
    return st.multiselect(label, options, list(default), select_all=False, **kept(key), **more)


def choice(
    label: str, key: str, options: Mapping[str, Result], default: int | None = 0, **more: Any
) -> Result | None:
    chosen = st.radio(label, list(options), default, **kept(key), **more)
    return None if chosen is None else options[chosen]


def interview(
    scope: str,
    attempt: Callable[[data.Interview], Result],
    remember: Callable[..., Any],
    settings: object,
) -> tuple[Result | None, dict[str, str]]:
    """Run something that may ask questions, and show each with the answer so far."""
    answers: dict[str, str] = st.session_state.setdefault(f"_answers:{scope}", {})

    def run() -> tuple[data.Interview, Result | None, str]:
        asked = data.Interview(dict(answers))
        try:
            return asked, attempt(asked), ""
        except data.Unanswered:
            return asked, None, ""
        except data.DataError as error:
            return asked, None, str(error)

    asked, result, problem = remember(scope.partition(":")[0], (settings, answers), run)
    for question in asked.asked.values():
        _ask(question, answers, f"_ask:{scope}:{question.key}")
    if problem:
        show.say(problem, "failed")
    given = {key: answers.get(key, question.default) for key, question in asked.asked.items()}
    return result, {key: answer for key, answer in given.items() if answer is not None}


def _ask(question: data.Question, answers: dict[str, str], key: str) -> None:
    def record() -> None:
        if st.session_state[key] is not None:
            answers[question.key] = st.session_state[key]

    options, answer = list(question.options), answers.get(question.key, question.default)
    with st.container(border=True):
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
