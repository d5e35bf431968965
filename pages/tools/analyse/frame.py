"""The page's order: the decision first, and the set-up folded once there is one."""

import streamlit as st

from . import fields

KEY = "analyse has an answer"


class Frame:
    def __init__(self, route: str) -> None:
        self.decision = st.container(key="decision")
        self.is_answered = False
        self._route, self._was_answered = route, st.session_state.get(KEY) == route

    def set_up(self) -> fields.Container:
        return st.expander("The set-up", expanded=not self._was_answered)

    def settle(self) -> None:
        """The fold is drawn before the answer is known, so a change takes one more run."""
        if self.is_answered != self._was_answered:
            st.session_state[KEY] = self._route if self.is_answered else None
            st.rerun()
