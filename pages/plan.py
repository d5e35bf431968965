"""Write the plan before the test starts."""

from urllib.parse import urlencode

import streamlit as st

import stats
from pages.classroom import address
from pages.parts import browser, lesson_page, markup, presenter, show, stage, visit, widgets
from pages.parts.settings import to_link
from pages.tools.plan import guard_rows, registration
from pages.tools.plan.inputs import next_monday
from pages.tools.plan.saved import SavedPlan
from pages.tools.plan.step import STEP

place = visit.place_among([STEP])
place.change(start=place.settings.start or next_monday())
settings, hide_answer = place.settings, presenter.is_on() and not place.revealed
lesson_page.heading("Plan", STEP.question)
browser.follow_place(place, redraw=True)

intro, middle, side = stage.columns()
with intro:
    show.prose(STEP.intro)
with side:
    for names in (
        ["by_weeks", "is_rate"],
        ["rate", "mean", "sd", "weeks", "mde"],
        ["weekly", "every"],
    ):
        widgets.side_by_side(place, names)
    widgets.draw(place, ["lower"])
    with st.expander("More settings"):
        widgets.draw(place, ["alpha", "power", "treatments", "split", "line", "futility"])
with middle:
    stage.draw(place, STEP, hide_answer=hide_answer)

st.subheader("The written plan", anchor=False)
widgets.side_by_side(place, ["start", "change", "metric"])
widgets.side_by_side(place, ["covariate", "guardrails"])
guard_rows.draw(place)
try:
    timetable = settings.timetable()
except stats.StatsError:
    st.stop()  # The stage has said why.
show.table("The looks", *registration.looks(timetable, settings))
link = "analyse?" + urlencode(to_link(settings.saved(timetable), SavedPlan()))
with st.container(horizontal=True, vertical_alignment="center"):
    browser.download(
        "Download the pre-registration",
        lambda: registration.markdown(timetable, settings, address.for_others(link)),
        "pre-registration.md",
        type="primary",
    )
    st.html(markup.link(link, "Open Analyse with this plan", "button"), width="content")
stage.extras(place, STEP, hide_answer=hide_answer)
