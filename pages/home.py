"""What this is, the way into the course, and the three playgrounds."""

import streamlit as st

import data
from pages.parts import browser, lesson_page, show
from pages.steps import welcome

lesson_page.heading("A/B Playground", welcome.QUESTION)
browser.follow({})
st.html(welcome.introduction())
show.cards(welcome.cards())
show.prose(welcome.OWN_TEST)
st.download_button(
    "Download the simulated checkout_v2.csv",
    data.checkout_v2_csv,
    "checkout_v2.csv",
    "text/csv",
    on_click="ignore",
    size="small",
)
st.caption(welcome.CREDIT)
