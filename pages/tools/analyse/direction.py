"""Ask which way is better for the primary metric. A wrong guess would ship a slower page."""

from dataclasses import replace

import streamlit as st

import stats
from data.tables import names
from pages.parts import show
from pages.tools.plan.saved import DIRECTIONS, SavedPlan

from . import fields, planned
from .frame import Frame

HIGHER, LOWER = DIRECTIONS


def ask(
    frame: Frame, metric: str, scope: str, *, source: object = None, known: str | None = None
) -> bool | None:
    """Return whether lower is better, or None until the visitor has said.

    The answer holds until the metric changes, or its `source`, which is whatever else picks it out.
    `known` answers for the metric that the page opens with, and a plan for its own metric.
    """
    plan, key = planned.current(), f"direction{scope}"
    in_the_plan = plan and (LOWER if plan.lower else HIGHER)
    last_asked = fields.kept(f"{key} was asked for")["key"]
    if last_asked not in st.session_state:
        fields.put(key, in_the_plan if plan and _may_be_planned(metric, plan) else known)
    elif st.session_state[last_asked] != (metric, source):
        is_same_source = st.session_state[last_asked][1] == source
        is_planned = plan and is_same_source and planned.column_called(plan.metric, [metric])
        fields.put(key, in_the_plan if is_planned else None)
    st.session_state[last_asked] = metric, source
    # A released link may leave the direction out, or list the metric under `lower`.
    if_unlinked = LOWER if "lower" in fields.link().arrived else in_the_plan or HIGHER
    with frame.direction or st.container():
        label = f"Which way is better for {fields.as_code(metric)}?"
        return fields.question(label, key, DIRECTIONS, about=metric, if_unlinked=if_unlinked)


def _may_be_planned(metric: str, plan: SavedPlan) -> bool:
    """Return whether the metric has the plan's name, or both are gains, like Conversion and `orders`."""
    is_a_gain = not plan.lower and names.mentions(metric, names.METRIC)
    return is_a_gain or not plan.metric or bool(planned.column_called(plan.metric, [metric]))


def suggest_higher(scope: str) -> None:
    """Answer for a made-up example, unless the visitor already has."""
    key = f"direction{scope}"
    fields.put(key, st.session_state.get(fields.kept(key)["key"]) or HIGHER)


def added_to(options: stats.Options, metric: str, lower: bool | None) -> stats.Options | None:
    """Return the options with a metric's direction, or else say that it is missing."""
    if lower is None:
        show.say(f"Say above whether higher or lower is better for {metric}.", "caution")
        return None
    if lower:
        return replace(options, lower_is_better=(*options.lower_is_better, metric))
    return replace(options, higher_is_better=(*options.higher_is_better, metric))
