"""Navigation and page set-up, around whichever page is open."""

import streamlit as st

from pages.parts import markup, presenter, theme, visit
from pages.parts.guard import guarded
from pages.parts.icon import ICON


def page(name: str, title: str = "") -> st.Page:
    return st.Page(f"{name}.py", title=title or name.capitalize(), url_path=name)


st.set_page_config(layout="wide", initial_sidebar_state=200, page_icon=ICON)
current = st.navigation(
    {
        "": [
            st.Page("home.py", title="A/B Playground", url_path="start", default=True),
            st.Page("home.py", title="A/B Playground", url_path="home", visibility="hidden"),
        ],
        "The course": [
            page("basics"),
            page("cuped", "CUPED"),
            *map(page, ("sequential", "bayesian", "recap")),
        ],
        "Your test": [page("plan"), page("analyse")],
        "Go further": [
            page("practice"),
            page("reading", "Reading results"),
            *map(page, ("predictions", "pitfalls", "glossary")),
            st.Page("teach.py", title="Run a class", url_path="teach", visibility="hidden"),
        ],
    },
    expanded=True,
)
visit.enter_page(current.url_path)
presenter.switch()
st.sidebar.html(f'<div class="prose">{markup.link("teach", "Run a class")}</div>')
theme.apply(presenting=presenter.is_on())
with guarded():
    current.run()
