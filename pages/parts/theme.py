"""The style sheets."""

from pathlib import Path

import streamlit as st

STYLE = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("streamlit.css", "style.css")
)
PRESENTING = Path(__file__).with_name("presenting.css").read_text(encoding="utf-8")


def apply(*, presenting: bool) -> None:
    st.html(f"<style>{STYLE}{PRESENTING if presenting else ''}</style>")
