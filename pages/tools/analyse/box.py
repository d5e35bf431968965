"""Where each control for reading a file stands. The places never depend on the file."""

import streamlit as st

MORE_METRICS = "More metrics and guardrails"


class Box:
    """The three questions side by side, each above its details, and the arms' figures beside them."""

    def __init__(self) -> None:
        with st.container(border=True, key="reading"):
            people, counting, self.by_arm = st.columns([2.35, 2, 1.15], gap="xsmall")
            with people:
                with st.container(key="question-who-and-when"):
                    self.who, self.when = st.columns([1.15, 1], gap="xsmall")
                ids, self.event_time = st.columns([1.7, 1], gap="xsmall")
                self.arm, self.unit = ids.columns(2, gap="xsmall")
                self.covariates, self.control = st.columns([1.7, 1], gap="xsmall")
            with counting:
                with st.container(key="question-what-counts"):
                    self.metric, self.window = st.columns([1.15, 1], gap="xsmall")
                self.label = self.rule = st.container(horizontal=True, gap="xsmall")
                self.direction = st.container()
                self.buttons = st.container(horizontal=True, gap="xsmall")
            self.account = st.container()
        # The page never opens or closes this, so it cannot fold away while it is being filled in.
        with st.expander(MORE_METRICS):
            self.other_metrics, self.roles, self.ratios = (st.container() for _ in range(3))
        self.prompts = st.container()
