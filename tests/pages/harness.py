"""Run pages without a browser."""

import re
from html import unescape
from pathlib import Path

from streamlit.testing.v1 import AppTest

SHELL = Path(__file__).parents[2] / "pages" / "_shell.py"


def open_page(page, **query):
    app = AppTest.from_file(SHELL, default_timeout=60)
    app.query_params.update({key: value for key, value in query.items() if value})
    return app.switch_page(f"{page}.py").run()


def found(app, pattern):
    bodies = "".join(element.proto.body for element in app.get("html"))
    bodies = re.sub(r"<div data-frame hidden>.*?(?=<div data-frame|$)", "", bodies)
    return [unescape(re.sub(r"<[^>]+>", "", each)) for each in re.findall(pattern, bodies)]


def sentences(app):
    return found(app, r'<p class="said.*?</p>')


def headlines(app):
    return found(app, r"<b>.*?</b>")
