"""The address at which other people can reach this server."""

from html import escape
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from pages.parts import show

LOOPBACK = ("localhost", "127.0.0.1", "::1")
COMMAND = "ab-playground --server.address 0.0.0.0 --browser.serverAddress YOUR-ADDRESS"


def for_others(link: str) -> str:
    """A link within the app, with the host that `--browser.serverAddress` names, if it names one."""
    here = urlsplit(st.context.url or "http://localhost/")
    named = st.get_option("browser.serverAddress")
    if named not in (*LOOPBACK, here.hostname):
        here = here._replace(netloc=f"{named}:{st.get_option('browser.serverPort')}")
    return urljoin(here.geturl(), link)


def invite(link: str) -> None:
    """Show the address and its QR code, or say why phones could not use them."""
    address = for_others(link)
    opened_here = urlsplit(st.context.url or "").hostname in (*LOOPBACK, None)
    with st.container(key="invitation"):
        if opened_here and st.get_option("server.address") in LOOPBACK:
            problem = "Phones cannot reach this server, because it listens on this computer alone."
        elif urlsplit(address).hostname in LOOPBACK:
            problem = "This server does not know the address that phones should use."
        else:
            code = segno.make(address).png_data_uri(scale=8)
            st.html(f'<img src="{code}" alt="A QR code of the address"><p>{escape(address)}</p>')
            return
        show.say(f"Start it with: {COMMAND}", "caution", problem)
