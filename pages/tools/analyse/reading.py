"""How a file was read, in a few lines and one table, to hold against a dashboard."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

import data
import stats
from data.tables.preparing import NO_DATE
from data.tables.row_meaning import MEANINGS
from pages.parts import formats, markup, show
from stats.analysis.rows import means_by_arm

from . import columns, fields, questions, visitor

AS_FOUND = "Work it out, or ask me"


@dataclass(frozen=True)
class Reading:
    """`roles` and `answers` are what `prepare` was given. `lines` say what it made of them."""

    roles: data.Roles
    answers: dict[str, str]
    prepared: data.Prepared
    lines: Sequence[str]


def draw() -> Reading | None:
    me = visitor.current()
    roles, buttons = columns.choose_roles(me.profile, me.scope)
    with buttons, (answered := st.popover("What a row is, and your answers")):
        kinds = {AS_FOUND: None} | {words: key for key, words in MEANINGS.items()}
        meaning = fields.choice("One row stands for", f"rows:{me.scope}", kinds)
    if roles is None:
        return None
    given = {"joined": NO_DATE} | ({"rows": meaning} if meaning else {})
    prepared, answers = questions.interview(
        f"prepare:{me.scope}",
        lambda asked: data.prepare(me.profile, roles, asked),
        roles,
        given,
        answered,
    )
    if prepared is None:
        return None
    lines = [
        f"{prepared.assumed} {_roles_in_words(prepared.roles)}",
        prepared.account,
        *prepared.notes,
    ]
    words, figures = st.columns([3, 2])
    with words:
        show.aside(" ".join(lines))
    with figures:
        st.html(me.remember("by arm", (roles, answers), lambda: _by_arm(prepared)))
    return Reading(roles, answers, prepared, lines)


def _roles_in_words(roles: data.Roles) -> str:
    parts = {
        "Arm": roles.arm,
        "Id": roles.unit,
        "Date": roles.joined,
        "Metrics": ", ".join(metric.name for metric in roles.metrics),
    }
    return " ".join(f"{role}: {name or 'none'}." for role, name in parts.items())


def choices(reading: Reading, options: stats.Options) -> list[str]:
    """What the visitor decided about this file, in words."""
    roles = reading.roles
    split = "unknown" if options.split is None else "as typed"
    found = {
        f"{', '.join(metric.name for metric in roles.metrics)} by {roles.arm}": True,
        f"control {options.control}": True,
        f"covariates {', '.join(roles.covariates)}": roles.covariates,
        f"only rows where {' is '.join(roles.keep or ())}": roles.keep,
        f"lower is better for {', '.join(options.lower_is_better)}": options.lower_is_better,
        f"α = {formats.share(options.alpha, 0)}": options.alpha != 0.05,
        f"a prior SD of {100 * options.prior_sd:g}%": np.isfinite(options.prior_sd),
        f"guardrails {', '.join(options.guardrails)}": options.guardrails,
        f"split {split}": options.split != "equal",
        f"a cap at P{100 * (options.cap or 0):g}": options.cap,
        "the plain analysis decides": not options.adjust,
    }
    answers = [f"{key}: {answer or 'none'}" for key, answer in reading.answers.items()]
    return [words for words, chosen in found.items() if chosen] + answers


def _by_arm(prepared: data.Prepared) -> str:
    users, means = means_by_arm(stats.Sample(**prepared.arrays))
    header = ["Arm", "Blocks" if prepared.arrays.get("in_turns") else "Users"]
    header += [f"Mean of {markup.shorten(name, 24)}" for name in means]
    rows = [
        [
            markup.shorten(arm, 24),
            formats.count(users[code]),
            *(
                formats.number(each[code]) if np.isfinite(each[code]) else ""
                for each in means.values()
            ),
        ]
        for code, arm in enumerate(prepared.arrays["arms"])
    ]
    return markup.table("Users and means by arm", header, rows)
