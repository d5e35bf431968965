"""Ask what each further metric is for: information, or a guardrail with a direction and a margin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import streamlit as st

import data
import stats
from pages.parts import show
from pages.parts.terms import define
from pages.tools.plan.saved import DIRECTIONS, MARGIN, NO_MARGIN, Guard

from . import direction, fields, planned

INFORMATION, GUARDRAIL = "For information", "A guardrail"


@dataclass(frozen=True)
class Purposes:
    """What a file's further metrics are for.

    Attributes:
        guards: The guardrails, each with its direction and any margin.
        unmeasured: The plan's guardrails that no metric stands for.
        lower: The metrics for information that are better when lower.
    """

    guards: Sequence[Guard]
    unmeasured: Sequence[Guard]
    lower: Sequence[str]

    def added_to(self, options: stats.Options) -> stats.Options | None:
        options = replace(options, lower_is_better=(*options.lower_is_better, *self.lower))
        return with_guards(options, self.guards, self.unmeasured)


def choose(metrics: Sequence[str], scope: str) -> Purposes | None:
    """Ask what each metric is for. Return None until each guardrail has a direction and a margin."""
    in_the_plan = {f"The plan's {each.name}": each for each in planned_guards()}
    guards: list[Guard | None] = []
    used, lower = [], []
    for name in metrics:
        named = [
            role for role, each in in_the_plan.items() if planned.column_called(each.name, [name])
        ]
        first, rest = st.columns([1, 3])
        with first:
            role = fields.select(
                f"What is {fields.as_code(name)} for?",
                f"role{scope}:{name}",
                [INFORMATION, GUARDRAIL, *in_the_plan],
                [*named, INFORMATION][0],
                help=define("guardrail"),
            )
        with rest:
            if role == INFORMATION:
                if fields.choice("Direction", f"way{scope}:{name}", DIRECTIONS, horizontal=True):
                    lower.append(name)
                continue
            guard = in_the_plan.get(str(role), Guard())
            used.append(guard)
            guards.append(
                complete(replace(guard, name=name), f"{scope}:{name}", fixed=bool(guard.name))
            )
    if any(each is None or each.lower is None for each in guards):
        return None
    unmeasured = [each for each in planned_guards() if each not in used]
    return Purposes(list(filter(None, guards)), unmeasured, lower)


def planned_guards() -> tuple[Guard, ...]:
    plan = planned.current()
    return plan.guards if plan else ()


def complete(guard: Guard, key: str, *, fixed: bool) -> Guard | None:
    """Ask for what a plan has not `fixed`. Return None until the margin, or its lack, is given."""
    first, second, third = st.columns([3, 3, 2], vertical_alignment="bottom")
    if guard.lower is None:
        with first:
            label = f"Direction of {fields.as_code(guard.name)}"
            lower = fields.choice(label, f"guard way{key}", DIRECTIONS, None, horizontal=True)
        guard = replace(guard, lower=lower)
    if fixed:
        return guard
    with third:
        if fields.opt_out(NO_MARGIN, f"no margin{key}", of=f"margin{key}"):
            return guard
    with second:
        label = "Margin: the harm that you accept, %"
        typed = fields.text(label, f"margin{key}", help=define("margin"))
    if not typed:
        advice = "With a margin, a win ships only when more harm than that is ruled out."
        show.say(advice, "caution", f"Give {guard.name} a margin, or choose “{NO_MARGIN}”.")
        return None
    try:
        return replace(guard, margin=MARGIN.read(typed))
    except data.DataError as error:
        show.say(str(error), "failed")
        return None


def with_guards(
    options: stats.Options, guards: Sequence[Guard], unmeasured: Sequence[Guard]
) -> stats.Options | None:
    """Return the options with these guardrails, or None while one that has figures has no direction.

    A planned guardrail with no figures stays in, so that its margin still holds shipping back.
    """
    for guard in guards:
        if (directed := direction.added_to(options, guard.name, guard.lower)) is None:
            return None
        options = directed
    return replace(options, guardrails={each.name: each.share for each in (*unmeasured, *guards)})
