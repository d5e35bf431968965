"""What the server does once, as it starts."""

import gc
import importlib
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from pages.parts import streamlit_internals

# After Ctrl-C, the seconds that a visitor's unfinished work may delay the exit.
LAST_SECONDS = 1


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    streamlit_internals.keep_uploads_in_memory()
    # Arrow's own allocator would keep a departed visitor's table resident, by the gigabyte.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Visitors already share the cores, and numpy's idle helper threads would spin on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_warm_up, daemon=True).start()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`.
        url = streamlit_internals.own_url()
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield
    # Python would wait for a model fit to finish. Nothing is stored, so nothing is lost.
    deadline = threading.Timer(LAST_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()


def _warm_up() -> None:
    """Load the libraries while the first browser is still fetching its scripts."""
    gc.disable()  # Loading makes many objects and no garbage.
    importlib.import_module("pages.parts.lesson_page")
    importlib.import_module("data").checkout_v2()
    gc.freeze()  # Later collections then skip the libraries' objects, and are quick.
    gc.enable()
