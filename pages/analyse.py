"""Your own test: the right answer, or the reason why there is none."""

import streamlit as st

from pages.parts import controls, presenter
from pages.steps.analyse import (
    fields,
    file_route,
    planned,
    totals_route,
    typed_route,
    warehouse_route,
)

ROUTES = {
    "A file": file_route.draw,
    fields.TYPED: typed_route.draw,
    "Warehouse": warehouse_route.draw,
    "Running totals": totals_route.draw,
}

st.title("Analyse", anchor=False)
st.header("What does your own test say?", anchor=False)
presenter.leave()
planned.adopt()
controls.tabs("Where the data are", fields.SOURCE, ROUTES)()
