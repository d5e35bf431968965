"""Every term that the app uses."""

import streamlit as st

from pages.parts import browser, lesson_page, show, terms, visit

KEY = "glossary:find"

lesson_page.heading("Glossary", "What does that word mean?")
if visit.just_arrived():
    st.session_state[KEY] = visit.link_query().get("find", "")
wanted = st.text_input("Find a term", key=KEY, type="search", live=True) or ""
browser.follow({"find": wanted} if wanted else {})
if found := terms.search(wanted):
    show.table("Terms", ["Term", "Meaning"], map(terms.entry, found))
else:
    show.say(f"No term mentions “{wanted}”.")
