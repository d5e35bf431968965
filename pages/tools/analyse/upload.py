"""Take a visitor's files, read them once, and let the bytes go."""

from typing import Any, Literal

import streamlit as st

import data
from data import limits
from data.files import parts
from data.files.reading import read_tables
from pages.parts import formats, markup, show, streamlit_internals

from . import ending, fields, questions, visitor
from .visitor import Tables, Uploaded, Visitor

EXAMPLE = "checkout_v2.csv"
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 30
UNICODE = ("utf_8", "utf_16", "ascii")
KINDS = (
    "CSV, TSV, text, gzip, zip, Excel or Parquet. Several files or sheets can be one arm each, or "
    "a test's two tables: who was in it, and what happened."
)


def tables_in_use(*, example: bool) -> Tables:
    """Draw the uploader, and return its tables. There are none while a new file fails or waits."""
    me = visitor.current()
    # The style sheet hides the last file's answer while this says that a new one is being read.
    with st.container(key="upload-new" if me.is_waiting else "upload"):
        row = st.container(horizontal=True, vertical_alignment="center", key="files")
        outcome, preview = _read(me) if me.unread else None, None
        if me.tables:
            with row:
                _uploader(me, KINDS, "either", label_visibility="collapsed", width=120)
                preview = _in_use(me)
        else:
            _uploader(me, KINDS, "either")
        if outcome:
            _ask_about_reading(me, outcome, preview)
    if not me.tables:
        if example:
            st.button("Use the simulated checkout_v2 file", on_click=_use_example, args=[me])
        kept = "Your rows stay in this server's memory, and are dropped a minute after you leave."
        st.caption(f"{limits.STATED} {kept}")
    return () if me.is_waiting else me.tables


def offer_second_table() -> None:
    """Draw an uploader for each of a test's two tables. The one in use becomes the other."""
    me = visitor.current()
    show.say("The two must share an id.", "caution", "Upload the table that is missing.")
    who, events = st.container(key="upload-second").columns(2)
    with who:
        _uploader(me, "Who was in the test: each id with its arm", "who")
    with events:
        _uploader(me, "What happened: a row for each order or event", "events")


def _uploader(
    me: Visitor, label: str, role: Literal["either", "who", "events"], **more: Any
) -> None:
    key = f"_upload:{role}:{me.uploads}"
    st.file_uploader(
        label, accept_multiple_files=True, key=key, on_change=_receive, args=[me, key, role], **more
    )


def _in_use(me: Visitor) -> fields.Container | None:
    """Name the tables, and return the fold that previews them."""
    if me.is_waiting:
        names = " and ".join(each.name for each in me.tables)
        show.say(f"{names}, which is not shown while the new file waits.", "aside", "Still here:")
        st.button("Go back to it", on_click=me.give_up_reading)
        return None
    sizes = [
        f"{each.name} ({formats.plural(len(each.cells), 'row')}, "
        f"{formats.plural(each.cells.shape[1], 'column')})"
        for each in me.tables
    ]
    show.say(" and ".join(sizes), "aside", "In use:")
    with (preview := st.popover("Preview")):
        for each in me.tables:
            corner = each.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype("str").fillna("")
            rows = corner.map(markup.shorten).to_numpy().tolist()
            show.table(f"The first rows of {each.name}", list(corner.columns), rows)
    st.button("Remove the file", on_click=me.forget)
    return preview


def python_lines() -> list[str]:
    """Return the Python that reads the tables in use, as `table` and any `events`."""
    me = visitor.current()
    if me.is_example:
        return ["table = data.checkout_v2()"]
    lines = ["from pathlib import Path", ""]
    for name, each in zip(("table", "events"), me.tables, strict=False):
        files = f"{{name: Path(name).read_bytes() for name in {list(each.files)!r}}}"
        encoding = f", encoding={each.encoding!r}" if each.encoding else ""
        part = f", answers={ {parts.KEY: each.part}!r}" if each.part else ""
        lines.append(f"{name} = data.read_text({files}{encoding}{part})")
    return lines


def offer_earlier_choices() -> None:
    """A new file starts afresh, because a filter or a direction that is carried over goes unseen."""
    me = visitor.current()
    if me.earlier is None or fields.KEEP in fields.link().arrived:
        return
    scope, choices = me.earlier

    def settle(chosen: str) -> None:
        me.scope, me.earlier = chosen, None

    show.say("; ".join(choices) + ".", "caution", "The last file had these columns too. You chose:")
    with st.container(horizontal=True):
        st.button("Keep these choices", on_click=settle, args=[scope], type="primary")
        st.button("Start afresh", on_click=settle, args=[me.scope])


def _receive(me: Visitor, key: str, role: str) -> None:
    if not (files := streamlit_internals.take_uploads(key)):
        return
    names = [name for name, _ in files]
    unread = {
        f"{n} {name}" if names.count(name) > 1 else name: content
        for n, (name, content) in enumerate(files, 1)
    }
    in_use = me.tables[:1]
    me.receive(unread, before=in_use * (role == "events"), after=in_use * (role == "who"))


def _use_example(me: Visitor) -> None:
    me.receive({EXAMPLE: data.checkout_v2_csv()})


def _read(me: Visitor) -> questions.Outcome[Tables]:
    encoding = (st.session_state.get(fields.kept(_encoding_key(me))["key"]) or "").strip() or None

    def work(asked: data.Interview) -> Tables:
        with st.spinner("Reading the file"):
            return visitor.read_if_there_is_room(me, lambda: _tables(me, encoding, asked))

    outcome = questions.attempt(f"read:file{me.uploads}", work, (me.uploads, encoding))
    me.is_waiting = outcome.result is None
    if outcome.result is not None and outcome.result is not me.tables:
        me.use(outcome.result)
        is_alone = len(me.tables) == 1 and EXAMPLE in me.unread
        me.is_example = is_alone and me.unread == {EXAMPLE: data.checkout_v2_csv()}
        # The last file's answer says nothing of this one.
        ending.answer_with(ending.ONLY_LOOK if me.is_example else None)
    is_unicode = all(each.cells.attrs.get("encoding", "utf_8") in UNICODE for each in me.tables)
    if outcome.result is not None and not outcome.asked and not encoding and is_unicode:
        me.unread = {}  # There is no other way to read them.
    return outcome


def _tables(me: Visitor, encoding: str | None, asked: data.Interview) -> Tables:
    before, after = me.beside
    found = read_tables(me.unread, encoding=encoding, answers=asked, may_be_two=not before + after)
    new = [
        Uploaded(cells, tuple(me.unread), None if part == parts.STACKED else part, encoding)
        for part, cells in found.items()
    ]
    return (*before, *new, *after)


def _ask_about_reading(
    me: Visitor, outcome: questions.Outcome[Any], preview: fields.Container | None
) -> None:
    # Tables that were stacked unasked may be a test's two, so that choice stays in sight.
    outcome.draw(preview if outcome.own else None)
    if me.unread:
        with preview or st.container():
            st.text_input(
                "If the text is garbled or unreadable, name its encoding",
                placeholder="gbk, shift_jis, cp1251",
                **fields.kept(_encoding_key(me)),
            )


def _encoding_key(me: Visitor) -> str:
    return f"_encoding:{me.uploads}"
