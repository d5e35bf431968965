"""The class by a clicker's keys, and the course from a folder."""

import sys
from subprocess import run

import pytest

from pages.classroom.site.documents import file_name
from pages.classroom.slots import HANDS_UP, SLOTS
from pages.parts import reel
from pages.parts.scene import Step
from pages.steps import course
from pages.steps.sequential import rules, simulator
from tests.browser.driver import ROOT, RUN_APP, picture, query, serve, settle, text, visit
from tests.pages.steps import figures

# What each step's picture, words and alt text may say only after its Reveal.
ANSWERS = {
    "The experiment": "+1.57%",
    "Chance": "4 of 1,000",
    "Noise": "23.7%",
    "Head start": "head start",
    "Honesty": "3 of 1,000",
    "Hands up": "22.0%",
    "A fair line": "±2.11",
    "Early stop": "Stop: day 3",
    "Belief": "88.0%",
    "Still peeking": "19.2%",
}


SAID = "[data-frame]:not([hidden]) .said"


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def all_that_is_said(page):
    return text(page) + page.locator(".stMain").aria_snapshot()


@pytest.mark.parametrize(
    ("width", "height", "on", "back"),
    [(1366, 768, "PageDown", "PageUp"), (1920, 1080, "ArrowRight", "ArrowLeft")],
)
def test_the_class_runs_by_keys_and_gives_nothing_away(page, url, width, height, on, back):
    page.set_viewport_size({"width": width, "height": height})
    visit(page, f"{url}/teach?presenter=true")
    for slot in SLOTS:
        assert query(page)["step"] == slot.name and not page.locator(".stSidebar").is_visible()
        assert ANSWERS[slot.name] not in all_that_is_said(page) and not page.locator(SAID).count()
        press(page, on)
        page.locator(SAID).wait_for()
        assert ANSWERS[slot.name] in all_that_is_said(page)
        charts = [each.bounding_box() for each in page.locator("svg.marks").all()]
        assert sum(box["width"] * box["height"] for box in charts) >= width * height / 2
        point = page.locator(SAID).bounding_box()
        assert point["y"] + point["height"] <= page.locator(".way-on").bounding_box()["y"] + 1
        press(page, on)
    assert query(page)["step"] == "Recap"
    press(page, back)
    assert "A posterior does not make peeking free" in text(page)
    visit(page, page.url)
    assert "A posterior does not make peeking free" in text(page)
    press(page, back)
    assert ANSWERS[SLOTS[-1].name] not in all_that_is_said(page)


def test_a_students_own_test_survives_a_reload(page, url):
    visit(page, f"{url}/teach?step={HANDS_UP}&day=14")
    own = picture(page)
    assert "Phones cannot reach this server" in text(page)
    visit(page, page.url)
    assert picture(page) == own
    visit(page, f"{url}/teach?step={HANDS_UP}&day=14")
    assert picture(page) != own


def test_hands_up_shows_the_address_that_students_reach(page):
    # Another loopback address stands in for the room's, so that the test listens on no network.
    flags = ["--server.address", "127.0.0.2", "--browser.serverAddress", "class.example"]
    with serve([*RUN_APP, *flags], host="127.0.0.2") as (url, _):
        visit(page, f"{url}/teach?step={HANDS_UP}")
        assert f"http://class.example:{url.rpartition(':')[2]}/teach?step=Hands+up" in text(page)
        assert page.get_by_alt_text("A QR code").is_visible()


def shown(page):
    page.wait_for_function("window.site.variant")
    page.evaluate("site.drawing")
    return page.locator("[data-frame]:not([hidden]) .headlines b").all_inner_texts()


def test_the_exported_course_works_from_a_folder(browser, tmp_path):
    run([sys.executable, ROOT / "__main__.py", "export", tmp_path / "site"], check=True)
    assert sum(file.stat().st_size for file in tmp_path.rglob("*")) < 25e6
    page, asked, errors = browser.new_page(viewport={"width": 1366, "height": 768}), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((tmp_path / "site" / "index.html").as_uri())
    page.get_by_text("Start the course").click()
    for screen in course.PATH:
        page.wait_for_url(f"**/{file_name(screen)}.html")
        if isinstance(screen, Step):
            assert shown(page) == figures(screen) and page.locator(".role-mark > *").count()
            if stops := reel.stops(screen, screen.opening_settings):
                page.locator(".live input").press("End")
                assert shown(page) == figures(screen, **{screen.live: stops[-1]})
        if screen is simulator.STEP:
            page.get_by_text("A real effect").click()
            page.locator("[data-frame]:not([hidden])").get_by_text("B really is better").wait_for()
            assert shown(page) == figures(screen, rule=rules.OBF, effect=1.0)
        page.locator(".way-on .button").click()
    assert "need Python" in page.inner_text("main")
    assert not errors and all(each.startswith(("file:", "data:")) for each in asked)
    page.close()


def test_an_export_does_not_write_over_other_files(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert run(
        [sys.executable, ROOT / "__main__.py", "export", tmp_path], capture_output=True
    ).returncode
    assert (tmp_path / "index.html").read_text() == "mine"
