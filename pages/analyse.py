"""Your own test: the right answer, or the reason why there is none."""

from pages.parts import browser, lesson_page
from pages.tools.analyse import (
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

lesson_page.heading("Analyse", "What does your own test say?")
link = fields.open_link()
link.query |= planned.adopt()
ROUTES[fields.route(list(ROUTES))]()
browser.follow(link.query)
