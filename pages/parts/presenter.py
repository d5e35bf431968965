"""The presenter switch: large type, prose folded away, and each answer hidden until revealed."""

import streamlit as st


def switch() -> None:
    st.sidebar.toggle(
        "Presenter",
        key="presenter",
        bind="query-params",
        help="Large type, less prose, and each answer hidden until you reveal it.",
    )


def is_on() -> bool:
    return bool(st.session_state.get("presenter"))


def enter(step: str, *, hide_answer: bool = False) -> None:
    """Start drawing a step. Coming from another one hides the answer again."""
    if st.session_state.get("_step") != step:
        st.session_state.update(_step=step, _revealed=False)
    st.session_state["_hiding"] = hide_answer or is_on()


def leave() -> None:
    """Start drawing a page that has no answer to hide."""
    st.session_state.update(_step=None, _hiding=False)


def is_hidden() -> bool:
    return bool(st.session_state.get("_hiding")) and not st.session_state["_revealed"]


def revealed() -> bool:
    """Whether to draw the answer. If not, this draws the button that reveals it."""
    if is_hidden():
        # On the left, a headline would appear under the pointer, and open its definition.
        corner = st.container(horizontal_alignment="right")
        corner.button("Reveal the answer", type="primary", on_click=_reveal)
    return not is_hidden()


def _reveal() -> None:
    st.session_state["_revealed"] = True
