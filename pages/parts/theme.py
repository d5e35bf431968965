"""One colour for each meaning, and the style sheet. The browser picks each light or dark shade."""

from pathlib import Path

import streamlit as st

PLAIN = "light-dark(#666b73, #a9afb9)"  # Grey: the data as they come.
ADJUSTED = "light-dark(#c63d24, #ff8a70)"  # Tomato: adjusted, by CUPED or another remedy.
PLANNED = "light-dark(#14787b, #4fc7c0)"  # Teal: a stopping rule that keeps its promise.
MISLEADING = "light-dark(#946600, #e9b93f)"  # Mustard: a false alarm, a bias, a trap.
BELIEF = "light-dark(#2b4c9b, #93b2f8)"  # Navy: priors and posteriors.
FAINT = "light-dark(#e0d8c4, #2c3952)"  # Grids and guides.
INK = "currentColor"  # The truth, and lines to measure against.

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" stroke-width="3" '
    'stroke-linecap="round"><path d="M2 5h12" stroke="#666b73"/>'
    '<path d="M5 11h6" stroke="#c63d24"/></svg>'
)
STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
LARGE_TYPE = "html { font-size: clamp(18px, 2.2vh, 24px) !important; }"


def apply(*, presenting: bool) -> None:
    st.html(f"<style>{STYLE}{LARGE_TYPE if presenting else ''}</style>")
