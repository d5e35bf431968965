"""A plan that arrives in the link from the Plan page."""

from dataclasses import dataclass

import streamlit as st

import stats
from pages.parts import show, visit
from pages.parts.plan_names import ALPHAS, PLAN_NAMES, PLANS
from pages.parts.settings import Choice, Number, from_link, setting, to_link
from stats.sequential.timetable import Timetable

from . import ending, fields

KEY = "analyse plan"


@dataclass(frozen=True)
class Plan:
    """A link with no users has no plan."""

    users: int = setting(0, Number("", "plan_users", 1, 10**12))
    looks: int = setting(0, Number("", "plan_looks", 1, 100))
    days: int = setting(0, Number("", "plan_days", 1, 10_000))
    alpha: float = setting(
        0.0, Choice("", "plan_alpha", {f"{each:g}": each for each in ALPHAS.values()})
    )
    share: float = setting(0.0, Number("", "plan_share", 0.1, 99.9))
    line: stats.Plan = setting(
        "peeking", Choice("", "plan_line", {plan: plan for plan in PLANS.values()})
    )

    @property
    def is_whole(self) -> bool:
        return all((self.users, self.looks, self.alpha, self.share, self.line != "peeking"))


def link(timetable: Timetable) -> dict[str, str]:
    design = timetable.design
    plan = Plan(
        timetable.users,
        design.looks,
        7 * timetable.weeks,
        design.alpha,
        100 * design.share_b,
        design.plan,
    )
    return to_link(plan, Plan())


def share_in_b() -> float:
    return st.session_state.get(KEY, Plan()).share or 50


def level() -> str:
    alpha = st.session_state.get(KEY, Plan()).alpha or 0.05
    return next(name for name, value in ALPHAS.items() if value == alpha)


def adopt() -> dict[str, str]:
    """Fill in the controls once, and say so. Returns the plan's part of the link."""
    arriving = from_link(Plan(), visit.link_query() if visit.just_arrived() else {})
    level = {value: name for name, value in ALPHAS.items()}
    if arriving.is_whole and arriving != st.session_state.get(KEY):
        st.session_state[KEY] = arriving
        for key, value in {
            "planned_users": str(arriving.users),
            "planned_days": str(arriving.days or ""),
            "scheduled": str(arriving.looks),
            "line": PLAN_NAMES[arriving.line],
            "ending": ending.PLANNED,
        }.items():
            fields.put(key, value)
    if (plan := st.session_state.get(KEY)) is None:
        return {}
    show.say(
        f"{plan.users:,} users, {plan.share:g}% of them in B; {plan.looks} equal look(s); "
        f"{PLAN_NAMES[plan.line]}; α = {level[plan.alpha]}.",
        "aside",
        "Your plan:",
    )
    return to_link(plan, Plan())
