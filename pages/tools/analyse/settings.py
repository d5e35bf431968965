"""The arms and the options that every route shares."""

import math
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

import data
import stats
from pages.parts import show
from pages.parts.plan_names import ALPHAS
from pages.parts.terms import define

from . import fields, planned


def choose_arms(
    arms: Sequence[str], scope: str, control: str | None = None
) -> stats.Options | None:
    left, right = st.columns(2)
    with left:
        control = fields.select(
            "Control",
            f"control:{scope}:{hash(tuple(arms))}",
            arms,
            control or data.suggest_control(arms),
            placeholder="Which arm is the control?",
        )
    if control is None:
        show.say("Choose the control: the arm that the others are compared with.", "caution")
        return None
    others = [arm for arm in arms if arm != control]
    with right:
        treatments = fields.several(
            "Treatments", f"treatments:{scope}:{hash((control, *arms))}", others, others[:1]
        )
    return stats.Options(control, tuple(treatments)) if treatments else None


def planned_split(options: stats.Options, arms: Sequence[str], scope: str = "") -> stats.Options:
    """Always in view, because a wrong plan here raises a false alarm or hides a true one."""
    share = planned.share_in_b() if len(arms) == 2 else 50
    scope += "" if share == 50 else f":{share}"
    kinds = {"Equal": "equal", "Unequal": "unequal", "Unknown": None}
    kind = fields.choice(
        "Planned split between the arms",
        f"split{scope}",
        kinds,
        int(share != 50),
        horizontal=True,
        help=define("sample ratio"),
    )
    if kind != "unequal":
        return replace(options, split="equal" if kind else None)
    split = {}
    with st.container(horizontal=True):
        for number, arm in enumerate(arms):
            usual = (
                100 / len(arms) if share == 50 else 100 - share if arm == options.control else share
            )
            key = f"share{scope}:{number}:{usual:g}"
            label = f"Share of {as_code(arm)}, %"
            split[arm] = fields.number(label, key, 0.001, 100.0, float(usual), width=200)
    return replace(options, split={arm: share or 0 for arm, share in split.items()})


def error_rates(options: stats.Options, metrics: Sequence[str], scope: str = "") -> stats.Options:
    """The direction, alpha and the prior, for a fold."""
    lower = fields.several("Metrics where lower is better", f"lower{scope}", metrics)
    left, right = st.columns(2)
    with left:
        level = fields.select(
            "α", f"level{scope}", list(ALPHAS), planned.level(), help=define("alpha")
        )
    with right:
        label = "Prior SD of the lift, % (empty is flat)"
        width = fields.number(label, f"prior_sd{scope}", 0.001, 1e4, help=define("prior"))
    return replace(
        options,
        lower_is_better=tuple(lower),
        alpha=ALPHAS[level or "5%"],
        prior_sd=width / 100 if width else math.inf,
    )


def choose_adjustment(options: stats.Options, scope: str = "") -> stats.Options:
    adjust = fields.choice(
        "Which analysis did you plan to decide by?",
        f"decide{scope}",
        {"CUPED": True, "Plain": False},
        horizontal=True,
    )
    return replace(options, adjust=bool(adjust))


def for_summaries(
    options: stats.Options,
    arms: Sequence[str],
    metric: str,
    scope: str = "",
    *,
    covariates: bool = False,
) -> stats.Options:
    """Every option of a route that has one metric, and no users' rows."""
    options = planned_split(options, arms, scope)
    if covariates:
        options = choose_adjustment(options, scope)
    with st.expander("Direction, α and a prior"):
        return error_rates(options, [metric], scope)


def as_code(name: str) -> str:
    """A label is Markdown, and only a code span keeps a name as it was typed."""
    plain = " ".join(name.replace("`", "'").split())
    return f"`{plain[:30]}`"
