"""What the server does once, as it starts."""

import gc
import importlib
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.web.server.server_util import get_display_address, get_url


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # Starlette would write an upload of over 1 MB to disk. A size of 0 means never.
    MultiPartParser.spool_max_size = 0
    # Arrow's own allocator would keep a departed visitor's table resident, by the gigabyte.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Visitors already share the cores, and numpy's idle helper threads would spin on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_warm_up, daemon=True).start()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`.
        url = get_url(get_display_address(st.get_option("server.address")))
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _warm_up() -> None:
    """Load the libraries while the first browser is still fetching its scripts."""
    importlib.import_module("pages.parts.checkout_results")
    importlib.import_module("data").checkout_v2()
    gc.freeze()  # Later collections then skip the libraries' objects, and are quick.
