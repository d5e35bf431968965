"""Every step: light on a laptop, and dark on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.driver import click, visit
from tests.pages.steps import STEPS

LESSONS = [step.link() for step in STEPS]
OTHERS = [
    "",
    "practice",
    "practice?step=Exercises",
    "practice?step=Exercises&exercise=Summary",
    "recap",
    "recap?step=Three+interview+questions",
    "glossary",
    "teach?step=Hands+up",
    "analyse",
    "analyse?source=Warehouse",
    "analyse?source=Running+totals",
    "analyse?source=Typed+numbers&share=true&ending=Yes,+and+this+is+the+only+look",
    "cuped?step=Is+it+honest%3F&reruns=1,000+times&forbidden=true&hood=true",
]
CLASHES = """() => [...document.querySelectorAll('.stVegaLiteChart')].flatMap(chart => {
    const frame = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll('text')]
        .filter(label => label.textContent && label.getAttribute('opacity') !== '0')
        .map(label => [label.textContent, label.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 6;
    return labels.flatMap(([name, box], n) => [
        ...(box.left < frame.left - 3 || box.right > frame.right + 3 ? [`cut: ${name}`] : []),
        ...labels.slice(n + 1).filter(([, other]) => meet(box, other)).map(([other]) => `${name} / ${other}`),
    ]);
})"""
MOVE_TO = """(slider, end) => {
    slider.value = end === 'End' ? slider.max : 0;
    slider.dispatchEvent(new Event('input', {bubbles: true}));
    return new Promise(done => setTimeout(done, 120));
}"""


def each_view(page):
    """Yields whether the view is a laptop's."""
    for scheme, width in (("light", 1366), ("dark", 390)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 768})
        yield width > 390


def assert_nothing_is_cut_overlapping_or_inaccessible(page):
    assert page.evaluate(CLASHES) == []
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    found = Axe().run(page, ".stMain, [data-testid=stSidebarUserContent]").response["violations"]
    serious = [
        (each["id"], node["html"][:200], node["failureSummary"])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
    assert serious == []


@pytest.mark.parametrize("link", LESSONS + OTHERS)
def test_each_step_as_it_opens(page, url, link):
    for laptop in each_view(page):
        visit(page, f"{url}/{link}")
        assert_nothing_is_cut_overlapping_or_inaccessible(page)
        slider = page.locator(".live input")
        for key in ("End", "Home") if slider.count() else ("",):
            if key:
                slider.evaluate(MOVE_TO, key)
            assert page.evaluate(CLASHES) == []
            if laptop and link in LESSONS:
                answer = page.locator(".st-key-words .said:visible").first.bounding_box()
                assert answer["y"] + answer["height"] <= 722  # Next is below this.


@pytest.mark.parametrize(
    ("link", "presses"),
    [
        ("analyse", ["Use the simulated checkout_v2 file", "Run an A/A audit on these rows"]),
        ("practice", ["Ship it", "Drop it"] * 5),
        ("sequential?looks=14", ["More settings", "Under the hood"]),
    ],
)
def test_what_comes_after_some_presses(page, url, link, presses):
    for _ in each_view(page):
        visit(page, f"{url}/{link}")
        for name in presses:
            click(page, name)
        page.wait_for_timeout(600)  # For the folds to finish opening.
        assert_nothing_is_cut_overlapping_or_inaccessible(page)
