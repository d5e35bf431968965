"""Run pages without a browser."""

import json
import re
from html import unescape
from pathlib import Path

from streamlit.testing.v1 import AppTest

SHELL = Path(__file__).parents[2] / "pages" / "_shell.py"
STEPS = {
    "cuped": [
        "The past predicts",
        "Before and after",
        "Why p went up",
        "Days saved",
        "Is it honest?",
    ],
    "sequential": ["The simulator", "A budget", "Replay checkout_v2", "Which rule?"],
    "bayesian": ["Prior to posterior", "A wrong choice", "Peeking is not free"],
    "predictions": ["The ladder", "Folds", "A bad model"],
    "pitfalls": [
        "Measure rho",
        "Sporadic",
        "Outliers",
        "New users",
        "Seasons",
        "Ratios",
        "Triggers",
        "A/A audit",
    ],
    "plan": [""],
}
EVERY_STEP = [(page, step) for page, steps in STEPS.items() for step in steps]


def open_page(page, **settings):
    app = AppTest.from_file(SHELL, default_timeout=60)
    app.query_params.update({key: value for key, value in settings.items() if value})
    app.session_state["_more"] = True
    return app.switch_page(f"{page}.py").run()


def found(app, pattern):
    bodies = "".join(element.proto.body for element in app.get("html"))
    return [unescape(re.sub(r"<[^>]+>", "", each)) for each in re.findall(pattern, bodies)]


def sentences(app):
    return found(app, r'<p class="said.*?</p>')


def headlines(app):
    return found(app, r"<b>.*?</b>")


def charts(app):
    return [json.loads(element.proto.spec) for element in app.get("vega_lite_chart")]
