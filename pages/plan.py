"""Write the plan before the test starts."""

from urllib.parse import urlencode, urljoin

import streamlit as st

import stats
from pages.parts import presenter, show
from pages.parts.terms import define
from pages.steps.analyse import planned
from pages.steps.plan import inputs, registration, results

st.title("Plan", anchor=False)
presenter.enter("Plan")
st.header("How long must the test run, and when may you look?", anchor=False)
if not presenter.is_on():
    st.markdown(
        "Choose the smallest lift worth finding, the **MDE**. The page opens on the chapter's plan: "
        "four weeks, with a look at the end of each.",
        help=define("MDE", "power", "pre-registration"),
    )
side, stage = st.columns([1, 2], gap="medium")
schedule = None
try:
    with side:
        schedule = inputs.ask()
    with stage:
        results.power_curve(schedule)
        if results.answer(schedule):
            results.comparison(schedule)
except stats.StatsError as error:
    with stage:
        show.say(str(error), "failed")

st.subheader("The written plan", anchor=False)
words = inputs.ask_words()
if schedule:
    design = schedule.design
    show.table("The looks", registration.LOOK_HEADER, registration.look_rows(schedule, words))
    link = "analyse?" + urlencode(
        planned.link(schedule.users, design.looks, design.plan, design.alpha, design.share_b)
    )
    text = registration.markdown(schedule, words, urljoin(st.context.url or "", link))
    with st.container(horizontal=True):
        st.download_button(
            "Download the pre-registration",
            lambda: text,
            "pre-registration.md",
            "text/markdown",
            on_click="ignore",
            type="primary",
        )
        st.link_button("Open Analyse with this plan", link)
    results.under_the_hood(schedule)
