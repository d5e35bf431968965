"""The frame of a lesson: one named step at a time, then its traps, questions and papers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

import streamlit as st

from . import controls, presenter
from .guard import guarded
from .terms import define

# For results that depend on a lesson's settings alone. Never for a visitor's data.
shared = st.cache_resource(max_entries=128, show_spinner=False)
TO_THE_TOP = """
    Object.assign(document.querySelector('.stMain h2'), {tabIndex: -1}).focus();
    document.querySelector('.stMain').scrollTo(0, 0);
"""


@dataclass(frozen=True)
class Step:
    name: str
    question: str
    intro: str
    draw: Callable[[], None]
    terms: Sequence[str] = ()


@dataclass(frozen=True)
class Ending:
    traps: Sequence[str]
    questions: Sequence[tuple[str, str]]
    papers: Sequence[str]


def run(title: str, steps: Sequence[Step], ending: Ending | None = None) -> None:
    st.title(title, anchor=False)
    step = controls.tabs("Step", "step", {step.name: step for step in steps})
    presenter.enter(step.name)
    st.header(step.question, anchor=False)
    if not presenter.is_on():
        st.markdown(step.intro, help=define(*step.terms) or None)
    _draw(step)
    if step is not steps[-1]:
        go_on_to(steps[steps.index(step) + 1].name)
    elif ending:
        _end(ending)
    arrive(step.name)


def go_on_to(step: str) -> None:
    st.button(f"Next: {step}", on_click=controls.load, args=[{"step": step, "_went_on": True}])


def arrive(step: str) -> None:
    """After Next, bring the view and the keyboard's focus back to the top of the new step."""
    if st.session_state.pop("_went_on", False):
        # The step's name makes the script a new one, which the browser then runs.
        st.html(f"<script>/* {step} */{TO_THE_TOP}</script>", unsafe_allow_javascript=True)


@st.fragment
def _draw(step: Step) -> None:
    """A step's own controls redraw it alone, and not the page around it."""
    with guarded():
        step.draw()


def columns() -> Sequence[Any]:
    """The controls' column, and the chart's."""
    return st.columns([1, 2.9], gap="medium")


def prose(title: str) -> Any:
    """Further reading within a step: open for a reader, folded for a presenter."""
    return st.expander(title, expanded=not presenter.is_on() and not presenter.is_hidden())


def under_the_hood(text: str, code: str, more: Callable[[], None] | None = None) -> None:
    """The formula with the current numbers in it, and Python that reproduces them."""
    hood = st.expander("Under the hood", key="hood", on_change="rerun", bind=controls.LINK)
    if hood.open:
        with hood:
            st.markdown(dedent(text))
            if more:
                more()
            st.code(
                "from abplayground import data, stats\n\n" + dedent(code).strip(), wrap_lines=True
            )


def _end(ending: Ending) -> None:
    with prose("Traps, questions and papers"):
        st.subheader("Traps", anchor=False)
        st.markdown("\n".join(f"- {trap}" for trap in ending.traps))
        st.subheader("Use the controls to answer", anchor=False)
        for question, answer in ending.questions:
            st.markdown(question)
            st.expander("Answer", type="compact").markdown(answer)
        st.subheader("Papers", anchor=False)
        st.markdown("\n".join(f"- {paper}" for paper in ending.papers))
