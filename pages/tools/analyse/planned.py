"""The plan that arrived in the link: show it, and say where an analysis departs from it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

import stats
from data.tables.names import words
from pages.parts import formats, show, visit
from pages.parts.settings import from_link, to_link
from pages.tools.plan.saved import SavedPlan

from . import fields, history
from .ending import Ending

KEY = "analyse plan"


def current() -> SavedPlan | None:
    plan: SavedPlan | None = st.session_state.get(KEY)
    return plan


def adopt() -> None:
    """Another plan is another test, so every control starts afresh."""
    arriving = from_link(SavedPlan(), visit.link_query() if visit.just_arrived() else {})
    plan = current()
    if arriving.is_whole and (plan is None or _bare(plan) != _bare(arriving)):
        st.session_state[KEY] = _bare(arriving)
        history.start(arriving)
        fields.start_afresh()


def _bare(plan: SavedPlan) -> SavedPlan:
    return replace(plan, seen=(), seen_of="")


def banner(*, offer_to_keep: bool, has_guardrails: bool) -> None:
    if (plan := current()) is None:
        return
    show.say(plan.words, "aside", f"Your plan: {plan.name}." if plan.name else "Your plan:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if offer_to_keep:
            fields.keep_switch()
        history.offer_to_forget()
        st.button(
            "Go on without the plan", on_click=st.session_state.pop, args=[KEY], type="tertiary"
        )
    if plan.guards and not has_guardrails:
        advice = "To judge the plan's guardrails too, use “A file” or “Typed numbers”."
        show.say(advice, "caution", "This route reads one metric.")


def link() -> dict[str, str]:
    """The plan's part of the link."""
    if (plan := current()) is None:
        return {}
    return to_link(history.added_to(plan), SavedPlan())


def column_called(name: str, columns: Sequence[str]) -> str | None:
    return next((each for each in columns if name and words(each) == words(name)), None)


def departures(analysis: stats.Analysis, end: Ending, columns: Sequence[str] = ()) -> list[str]:
    """`columns` are those of the visitor's file."""
    if (plan := current()) is None:
        return []
    options, primary = analysis.options, analysis.findings[0]
    split = options.split
    in_b = 100 * (1 - 1 / (len(analysis.decisions) + 1))
    if isinstance(split, dict):
        in_b = 100 * (1 - split[options.control] / sum(split.values()))
    named = column_called(plan.metric, columns)
    is_adjusted, is_full = primary.adjustment != "Plain", bool(plan.metric)
    assert isinstance(end.looks, stats.Planned)
    reached, days_over = end.users / plan.users, round((end.looks.elapsed[-1] - 1) * plan.days)
    found = {
        f"α is {formats.share(options.alpha, 0)}": options.alpha != plan.alpha,
        "the direction is the other way": is_full and primary.higher_is_better == plan.lower,
        f"the primary metric is not {named}": named and not primary.metric.startswith(named),
        "the split is another": split is None or abs(in_b - plan.share) > 0.5,
        f"it has {formats.plural(len(analysis.decisions), 'treatment')}": len(analysis.decisions)
        != plan.treatments,
        "it has no covariate": plan.covariate and primary.tested and not is_adjusted,
        "it adjusts for a covariate": is_full and is_adjusted and not plan.covariate,
        "the metric is capped": options.cap is not None,
        f"it ends with only {reached:.0%} of the planned users": end.looks.ended and reached < 0.9,
        f"the data run {days_over} days past its last day": end.look and days_over > 1,
    }
    return [departure for departure, is_so in found.items() if is_so]
