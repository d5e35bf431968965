"""The looks that a saved link keeps: those that arrived in it, and those of this visit."""

import math
from dataclasses import dataclass, field, replace

import streamlit as st

import stats
from data.tables.window import in_words
from pages.parts import show
from pages.tools.plan.saved import SavedPlan, Seen

from . import fields

KEY = "analyse looks made"


@dataclass
class History:
    """A look counts only for its own subject: the same metric, window, control, filter and first day.

    `made` has this visit's looks, by subject and number.
    """

    arrived: tuple[Seen, ...] = ()
    arrived_of: str = ""
    made: dict[str, dict[int, list[Seen]]] = field(default_factory=dict)
    latest_of: str = ""

    def looks_of(self, subject: str) -> tuple[Seen, ...]:
        arrived = self.arrived if subject == self.arrived_of else ()
        made = self.made.get(subject, {}) if fields.is_sharing() else {}
        later = sorted(set(made) - {each.look for each in arrived})
        return (*arrived, *(each for look in later for each in made[look]))

    @property
    def saved_subject(self) -> str:
        return self.arrived_of or self.latest_of


def current() -> History:
    history: History = st.session_state[KEY]
    return history


def start(plan: SavedPlan) -> None:
    st.session_state[KEY] = History(plan.seen, plan.seen_of)


def subject_of(
    metric: str, control: str, keep: tuple[str, str] | None = None, window: float = math.inf
) -> str:
    within = "" if math.isinf(window) else f" within {in_words(window)}"
    return f"{metric}{within} against {control}" + (f", where {' is '.join(keep)}" if keep else "")


def added_to(plan: SavedPlan) -> SavedPlan:
    subject = current().saved_subject
    seen = current().looks_of(subject)
    return replace(plan, seen=seen, seen_of=subject if seen else "")


def departures(subject: str) -> list[str]:
    saved = current().arrived_of
    differs = saved and saved != subject
    return [f"the link's earlier looks were of {saved}, so they are not used"] if differs else []


def offer_to_forget() -> None:
    """A look at the wrong file would otherwise stand for good."""
    if any(current().made.values()) or current().arrived:
        st.button("Forget the saved looks", on_click=start, args=[SavedPlan()], type="tertiary")


def record(subject: str, look: int, users: float, analysis: stats.Analysis) -> None:
    """Keep this look, if asked to. It replaces this visit's record of that look, or of these users."""
    if not fields.is_sharing():
        return
    history, rows = current(), _rows(look, users, analysis)
    history.latest_of, made = subject, history.made.setdefault(subject, {})
    for other in [other for other in made if made[other][0].users == users]:
        del made[other]
    if not rows:
        return
    made[look] = rows
    saved = [each for each in history.looks_of(subject) if each.look == look]
    if [replace(each, elapsed=0) for each in saved] != [replace(each, elapsed=0) for each in rows]:
        # These could be a correction, or next week's numbers that are only half typed.
        def use_these() -> None:
            history.arrived = tuple(each for each in history.arrived if each.look != look)

        show.say(f"The link holds other figures for look {look}, and will keep them.", "caution")
        st.button(f"Save these as look {look}", on_click=use_these)


def _rows(look: int, users: float, analysis: stats.Analysis) -> list[Seen]:
    planned = analysis.options.looks
    if not isinstance(planned, stats.Planned) or planned.between_looks or analysis.failed:
        return []
    now, rows = Seen(look, int(users), round(planned.elapsed[-1], 6)), []
    for each in analysis.findings:
        if each.role == "primary" and each.interim:
            rows.append(replace(now, arm=each.arm, z=round(each.interim.z, 6)))
        elif each.outcome == "safe":
            rows.append(replace(now, arm=each.arm, safe=each.metric))
        elif each.outcome == "harmed":
            rows.append(replace(now, arm=each.arm, harmed=each.metric))
        elif each.holds_back:
            rows.append(replace(now, arm=each.arm, held=each.metric))
    return rows
