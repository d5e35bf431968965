"""The page's order: the decision and its look first, and the set-up folded once there is one."""

import streamlit as st

from . import fields

KEY = "analyse has an answer"


class Frame:
    def __init__(self, route: str) -> None:
        self.decision = st.container(key="decision")
        self.look = st.container()
        self.is_answered = self.has_empty_fields = False
        self._route, self._is_folded = route, st.session_state.get(KEY) == route

    def set_up(self) -> fields.Container:
        """Start the set-up. The question of direction stands above it, and never folds away."""
        self.direction = st.container()
        return st.expander("The set-up", expanded=not self._is_folded)

    def settle(self) -> None:
        """The fold is drawn before the answer is known, so a change takes one more run."""
        folds = self.is_answered and not self.has_empty_fields
        if folds != self._is_folded:
            st.session_state[KEY] = self._route if folds else None
            st.rerun()
