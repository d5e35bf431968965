"""Ask what each further metric is for: information, or a guardrail with a direction and a margin."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

import stats
from pages.parts import show
from pages.parts.terms import define
from pages.tools.plan.saved import DIRECTIONS, Guard

from . import fields, planned

INFORMATION, GUARDRAIL = "For information", "A guardrail"


def choose(options: stats.Options, metrics: Sequence[str], scope: str) -> stats.Options | None:
    """For a file's metrics after the first. None until each guardrail has a direction."""
    in_the_plan = {f"The plan's {each.name}": each for each in planned_guards()}
    guards, used = [], []
    for name in metrics:
        named = [
            role for role, each in in_the_plan.items() if planned.column_called(each.name, [name])
        ]
        first, rest = st.columns([1, 2])
        with first:
            label, roles = (
                f"What is {fields.as_code(name)} for?",
                [INFORMATION, GUARDRAIL, *in_the_plan],
            )
            role = fields.select(
                label,
                f"role{scope}:{name}",
                roles,
                [*named, INFORMATION][0],
                help=define("guardrail"),
            )
        with rest:
            if role == INFORMATION:
                key = f"way{scope}:{name}"
                if fields.choice("Direction", key, DIRECTIONS, horizontal=True):
                    options = replace(options, lower_is_better=(*options.lower_is_better, name))
                continue
            guard = in_the_plan.get(str(role), Guard())
            used.append(guard)
            guards.append(
                complete(replace(guard, name=name), f"{scope}:{name}", fixed=bool(guard.name))
            )
    return with_guards(options, guards, [each for each in planned_guards() if each not in used])


def planned_guards() -> tuple[Guard, ...]:
    plan = planned.current()
    return plan.guards if plan else ()


def complete(guard: Guard, key: str, *, fixed: bool) -> Guard:
    """Ask for what a plan has not `fixed`. A direction is never assumed."""
    left, right = st.columns(2)
    lower, margin = guard.lower, guard.margin
    if lower is None:
        with left:
            label = f"Direction of {fields.as_code(guard.name)}"
            lower = fields.choice(label, f"guard way{key}", DIRECTIONS, None, horizontal=True)
    if not fixed:
        with right:
            label = "Margin: the harm that you accept, %"
            margin = fields.number(label, f"margin{key}", 0.0, 1000.0, help=define("margin")) or 0
    return replace(guard, lower=lower, margin=margin)


def with_guards(
    options: stats.Options, guards: Sequence[Guard], unmeasured: Sequence[Guard]
) -> stats.Options | None:
    """A planned guardrail with no figures stays in, so that its margin still holds shipping back."""
    if unsaid := [each.name for each in guards if each.lower is None]:
        show.say(f"Say whether higher or lower is better for {', '.join(unsaid)}.", "caution")
        return None
    lower = [each.name for each in guards if each.lower]
    margins = {each.name: each.margin / 100 or None for each in (*unmeasured, *guards)}
    return replace(options, lower_is_better=(*options.lower_is_better, *lower), guardrails=margins)
