"""Every term that the app uses."""

import streamlit as st

from pages.parts import controls, show
from pages.parts.terms import TERMS

st.title("Glossary", anchor=False)
st.header("What does that word mean?", anchor=False)
wanted = st.text_input("Find a term", key="find", type="search", bind=controls.LINK) or ""
rows = [
    (name, term.chinese, term.definition)
    for name, term in sorted(TERMS.items(), key=lambda item: item[0].casefold())
    if wanted.strip().casefold() in f"{name} {term.chinese} {term.definition}".casefold()
]
if rows:
    show.table("Terms", ["Term", "In the chapter's Chinese", "Meaning"], rows)
else:
    show.say(f"No term mentions “{wanted}”.")
