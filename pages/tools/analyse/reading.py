"""The box in which a file is read: the three questions, the columns, and each arm's users and means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

import data
import stats
from data.tables import entering, exposure, window
from data.tables.row_meaning import MEANINGS
from data.tables.values import is_yes_or_no, rule_key
from pages.parts import formats, markup, show
from stats.analysis.rows import means_by_arm

from . import columns, fields, questions, three_questions, upload, visitor
from .box import Box

AS_FOUND = "Work it out, or ask me"


@dataclass(frozen=True)
class Reading:
    """`roles`, `answers` and `sizes` are what `prepare` was given. `lines` say what it made of them."""

    roles: data.Roles
    answers: dict[str, str]
    sizes: Mapping[str, float] | None
    prepared: data.Prepared
    lines: Sequence[str]


def own_answers() -> dict[str, str]:
    """Return the visitor's answers about the table in use, with those that a released link implies."""
    own, link = fields.answers_kept(f"prepare:{visitor.current().scope}"), fields.link()
    if fields.KEEP in link.arrived and link.may_omit_answers:
        own.setdefault(window.KEY, window.ALL_EVENTS)
        for name, column in link.arrived.items():
            if name.startswith("joined:file:"):
                own.setdefault(
                    entering.KEY, entering.NOT_KNOWN if column == fields.NONE else column
                )
    return own


def draw(box: Box, chosen: columns.Chosen) -> Reading | None:
    """Fill in the box, and return the reading, or None while anything is open."""
    me, roles = visitor.current(), chosen.roles
    with box.buttons, (answered := st.popover("What a row is, and your answers")):
        kinds = {AS_FOUND: None} | {words: key for key, words in MEANINGS.items()}
        meaning = fields.choice("One row stands for", f"rows:{me.scope}", kinds)
    with box.prompts:
        is_ready, sizes = _ask_for_the_missing_users(chosen)
    events = me.tables[1].profile if len(me.tables) > 1 else None

    def prepare(asked: data.Interview) -> data.Prepared | None:
        if roles is None or not is_ready:
            return None
        return data.prepare(me.profile, roles, asked, events=events, users=sizes)

    given = {"rows": meaning} if meaning else {}
    outcome = questions.attempt(f"prepare:{me.scope}", prepare, (roles, is_ready, sizes), given)
    _draw_questions(box, outcome, roles.metrics[0] if roles else None, answered, given)
    if roles is None or (prepared := outcome.result) is None:
        with box.by_arm:
            show.aside("Each arm's users and mean will be here.")
        return None
    lines = [prepared.assumed, prepared.account, *prepared.notes]
    with box.account:
        show.aside(" ".join(lines))
    with box.by_arm:
        st.html(me.remember("by arm", (roles, outcome.used, sizes), lambda: _by_arm(prepared)))
    lines = [*_answers_in_words(outcome), _roles_in_words(prepared.roles), *lines]
    return Reading(roles, outcome.used, sizes, prepared, lines)


def _ask_for_the_missing_users(chosen: columns.Chosen) -> tuple[bool, Mapping[str, float] | None]:
    """Return whether everyone who was in the test is now known, and any sizes that say so."""
    who = own_answers().get(exposure.KEY) if len(visitor.current().tables) == 1 else None
    if who == exposure.ANOTHER_TABLE:
        upload.offer_second_table()
        return False, None
    if chosen.roles is None:
        show.say(chosen.missing, "caution")
    elif who == exposure.MORE_THAN_LISTED and chosen.roles.arm:
        sizes = three_questions.sizes(chosen.roles.arm)
        return sizes is not None, sizes
    return True, None


def _draw_questions(
    box: Box,
    outcome: questions.Outcome[data.Prepared | None],
    primary: data.Metric | None,
    answered: fields.Container,
    given: Mapping[str, str],
) -> None:
    for place, draw_menu in (
        (box.who, three_questions.who),
        (box.when, three_questions.when),
        (box.event_time, three_questions.event_time),
        (box.window, three_questions.within),
    ):
        with place:
            draw_menu(outcome)
    drawn = {exposure.KEY, entering.KEY, three_questions.event_time_key(), window.KEY, *given}
    if primary:
        with box.rule:
            three_questions.rule(outcome, primary)
        drawn.add(rule_key(primary.name))
    with box.prompts:
        three_questions.prompt(outcome, primary)
        outcome.draw(answered, skip=drawn)


def _answers_in_words(outcome: questions.Outcome[data.Prepared | None]) -> list[str]:
    """Return the answers to the three questions, for a report that is read without the page."""
    return [
        f"{question.text} {question.options[outcome.used[key]]}."
        for key in (exposure.KEY, entering.KEY, window.KEY)
        if (question := outcome.asked.get(key))
    ]


def _roles_in_words(roles: data.Roles) -> str:
    parts = {
        "Arm": roles.arm,
        "Id": roles.unit,
        "Metrics": ", ".join(metric.name for metric in roles.metrics),
    }
    return " ".join(f"{role}: {name or 'none'}." for role, name in parts.items())


def choices(reading: Reading, options: stats.Options) -> list[str]:
    """Return what the visitor decided about this file, in words."""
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
    answers = [f"{key}: {answer or 'none'}" for key, answer in own_answers().items()]
    return [words for words, chosen in found.items() if chosen] + answers


def _by_arm(prepared: data.Prepared) -> str:
    """Return each arm's mean of the primary metric, beside the users that it is the mean of."""
    sample = stats.Sample(**prepared.arrays)
    name, values = next(iter(sample.metrics.items()))
    everyone, measured, means = means_by_arm(sample, name)
    is_rate = sample.users is not None or (values.ndim == 1 and is_yes_or_no(values))

    def style(mean: float) -> str:
        return f"{formats.number(100 * mean)}%" if is_rate else formats.number(mean)

    header = [
        "Arm",
        "Blocks" if sample.in_turns else "Users",
        f"Mean of {markup.shorten(name, 24)}",
    ]
    rows = [
        [
            markup.shorten(arm, 24),
            formats.count(users) + ("" if users == out_of else f" of {formats.count(out_of)}"),
            style(mean) if np.isfinite(mean) else "",
        ]
        for arm, out_of, users, mean in zip(sample.arms, everyone, measured, means, strict=True)
    ]
    return markup.table("Users and means by arm", header, rows)
