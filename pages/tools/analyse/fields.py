"""Analyse's controls. They last for the visit, and enter the link only if the visitor asks."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

import data
from pages.parts import settings, show, visit

SHARE, KEEP, SOURCE, TYPED = "share", "keep", "source", "Typed numbers"
NONE, NOT_SAID = "(none)", "not said"
type Container = AbstractContextManager[Any]


@dataclass
class Link:
    """`arrived` is the query that opened the page, and `query` the one that this run is writing.

    `lost` has, by its control's key, each saved choice that a file no longer offers.
    """

    arrived: Mapping[str, str]
    already_read: set[str] = field(default_factory=set)
    query: dict[str, str] = field(default_factory=dict)
    lost: dict[str, str] = field(default_factory=dict)

    @property
    def was_shared(self) -> bool:
        return SHARE in self.arrived or KEEP in self.arrived

    @property
    def may_omit_answers(self) -> bool:
        """Return whether this may be a released link to this route, where silence is an answer."""
        is_this_route = self.arrived.get(SOURCE) == self.query.get(SOURCE)
        return is_this_route and self.arrived.get(KEEP, "true") == "true"

    @property
    def whole_query(self) -> dict[str, str]:
        """Saved choices wait in the link until a file is there to use them."""
        drawn = set(map(_name_in_link, self.already_read))
        waiting = {
            name: text
            for name, text in self.arrived.items()
            if ":file" in name and name not in drawn
        }
        return (waiting if KEEP in self.query else {}) | self.query


def open_link() -> None:
    """Called at the start of each run."""
    if visit.just_arrived():
        st.session_state["analyse link"] = Link(visit.link_query())
    link().query = {}


def link() -> Link:
    found: Link = st.session_state["analyse link"]
    return found


def is_sharing() -> bool:
    return SHARE in link().query or KEEP in link().query


def start_afresh() -> None:
    st.session_state["analyse round"] = st.session_state.get("analyse round", 0) + 1


def kept(key: str) -> dict[str, Any]:
    """A widget's key, which no other page has, and a value that lasts for the visit."""
    return {
        "key": f"analyse{st.session_state.get('analyse round', '')}:{key}",
        "persist_state": "session",
    }


def put(key: str, value: object) -> None:
    st.session_state[kept(key)["key"]] = value


def _name_in_link(key: str) -> str:
    """A saved choice is for whichever file comes next."""
    return re.sub(r":file\d+", ":file", key, count=1)


def _linked[Result](
    key: str,
    default: Any,
    parse: Callable[[str], Any],
    draw: Callable[..., Result],
    *,
    always: bool = False,
) -> Result:
    """Draw a widget. It is read from the link, and written to it, only while the visitor shares."""
    now, name = link(), _name_in_link(key)
    if key not in now.already_read and (now.was_shared or (always and now.arrived)):
        value = default
        try:
            value = parse(now.arrived[name]) if name in now.arrived else default
        except ValueError:
            now.lost[key] = now.arrived[name]
        put(key, value)
    now.already_read.add(key)
    value = draw(**kept(key))
    if (always or is_sharing()) and value not in (default, None):
        now.query[name] = _as_text(value)
    return value


def saved_choices_fit(scope: str) -> bool:
    """If some do not fit this file, the visitor must see what took their place."""
    lost = [f"“{text}”" for key, text in link().lost.items() if scope in key.split(":")]
    if lost:
        advice = "Check the choices above."
        show.say(advice, "caution", f"The link chose {', '.join(lost)}, which this file lacks.")
        st.button("Go on with these choices", on_click=link().lost.clear, type="primary")
    return not lost


def answers_kept(scope: str) -> dict[str, str]:
    """The visitor's answers to a table's questions, which a saved link holds too."""
    saved = {}
    if KEEP in link().arrived:
        saved = dict(
            parse_qsl(link().arrived.get(_name_in_link(scope), ""), keep_blank_values=True)
        )
    answers: dict[str, str] = st.session_state.setdefault(kept(f"answers:{scope}")["key"], saved)
    link().already_read.add(scope)
    if answers and KEEP in link().query:
        link().query[_name_in_link(scope)] = urlencode(answers)
    return answers


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "\n".join(value)
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _one_of(options: Sequence[str]) -> Callable[[str], str]:
    return lambda text: options[options.index(text)]


def route(names: Sequence[str]) -> str:
    tabs = partial(
        st.segmented_control, "Where the data are", names, default=names[0], required=True,
        label_visibility="collapsed", wrap=True,
    )  # fmt: skip
    return _linked(SOURCE, names[0], _one_of(names), tabs, always=True) or names[0]


def share_switch() -> None:
    _linked(SHARE, False, bool, partial(st.toggle, "Put these numbers in the link"), always=True)
    if SHARE in link().query and link().arrived.get(SHARE) != "true":
        link().query[SHARE] = "numbers"  # In a released link, "true" also stands for the example.


def keep_switch() -> None:
    label = "Keep my choice of columns, and each look's users and z, in the link"
    help = "Bookmark the link after each look. Next time, open it and drop in the new export."
    _linked(KEEP, False, bool, partial(st.toggle, label, help=help, wrap=True), always=True)
    if KEEP in link().query and link().arrived.get(KEEP) != "true":
        link().query[KEEP] = "choices"  # In a released link, "true" also stands for some answers.


def switch(label: str, key: str, **more: Any) -> bool:
    return _linked(key, False, "true".__eq__, partial(st.toggle, label, wrap=True, **more))


def text(label: str, key: str, default: str = "", **more: Any) -> str:
    return _linked(key, default, str, partial(st.text_input, label, default, **more)) or ""


def number(
    label: str, key: str, low: float, high: float, default: float | None = None, **more: Any
) -> Any:
    """It is whole if `low` is an int, and None while it is empty."""
    usual = "" if default is None else _as_text(default)
    typed = text(label, key, usual, **more)
    try:
        return settings.Number(label, key, low, high).read(typed) if typed else None
    except data.DataError as error:
        show.say(str(error), "failed")
        st.stop()  # An empty field may have a meaning, which a wrong one must not get.


def select(
    label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any
) -> str | None:
    index = options.index(default) if default in options else None
    menu = partial(st.selectbox, label, options, index, **more)
    return _linked(key, default, _one_of(options), menu)


def optional(
    label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any
) -> str | None:
    chosen = select(label, key, [NONE, *options], default or NONE, **more)
    return None if chosen == NONE else chosen


def several(
    label: str, key: str, options: Sequence[str], default: Sequence[str] = (), **more: Any
) -> list[str]:
    menu = partial(st.multiselect, label, options, list(default), select_all=False, **more)

    def parse(text: str) -> list[str]:
        names = list(filter(None, text.split("\n")))
        return names if more.get("accept_new_options") else list(map(_one_of(options), names))

    return _linked(key, list(default), parse, menu)


def choice[Result](
    label: str, key: str, options: Mapping[str, Result], default: int | None = 0, **more: Any
) -> Result | None:
    labels = list(options)
    usual = None if default is None else labels[default]
    chosen = _linked(key, usual, _one_of(labels), partial(st.radio, label, labels, default, **more))
    return None if chosen is None else options[chosen]


def question[Result](
    label: str, key: str, options: Mapping[str, Result], *, about: str, if_unlinked: str
) -> Result | None:
    """Draw a choice that starts with no answer. A released link that lacks it means `if_unlinked`.

    The link says what the answer was `about`, so that it is never applied to something else.
    """

    def parse(text: str) -> str | None:
        answer = text.removesuffix(f" for {about}")
        return answer if answer in options else None

    radio = partial(st.radio, label, list(options), None, horizontal=True)
    usual = if_unlinked if link().may_omit_answers else st.session_state.get(kept(key)["key"])
    chosen = _linked(key, usual, parse, radio)
    if is_sharing():
        link().query[_name_in_link(key)] = f"{chosen} for {about}" if chosen else NOT_SAID
    return None if chosen is None else options[chosen]


def opt_out(label: str, key: str, of: str) -> bool:
    """Draw a box to tick in place of filling in a field. A released link with neither ticks it."""
    if_unlinked = link().may_omit_answers and _name_in_link(of) not in link().arrived
    is_ticked = _linked(key, if_unlinked, "true".__eq__, partial(st.checkbox, label))
    if is_sharing():
        link().query[_name_in_link(key)] = _as_text(is_ticked)
    return is_ticked


def as_code(name: str) -> str:
    """A label is Markdown, and only a code span keeps a name as it was typed."""
    plain = " ".join(name.replace("`", "'").split())
    return f"`{plain[:30]}`"
