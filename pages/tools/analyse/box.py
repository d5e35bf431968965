"""Where each control for reading a file stands. The places never depend on the file."""

import streamlit as st

MORE_METRICS = "More metrics and guardrails"


class Box:
    """The three questions side by side, each above its details, and the arms' figures beside them."""

    def __init__(self) -> None:
        with st.container(border=True, key="reading"):
            controls, self.by_arm = st.columns([4.4, 1])
            with controls:
                widths = [1.25, 1, 1.15, 0.9]
                with st.container(key="three-questions"):
                    self.who, self.when, self.metric, self.window = st.columns(widths, gap="xsmall")
                ids, self.event_time, what = st.columns(
                    [*widths[:2], sum(widths[2:])], gap="xsmall"
                )
                self.arm, self.unit = ids.columns(2, gap="xxsmall")
                with what:
                    details = st.container(horizontal=True, gap="xsmall")
                    self.direction = st.container()
                self.label = self.rule = details
            self.control, self.covariates, buttons = st.columns(
                [1, 2, 2.2], gap="xsmall", vertical_alignment="bottom"
            )
            self.buttons = buttons.container(horizontal=True, gap="xsmall")
            self.account = st.container()
        # The page never opens or closes this, so it cannot fold away while it is being filled in.
        with st.expander(MORE_METRICS):
            self.other_metrics, self.roles, self.ratios = (st.container() for _ in range(3))
        self.prompts = st.container()
