"""The plan that arrived in the link: show it, and say where an analysis departs from it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

import stats
from data.tables.names import words
from pages.parts import formats, show, visit
from pages.parts.settings import from_link, to_link
from pages.tools.plan.saved import SavedPlan, Seen

from . import fields

KEY, SEEN_NOW = "analyse plan", "analyse looks made"


def current() -> SavedPlan | None:
    plan: SavedPlan | None = st.session_state.get(KEY)
    return plan


def adopt() -> None:
    """Another plan is another test, so every control starts afresh."""
    arriving = from_link(SavedPlan(), visit.link_query() if visit.just_arrived() else {})
    plan = current()
    if arriving.is_whole and (plan is None or replace(plan, seen=arriving.seen) != arriving):
        st.session_state[KEY], st.session_state[SEEN_NOW] = arriving, {}
        fields.start_afresh()


def banner(*, offer_to_keep: bool) -> None:
    if (plan := current()) is None:
        return
    show.say(plan.words, "aside", f"Your plan: {plan.name}." if plan.name else "Your plan:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if offer_to_keep:
            fields.keep_switch()
        st.button(
            "Go on without the plan", on_click=st.session_state.pop, args=[KEY], type="tertiary"
        )


def link() -> dict[str, str]:
    """The plan's part of the link. It has this visit's looks only if the visitor asked."""
    if (plan := current()) is None:
        return {}
    return to_link(replace(plan, seen=looks_made()) if fields.is_sharing() else plan, SavedPlan())


def looks_made() -> tuple[Seen, ...]:
    """Those in the link, then those of this visit."""
    plan, now = current() or SavedPlan(), st.session_state.get(SEEN_NOW, {})
    in_the_link = {each.look for each in plan.seen}
    return (*plan.seen, *(each for look in sorted(set(now) - in_the_link) for each in now[look]))


def record(look: int, users: float, analysis: stats.Analysis) -> None:
    """Keep this look for the link. It replaces any record of the same look, or of the same users."""
    planned, made = analysis.options.looks, st.session_state[SEEN_NOW]
    for other in [other for other in made if other == look or made[other][0].users == users]:
        del made[other]
    if not isinstance(planned, stats.Planned) or planned.between_looks or analysis.failed:
        return
    now = Seen(look, int(users), round(planned.elapsed[-1], 6))
    rows = [
        replace(now, arm=each.arm, z=round(each.interim.z, 6))
        if each.role == "primary"
        else replace(now, arm=each.arm, safe=each.metric)
        for each in analysis.findings
        if each.interim and (each.role == "primary" or each.outcome == "safe")
    ]
    if rows:
        made[look] = rows


def column_called(name: str, columns: Sequence[str]) -> str | None:
    return next((each for each in columns if name and words(each) == words(name)), None)


def departures(analysis: stats.Analysis, columns: Sequence[str] = ()) -> list[str]:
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
    found = {
        f"α is {formats.share(options.alpha, 0)}": options.alpha != plan.alpha,
        "the direction is the other way": is_full and primary.higher_is_better == plan.lower,
        f"the primary metric is not {named}": named and not primary.metric.startswith(named),
        "the split is another": split is None or abs(in_b - plan.share) > 0.5,
        f"it has {formats.plural(len(analysis.decisions), 'treatment')}": len(analysis.decisions)
        != plan.treatments,
        "it has no covariate": plan.covariate and primary.decisive and not is_adjusted,
        "it adjusts for a covariate": is_full and is_adjusted and not plan.covariate,
        "the metric is capped": options.cap is not None,
    }
    return [departure for departure, is_so in found.items() if is_so]
