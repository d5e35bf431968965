"""Take a visitor's files, read them once, and let the bytes go."""

import pandas as pd
import streamlit as st

import data
from data import limits
from pages.parts import formats, markup, show, streamlit_internals

from . import ending, fields, questions, visitor
from .visitor import Visitor

EXAMPLE = "checkout_v2.csv"
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 30


def table_in_use(*, example: bool) -> pd.DataFrame | None:
    """The uploader, and the table that it last gave. A file that fails leaves that table in use."""
    me = visitor.current()
    key = f"_upload:{me.uploads}"
    has_file = me.table is not None
    left, right = (
        st.columns([1, 2], vertical_alignment="center")
        if has_file
        else (st.container(), st.container())
    )
    left.file_uploader(
        "CSV, TSV, text, gzip, zip, Excel or Parquet. Several files or sheets can be one arm each.",
        accept_multiple_files=True,
        key=key,
        on_change=_receive,
        args=[me, key],
        label_visibility="collapsed" if has_file else "visible",
    )
    if me.unread:
        _read(me)
    with right.container(horizontal=True, vertical_alignment="center"):
        if me.table is not None:
            _in_use(me, me.table)
        elif example:
            st.button("Use the simulated checkout_v2 file", on_click=_use_example, args=[me])
    if me.table is None:
        kept = "Your rows stay in this server's memory, and are dropped a minute after you leave."
        st.caption(f"{limits.STATED} {kept}")
    return me.table


def _in_use(me: Visitor, table: pd.DataFrame) -> None:
    size = f"{formats.plural(len(table), 'row')}, {formats.plural(table.shape[1], 'column')}"
    show.say(f"{', '.join(me.names)} ({size})", "aside", "In use:")
    corner = table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype("str").fillna("")
    with st.popover("Preview"):
        show.table(
            "The first rows", list(corner.columns), corner.map(markup.shorten).to_numpy().tolist()
        )
    st.button("Remove the file", on_click=me.forget)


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


def _receive(me: Visitor, key: str) -> None:
    files = st.session_state[key]
    if not files:
        return
    names = [file.name for file in files]
    me.unread = {
        f"{n} {file.name}" if names.count(file.name) > 1 else file.name: file.getvalue()
        for n, file in enumerate(files, 1)
    }
    me.uploads += 1
    for file in files:
        streamlit_internals.release_upload(file.file_id)
        file.close()


def _use_example(me: Visitor) -> None:
    me.unread = {EXAMPLE: data.checkout_v2_csv()}
    me.uploads += 1


def _read(me: Visitor) -> None:
    key = f"_encoding:{me.uploads}"
    encoding = (st.session_state.get(key) or "").strip() or None

    def attempt(asked: data.Interview) -> pd.DataFrame:
        with st.spinner("Reading the file"):
            return visitor.read_if_there_is_room(
                me, lambda: data.read_text(me.unread, encoding=encoding, answers=asked)
            )

    table, answers = questions.interview(f"read:file{me.uploads}", attempt, (me.uploads, encoding))
    if table is not None and table is not me.table:
        me.use(table, tuple(me.unread))
        me.is_example = EXAMPLE in me.unread and me.unread == {EXAMPLE: data.checkout_v2_csv()}
        # The last file's answer says nothing of this one.
        ending.answer_with(ending.ONLY_LOOK if me.is_example else None)
        me.reading = {
            name: value for name, value in (("encoding", encoding), ("answers", answers)) if value
        }
    if not me.unread:  # There was no room for it.
        return
    if (
        table is not None
        and not answers
        and not encoding
        and table.attrs.get("encoding", "utf_8") in ("utf_8", "utf_16", "ascii")
    ):
        me.unread = {}
    else:
        st.text_input(
            "If the text is garbled or unreadable, name its encoding",
            placeholder="gbk, shift_jis, cp1251",
            **fields.kept(key),
        )
