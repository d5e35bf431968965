"""Each arm's summary, typed in."""

from dataclasses import replace
from typing import Any

import streamlit as st

import stats
from pages.parts import show

from . import answer, ending, fields, settings

ARMS = {"A": "A, the control", "B": "B, the treatment"}
# Each field's label and its opening values in A and in B, which are made up.
FIELDS: dict[str, tuple[str, float | None, float | None]] = {
    "users": ("users", 1000, 1000),
    "conversions": ("conversions", 100, 130),
    "mean": ("mean", 20.0, 21.0),
    "sd": ("SD", 10.0, 10.0),
    "x_mean": ("covariate mean", None, None),
    "x_sd": ("covariate SD", None, None),
    "rho": ("rho", None, None),
}
LARGEST = 10**15


def draw() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        fields.share_switch()
        rate = fields.choice(
            "The metric is", "kind", {"A rate": True, "An amount": False}, horizontal=True
        )
        cuped = fields.switch("Add a covariate, for CUPED", "covariate")
    names = [
        "users",
        *(["conversions"] if rate else ["mean", "sd"]),
        *(["x_mean", "x_sd", "rho"] if cuped else []),
    ]
    typed = {arm: _fields(arm, names) for arm in ARMS}
    if any(values[name] is None for values in typed.values() for name in names[: 2 if rate else 3]):
        show.say("Fill in both arms' numbers.", "caution")
        return
    adjusted = cuped and _has_covariate(typed)
    try:
        arms = {arm: _moments(arm, values, adjusted) for arm, values in typed.items()}
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return
    name = "conversion" if rate else "the mean"
    options = settings.for_summaries(stats.Options("A"), list(ARMS), name, covariates=adjusted)
    if end := ending.ask():
        answer.from_summaries(
            {name: stats.Measured(arms, bool(rate))},
            replace(options, looks=end.looks),
            ["The typed numbers are taken as summaries of users, each counted once."],
            covariates=["the covariate"] * adjusted,
        )


def _fields(arm: str, names: list[str]) -> dict[str, Any]:
    values = {}
    for name, column in zip(names, st.columns(max(len(names), 4)), strict=False):
        label, *openings = FIELDS[name]
        default = openings[arm == "B"]
        limit = LARGEST if isinstance(default, int) else float(LARGEST)
        shown = ARMS[arm] if name == "users" else arm
        with column:
            key = f"{name}_{arm.lower()}"
            values[name] = fields.number(f"{shown}: {label}", key, -limit, limit, default)
    return values


def _has_covariate(typed: dict[str, dict[str, float]]) -> bool:
    if any(value is None for values in typed.values() for value in values.values()):
        reason = "CUPED needs each arm's own covariate mean and SD, and its rho."
    elif typed["A"]["x_mean"] == typed["B"]["x_mean"]:
        reason = (
            "Both arms have the same covariate mean. CUPED needs each arm's own, to enough "
            "digits to differ."
        )
    else:
        return True
    show.say(
        f"{reason} Without the gap between the arms' means, it would narrow the interval and not "
        "correct the estimate.",
        "caution",
        "The answer is the plain one.",
    )
    return False


def _moments(arm: str, values: dict[str, float], adjusted: bool) -> stats.Moments:
    users = int(values["users"])
    if users < 0:
        raise stats.StatsError(f"{arm} has {users} users, but a count cannot be negative.")
    if "conversions" in values:
        rate = stats.Moments.of_rate(values["conversions"], users, arm=arm)
        mean, sd = float(rate.means[0]), float(rate.variances[0]) ** 0.5
    else:
        mean, sd = values["mean"], values["sd"]
    covariate = (values["x_mean"], values["x_sd"], values["rho"]) if adjusted else None
    return stats.Moments.of_summary(users, mean, sd, covariate, arm=arm)
