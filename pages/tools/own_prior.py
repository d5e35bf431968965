"""Fit a prior to the reader's own past tests. They stay in this visit, and out of the link."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

import data
import stats
from data.tables.past_tests import PastColumns, PastTests, read_past_tests, suggest_columns
from pages.parts import formats, show, streamlit_internals
from pages.parts.axis import LIFT, Axis
from pages.parts.scene import Headline, Scene
from pages.parts.settings import Number
from pages.steps.reading.past_tests import prior_chart

from .analyse.questions import Outcome

FILE, MOST_MEGABYTES = "own past tests", 1
MOST_NAMED = 30
_learn = st.cache_data(scope="session", max_entries=1, show_spinner=False)(stats.learn_prior)


def draw() -> None:
    st.subheader("Your own past tests", anchor=False)
    key = f"{FILE} {st.session_state.get(f'{FILE} count', 0)}"
    st.file_uploader(
        "A row for each test, losers included, and at least 20. It needs the lift, and its "
        "standard error, margin of error or interval.",
        max_upload_size=MOST_MEGABYTES,
        key=key,
        on_change=_receive,
        args=[key],
    )
    if problem := st.session_state.pop(f"{FILE} problem", ""):
        show.say(problem, "failed")
    if FILE not in st.session_state:
        return
    name, table = st.session_state[FILE]
    show.say(name, "aside", "In use:")
    try:
        if past := _read(table):
            if past.left_out:
                _name_those_left_out(past.left_out)
            show.still(_scene(past.lifts, past.se))
    except (data.DataError, stats.StatsError) as error:
        show.say(str(error), "failed")


def _receive(key: str) -> None:
    if not (files := streamlit_internals.take_uploads(key)):
        return
    [(name, content)] = files
    try:
        table = data.read_text({name: content})
        if table.size > 10**6:
            raise data.DataError(f"{name} is too large for a table of past tests.")
        st.session_state[FILE] = name, table
    except data.DataError as error:
        st.session_state[f"{FILE} problem"] = str(error)
    st.session_state[f"{FILE} count"] = st.session_state.get(f"{FILE} count", 0) + 1


def _key(name: str) -> str:
    return f"{FILE} {st.session_state[f'{FILE} count']} {name}"


def _column(label: str, columns: Sequence[str], likely: str | None) -> str | None:
    """Draw a picker that can be emptied again."""
    st.session_state.setdefault(_key(label), likely)
    return st.selectbox(label, columns, None, key=_key(label), persist_state="session")


def _read(table: pd.DataFrame) -> PastTests | None:
    """Return the past tests, once every choice is made."""
    columns = list(table.columns)
    likely = suggest_columns(columns)
    with st.container(horizontal=True):
        chosen = PastColumns(
            _column("Lift", columns, likely.lift),
            _column("Standard error, or margin of error", columns, likely.noise),
        )
        if chosen.noise is None:
            chosen = chosen._replace(
                low=_column("Or the interval's low end", columns, likely.low),
                high=_column("and its high end", columns, likely.high),
            )
    answers = st.session_state.setdefault(_key("answers"), {})
    interview = data.Interview(answers)
    try:
        return read_past_tests(table, chosen, interview)
    except data.Unanswered:
        return None
    finally:
        Outcome[None](_key("questions"), interview, answers).draw()


def _name_those_left_out(rows: Sequence[str]) -> None:
    more = f", and {len(rows) - MOST_NAMED:,} more" if len(rows) > MOST_NAMED else ""
    show.say(
        f"{', '.join(rows[:MOST_NAMED])}{more}. If these are mostly losers, the prior is too "
        "hopeful. Fill in their figures.",
        "caution",
        f"Left out for a missing figure: {formats.plural(len(rows), 'row')}.",
    )


def _percent(label: str, default: float, low: float) -> float:
    typed = st.text_input(label, f"{default:.2g}", key=_key(label), persist_state="session")
    return Number(label, "", low, 1e4).read(typed or "") / 100


def _scene(lifts: NDArray[np.float64], se: NDArray[np.float64]) -> Scene:
    prior = _learn(lifts, se)
    with st.container(horizontal=True):
        mde = _percent("Your MDE, %", 1, 0.0)
        lift = _percent("A new test's lift, %", 2, -1e4)
        error = _percent("Its standard error, %", 100 * float(np.median(se)), 1e-6)
    belief, reach = prior.update(lift, error), 1.5 * float(np.quantile(np.abs(lifts), 0.95)) or 0.01
    return Scene(
        [prior_chart(lifts, prior, Axis("Lift", -reach, reach, LIFT))],
        f"From {len(lifts):,} tests, the prior has a centre of {formats.lift(prior.centre)}, and "
        f"puts 95% of true lifts from {formats.interval(prior.quantile(0.025), prior.quantile(0.975))}. "
        f"It averages many Student t curves: a typical one has a scale of "
        f"{formats.share(prior.scale, 2)}, and {prior.df:.1f} degrees of freedom. It "
        "holds only if no test was left out for its result.",
        [
            Headline("True lifts above your MDE", formats.chance(prior.share_above(mde))),
            Headline(
                "The new lift, shrunk",
                formats.lift(belief.median),
                formats.interval(belief.low, belief.high),
                "posterior",
            ),
        ],
    )
