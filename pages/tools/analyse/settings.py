"""The arms and the options that every route shares. A plan gives their defaults."""

import math
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

import data
import stats
from pages.parts.plan_names import ALPHAS
from pages.parts.terms import define
from pages.tools.plan.saved import SavedPlan

from . import fields, guards, planned

NO_PLAN = SavedPlan(alpha=0.05)
NO_CONTROL = "Choose the control: the arm that the others are compared with."


def choose_control(arms: Sequence[str], scope: str, usual: str | None = None) -> str | None:
    usual, prompt = usual or data.suggest_control(arms), "Which arm is the control?"
    return fields.select("Control", f"control:{scope}", arms, usual, placeholder=prompt)


def choose_treatments(arms: Sequence[str], control: str, scope: str) -> stats.Options:
    others, key = [arm for arm in arms if arm != control], f"treatments:{scope}"
    treatments = fields.several("Treatments", key, others, placeholder="All the other arms")
    return stats.Options(control, tuple(treatments))


def choose(
    options: stats.Options, arms: Sequence[str], scope: str, *, covariates: bool
) -> stats.Options:
    """Ask for the split and the adjustment. A wrong one changes the verdict, so neither is folded."""
    plan = planned.current() or NO_PLAN
    left, right = st.columns(2)
    with left:
        options = _split(options, arms, plan, scope)
    if covariates:
        with right:
            label, kinds = (
                "Which analysis did you plan to decide by?",
                {"CUPED": True, "Plain": False},
            )
            adjust = fields.choice(label, f"decide{scope}", kinds, horizontal=True)
            options = replace(options, adjust=bool(adjust))
    return replace(options, planned_treatments=plan.treatments)


def _split(
    options: stats.Options, arms: Sequence[str], plan: SavedPlan, scope: str
) -> stats.Options:
    equal = 100 / len(arms)
    is_unequal = len(arms) == 2 and plan.treatments == 1 and plan.share not in (0, 50)
    kinds = {"Equal": "equal", "Unequal": "unequal", "Unknown": None}
    label, help = "Planned split between the arms", define("sample ratio")
    scope += f":{plan.share}" if is_unequal else ""
    kind = fields.choice(label, f"split{scope}", kinds, int(is_unequal), horizontal=True, help=help)
    if kind != "unequal":
        return replace(options, split="equal" if kind else None)
    split = {}
    for number, arm in enumerate(arms):
        usual = (
            (100 - plan.share if arm == options.control else plan.share) if is_unequal else equal
        )
        # Next week's file may list its arms in another order.
        key = f"share{scope}:{arm if scope.startswith(':file') else number}:{usual:g}"
        split[arm] = (
            fields.number(f"Share of {fields.as_code(arm)}, %", key, 0.001, 100.0, float(usual))
            or 0
        )
    return replace(options, split=split)


def error_rates(options: stats.Options, scope: str) -> stats.Options:
    """Alpha and the prior, for a fold."""
    usual = next(
        name for name, alpha in ALPHAS.items() if alpha == (planned.current() or NO_PLAN).alpha
    )
    left, right = st.columns(2)
    with left:
        level = fields.select("α", f"level{scope}", list(ALPHAS), usual, help=define("alpha"))
    with right:
        label = "Prior SD of the lift, % (empty is flat)"
        width = fields.number(label, f"prior_sd{scope}", 0.001, 1e4, help=define("prior"))
    return replace(
        options, alpha=ALPHAS[level or usual], prior_sd=width / 100 if width else math.inf
    )


def for_one_metric(
    options: stats.Options, arms: Sequence[str], scope: str = "", *, covariates: bool = False
) -> stats.Options:
    """Ask for the options of a route that has no users' rows."""
    options = choose(options, arms, scope, covariates=covariates)
    with st.expander("α and a prior"):
        options = error_rates(options, scope)
    return guards.with_guards(options, [], guards.planned_guards()) or options


def keeps_sign(key: str) -> bool | None:
    """Ask about an amount that has no rows. Return False if it has both signs, and else None."""
    label = "Its values can be both above and below 0"
    help = (
        "Switch this on for profit, or for a change in a score. Leave it off for revenue, even with "
        "a few refunds. It matters only when the arms differ in size."
    )
    return False if fields.switch(label, key, help=help) else None
