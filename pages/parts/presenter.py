"""Presenting: a step fills the screen, a clicker moves through it, and each answer waits."""

import streamlit as st

KEY = "presenter"


def switch() -> None:
    if KEY not in st.session_state:
        st.session_state[KEY] = st.query_params.get(KEY) == "true"
    help = "A step fills the screen. The arrow keys, or a clicker, reveal its answer and move on."
    st.sidebar.toggle("Presenter", key=KEY, help=help)


def is_on() -> bool:
    return bool(st.session_state.get(KEY))


def way_out() -> None:
    """The sidebar, with its switch, is hidden."""
    st.button("Stop presenting", key="stop-presenting", type="tertiary", on_click=_stop)


def _stop() -> None:
    st.session_state[KEY] = False
