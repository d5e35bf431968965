"""Each arm's summary, typed in."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

import stats
from pages.parts import show
from pages.tools.plan.saved import MOST_GUARDRAILS, Guard

from . import answer, direction, ending, fields, guards, history, planned, settings, which_look
from .frame import Frame

ARMS = {"A": "A, the control", "B": "B, the treatment"}
LABELS = {"sd": "SD", "x_mean": "covariate mean", "x_sd": "covariate SD"}
COUNTS = ("users", "conversions", "events")
# Made up. A released link leaves out any number that equals these.
EXAMPLE = {"users": (1000, 1000), "conversions": (100, 130), "mean": (20, 21), "sd": (10, 10)}
KINDS = {"A rate": True, "An amount": False}
LARGEST = 10**15
type Typed = dict[str, dict[str, Any]]


class TypedGuard(NamedTuple):
    """A guardrail with each arm's figures, and what was said about their sign."""

    guard: Guard
    figures: Typed
    keeps_sign: bool | None


def draw(frame: Frame) -> None:
    with frame.set_up():
        chosen = _set_up(frame)
    if chosen:
        metrics, options, end, adjusted = chosen
        account = ["The typed numbers are taken as summaries of users, each counted once."]
        answer.from_summaries(
            frame, metrics, options, end, account, covariates=["the covariate"] * adjusted
        )


def _set_up(
    frame: Frame,
) -> tuple[dict[str, stats.Measured], stats.Options, ending.Ending, bool] | None:
    plan = planned.current() or settings.NO_PLAN
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        fields.share_switch()
        rate = fields.choice("The metric is", "kind", KINDS, int(plan.is_amount), horizontal=True)
        usual = plan.metric or ("conversion" if rate else "the mean")
        name = fields.text("Its name", "name", placeholder=usual, width=180).strip() or usual
        cuped = fields.switch("Add a covariate, for CUPED", "covariate")
        keeps_sign = None if rate else settings.keeps_sign("both signs")
    lower = direction.ask(frame, name, "")
    own = ["users", *(["conversions"] if rate else ["mean", "sd"])]
    names = [*own, *(["x_mean", "x_sd", "rho"] if cuped else [])]
    arms = ARMS | {arm: arm for arm in "CDEFGHIJ"[: plan.treatments - 1]}
    typed = {arm: _fields(arm, names) for arm in arms}
    options = settings.for_one_metric(stats.Options("A"), list(arms), covariates=cuped)
    guardrails = _guardrails(list(arms))
    if any(values[each] is None for values in typed.values() for each in own):
        show.say("Fill in every arm's numbers.", "caution")
        st.button("Fill in a made-up example", on_click=_use_example, args=[name == usual])
        return None
    if guardrails is None:
        return None
    measured, unmeasured = guardrails
    adjusted = cuped and _has_covariate(typed)
    frame.has_empty_fields = bool(unmeasured) or cuped != adjusted
    try:
        metrics = {name: _measured(typed, adjusted, keeps_sign)}
        for guard, figures, sign in measured:
            if guard.name in metrics:
                raise stats.StatsError(f"Two metrics are called “{guard.name}”. Rename one.")
            with_users = {arm: {"users": typed[arm]["users"]} | figures[arm] for arm in arms}
            metrics[guard.name] = _measured(with_users, False, sign)
    except stats.StatsError as error:
        show.say(str(error), "failed")
        return None
    guarded = guards.with_guards(options, [each.guard for each in measured], unmeasured)
    end = guarded and which_look.of_one_look(
        frame, history.subject_of(name, "A"), sum(values["users"] for values in typed.values())
    )
    chosen = guarded and direction.added_to(guarded, name, lower)
    if not (chosen and end):
        return None
    return metrics, replace(chosen, looks=end.looks_for(chosen)), end, adjusted


def _use_example(is_unnamed: bool) -> None:
    if is_unnamed:  # A metric that the visitor has named is their own, and so is its direction.
        direction.suggest_higher("")
    for name, values in EXAMPLE.items():
        for arm, value in zip("ab", values, strict=True):
            fields.put(f"{name}_{arm}", str(value))


def _fields(arm: str, names: list[str]) -> dict[str, Any]:
    values, is_released = {}, fields.link().arrived.get(fields.SHARE) == "true"
    for name, column in zip(names, st.columns(max(len(names), 4)), strict=False):
        default = EXAMPLE[name][arm == "B"] if is_released and name in EXAMPLE else None
        shown = ARMS.get(arm, arm) if name == "users" else arm
        with column:
            values[name] = _number(
                f"{shown}: {LABELS.get(name, name)}", name, f"{name}_{arm.lower()}", default
            )
    return values


def _number(label: str, kind: str, key: str, default: float | None = None) -> Any:
    limit = LARGEST if kind in COUNTS else float(LARGEST)
    return fields.number(label, key, -limit, limit, default)


def _guardrails(arms: list[str]) -> tuple[list[TypedGuard], list[Guard]] | None:
    """Return the guardrails with all their figures, and those without. None while a margin is open."""
    in_the_plan = list(guards.planned_guards())
    counts = [str(count) for count in range(MOST_GUARDRAILS + 1)]
    more = (
        0
        if in_the_plan
        else int(fields.select("Guardrails", "guardrails", counts, "0", width=180) or 0)
    )
    measured, unmeasured, is_open = [], [], False
    for number, guard in enumerate(in_the_plan or [Guard()] * more, 1):
        key, is_planned = f"guard{number}", bool(guard.name)
        with st.container(border=True):
            with st.container(horizontal=True):
                usual = guard.name or f"guardrail {number}"
                if not is_planned:
                    usual = fields.text("Its name", key, placeholder=usual).strip() or usual
                guard, shown = replace(guard, name=usual), fields.as_code(usual)
                rate = fields.choice(f"{shown} is", f"{key}_kind", KINDS, int(guard.sd > 0))
                names = ["events"] if rate else ["mean", "sd"]
                figures = {
                    arm: {
                        each: _number(
                            f"{arm}: {LABELS.get(each, each)} of {shown}",
                            each,
                            f"{key}_{each}_{arm}",
                        )
                        for each in names
                    }
                    for arm in arms
                }
            keeps_sign = None if rate else settings.keeps_sign(f"{key}_both signs")
            completed = guards.complete(guard, key, fixed=is_planned)
        if completed is None:
            is_open = True
        elif any(value is None for values in figures.values() for value in values.values()):
            unmeasured.append(completed)
        else:
            measured.append(TypedGuard(completed, figures, keeps_sign))
    return None if is_open else (measured, unmeasured)


def _has_covariate(typed: Typed) -> bool:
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


def _measured(typed: Typed, adjusted: bool, keeps_sign: bool | None) -> stats.Measured:
    arms = {arm: _moments(arm, values, adjusted) for arm, values in typed.items()}
    return stats.Measured(arms, binary="mean" not in typed["A"], keeps_sign=keeps_sign)


def _moments(arm: str, values: dict[str, float], adjusted: bool) -> stats.Moments:
    users = int(values["users"])
    if users < 0:
        raise stats.StatsError(f"{arm} has {users} users, but a count cannot be negative.")
    if "mean" in values:
        mean, sd = values["mean"], values["sd"]
    else:
        rate = stats.Moments.of_rate(
            values.get("conversions", values.get("events", 0)), users, arm=arm
        )
        mean, sd = float(rate.means[0]), float(rate.variances[0]) ** 0.5
    covariate = (values["x_mean"], values["x_sd"], values["rho"]) if adjusted else None
    return stats.Moments.of_summary(users, mean, sd, covariate, arm=arm)
