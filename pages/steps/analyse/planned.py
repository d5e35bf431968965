"""A plan that arrives in the link from the Plan page."""

import math

import streamlit as st

from pages.parts import rules, show

from . import ending

FIELDS = ("plan_users", "plan_looks", "plan_alpha", "plan_share")


def link(users: int, looks: int, plan: str, alpha: float, share_in_b: float) -> dict[str, str]:
    numbers = (str(users), str(looks), f"{alpha:g}", f"{100 * share_in_b:g}")
    return dict(zip(FIELDS, numbers, strict=True)) | {"plan_line": plan}


def adopt() -> None:
    """Fill in the controls once, and say so. A link with a bad value is ignored."""
    try:
        users, looks, alpha, share = numbers = [float(st.query_params[name]) for name in FIELDS]
        line = rules.PLAN_NAMES[st.query_params["plan_line"]]
        level = next(name for name, value in rules.ALPHAS.items() if value == alpha)
    except (KeyError, ValueError, StopIteration):
        return
    if not (
        all(map(math.isfinite, numbers))
        and 1 <= users <= 10**12
        and 1 <= looks <= 100
        and 0 < share < 100
        and line in rules.PLANS
    ):
        return
    if st.session_state.get("_plan") != (numbers, line):
        st.session_state.update(
            _plan=(numbers, line),
            _share_in_b=share,
            planned_users=int(users),
            scheduled=int(looks),
            line=line,
            level=level,
            ending=ending.PLANNED,
        )
    show.say(
        f"{users:,.0f} users, {share:g}% of them in B; {looks:g} equal look(s); {line}; α = "
        f"{level}.",
        "aside",
        "Your plan:",
    )
