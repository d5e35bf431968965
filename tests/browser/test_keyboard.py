import pytest

from tests.browser.driver import text, visit
from tests.browser.test_appearance import LESSONS, OTHERS

CONTROLS = """() => [...document.querySelectorAll('.stMain .stElementContainer, .stMain summary')]
    .filter(each => each.checkVisibility() && !each.closest('details:not([open]) > div'))
    .filter(each => each.matches('summary') || !each.querySelector('.stVegaLiteChart')
        && each.querySelector(':is(input, textarea, button):enabled, a[href], .term'))"""
WATCH = f"""() => {{
    window.unreached = new Set(({CONTROLS})());
    document.addEventListener('focusin', ({{target}}) => {{
        unreached.delete(target.closest('summary, .stElementContainer'));
    }});
    return unreached.size;
}}"""


@pytest.mark.parametrize("link", LESSONS[::4] + OTHERS)
def test_tab_reaches_every_control(page, url, link):
    visit(page, f"{url}/{link}")
    assert page.evaluate(WATCH)
    for _ in range(150):
        page.keyboard.press("Tab")
        if not page.evaluate("unreached.size"):
            break
    assert page.evaluate("[...unreached].map(each => each.innerText)") == []


def test_a_lesson_works_from_the_keyboard(page, url):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(selector).and_(page.locator(":focus")).count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    visit(page, f"{url}/sequential?step=The+simulator")
    tab_to(".stRadio input")
    page.keyboard.press("ArrowDown")
    assert "as promised" in text(page)
    page.locator(".live input").focus()
    tab_to(".term")
    assert "A test that reports a difference" in text(page)
    tab_to("a:has-text('Next: Bayesian')")
    page.keyboard.press("Enter")
    page.get_by_text("Which true lifts are likely").wait_for()


def test_the_focus_stays_out_of_a_phones_closed_sidebar(page, url):
    page.set_viewport_size({"width": 390, "height": 768})
    visit(page, f"{url}/plan")
    for _ in range(12):
        page.keyboard.press("Tab")
        assert page.locator(":focus").bounding_box()["x"] >= -1
