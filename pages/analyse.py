"""Your own test: the right answer, or the reason why there is none."""

from contextlib import nullcontext

from pages.parts import browser, lesson_page
from pages.tools.analyse import (
    fields,
    file_route,
    planned,
    totals_route,
    typed_route,
    warehouse_route,
)
from pages.tools.analyse.frame import Frame

FILE = "A file"
ROUTES = {
    FILE: file_route.draw,
    fields.TYPED: typed_route.draw,
    "Warehouse": warehouse_route.draw,
    "Running totals": totals_route.draw,
}

lesson_page.heading("Analyse", "What does your own test say?")
fields.open_link()
planned.adopt()
frame = Frame(route := fields.route(list(ROUTES)))
with frame.questions if route == FILE else nullcontext():
    planned.banner(
        offer_to_keep=route != fields.TYPED, has_guardrails=route in (FILE, fields.TYPED)
    )
ROUTES[route](frame)
frame.settle()
browser.follow(planned.link() | fields.link().whole_query)
