"""The icon and the style sheet."""

from pathlib import Path

import streamlit as st

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" stroke-width="3" '
    'stroke-linecap="round"><path d="M2 5h12" stroke="#666b73"/>'
    '<path d="M5 11h6" stroke="#c63d24"/></svg>'
)
STYLE = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("streamlit.css", "style.css")
)
LARGE_TYPE = "html { font-size: clamp(18px, 2.2vh, 24px) !important; }"


def apply(*, presenting: bool) -> None:
    st.html(f"<style>{STYLE}{LARGE_TYPE if presenting else ''}</style>")
