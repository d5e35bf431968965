"""The page's order: a file's questions, the decision and its look, and then the set-up."""

import streamlit as st

from . import fields

KEY = "analyse has an answer"


class Frame:
    def __init__(self, route: str) -> None:
        self.questions = st.container()
        self.decision = st.container(key="answer-decision")
        self.look = st.container()
        self.direction: fields.Container | None = None
        self.is_answered = self.has_empty_fields = False
        self._has_a_fold = False
        self._route, self._is_folded = route, st.session_state.get(KEY) == route

    def set_up(self) -> fields.Container:
        """Start a set-up that folds once there is an answer. The question of direction stays above."""
        self.direction, self._has_a_fold = st.container(), True
        return st.expander("The set-up", expanded=not self._is_folded)

    def settle(self) -> None:
        """The fold is drawn before the answer is known, so a change takes one more run."""
        folds = self._has_a_fold and self.is_answered and not self.has_empty_fields
        if folds != self._is_folded:
            st.session_state[KEY] = self._route if folds else None
            st.rerun()
