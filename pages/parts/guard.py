"""A sentence in place of a traceback."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The log gets the place but not the message, which could quote a visitor's data.
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("abplayground").error("%s at\n%s", type(error).__name__, place)
        st.error("Something went wrong on our side. Change a setting, or reload the page.")
