"""Navigation and page set-up, around whichever page is open."""

import streamlit as st

from pages.parts import presenter, theme
from pages.parts.guard import guarded


def page(name: str, title: str) -> st.Page:
    return st.Page(f"{name}.py", title=title, url_path=name)


st.set_page_config(layout="wide", initial_sidebar_state=210, page_icon=theme.ICON)
current = st.navigation(
    {
        "": [
            st.Page("home.py", title="A/B Playground", url_path="start", default=True),
            st.Page("home.py", title="A/B Playground", url_path="home", visibility="hidden"),
        ],
        "Learn": [
            page("cuped", "CUPED"),
            page("sequential", "Sequential"),
            page("bayesian", "Bayesian"),
            page("practice", "Practice"),
        ],
        "Your test": [
            page("plan", "Plan"),
            page("analyse", "Analyse"),
        ],
        "Go further": [
            page("predictions", "Predictions"),
            page("pitfalls", "Pitfalls"),
            page("glossary", "Glossary"),
            st.Page("teach.py", title="Run a class", url_path="teach", visibility="hidden"),
        ],
    },
    expanded=True,
)
presenter.switch()
st.sidebar.page_link("teach.py")
theme.apply(presenting=presenter.is_on())
with guarded():
    current.run()
