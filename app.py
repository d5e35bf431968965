"""The entry point: `streamlit run app.py`."""

import streamlit as st

from pages._server import lifespan

app = st.App("pages/_shell.py", lifespan=lifespan)
