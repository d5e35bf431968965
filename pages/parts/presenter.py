"""The presenter switch: large type, less prose, and each answer hidden until it is revealed."""

import streamlit as st

KEY = "presenter"


def switch() -> None:
    if KEY not in st.session_state:
        st.session_state[KEY] = st.query_params.get(KEY) == "true"
    st.sidebar.toggle(
        "Presenter",
        key=KEY,
        help="Large type, less text, and each answer hidden until you reveal it.",
    )


def is_on() -> bool:
    return bool(st.session_state.get(KEY))
