"""The live slider: the picture and the words follow it, with no call to the server."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import CHART, click, download, picture, query, serve, settle, text, visit

SLIDER, WORDS = ".live input", "[data-frame]:visible"


@pytest.mark.parametrize(
    "link", ["cuped", "sequential?step=The+simulator", "pitfalls?step=Ratios", "plan"]
)
def test_a_held_slider_redraws_with_no_call_to_the_server(page, url, link):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit(page, f"{url}/{link}")
    box, seen, calls = page.locator(SLIDER).bounding_box(), set(), len(sent)
    page.locator(CHART).evaluate_all("charts => charts.forEach(chart => { chart.first = true; })")
    page.mouse.move(box["x"] + 3, box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.3, 0.6, 0.99):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        seen.add((str(picture(page)), page.inner_text(WORDS)))
    assert len(sent) == calls and all(len(set(each)) == 3 for each in zip(*seen, strict=True))
    held, before = (sorted(picture(page)), page.inner_text(WORDS)), page.url
    page.mouse.up()
    page.wait_for_url(lambda now: now != before)
    assert page.locator(CHART).evaluate_all("charts => charts.every(chart => chart.first)")
    visit(page, page.url)
    assert (sorted(picture(page)), page.inner_text(WORDS)) == held


def test_the_keyboard_moves_it_and_a_screen_reader_has_its_name_value_and_figures(page, url):
    def spoken():
        settle(page)
        nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
        return " ".join(node["name"]["value"] for node in nodes if "name" in node)

    visit(page, f"{url}/cuped")
    slider = page.get_by_role("slider", name="θ, the slope of the line")
    assert "to $15.00" in spoken()
    for _ in range(16):
        slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "0.80")
    assert "to $9.00" in spoken() and query(page)["theta"] == "0.8"


def test_a_finger_drags_it(browser, url):
    page = browser.new_page(viewport={"width": 390, "height": 768}, has_touch=True)
    visit(page, f"{url}/sequential?step=The+simulator&looks=1")
    page.locator(SLIDER).evaluate("slider => slider.scrollIntoView({block: 'end'})")
    box, touch = page.locator(SLIDER).bounding_box(), page.context.new_cdp_session(page)
    for kind, x in (("touchStart", 8), ("touchMove", 60), ("touchMove", box["width"] - 2)):
        point = {"x": box["x"] + x, "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(page.locator(WORDS)).to_contain_text("100 looks")
    expect(page.locator(CHART)).to_be_in_viewport(ratio=0.95)
    page.close()


def test_play_pause_and_a_single_step(page, url):
    visit(page, f"{url}/sequential?step=Replay+checkout_v2&day=1")
    page.get_by_role("button", name="+1: one step forward").click()
    assert "Lift on day 2" in text(page)
    click(page, "Play")
    expect(page.locator(WORDS)).to_contain_text("Lift on day 4")
    click(page, "Pause")
    day = query(page)["day"]
    page.wait_for_timeout(800)
    assert f"Lift on day {day}" in text(page)


def test_another_control_keeps_the_live_place_and_a_preset_moves_it(page, url):
    visit(page, f"{url}/sequential?step=The+simulator&looks=37")
    assert "Each of the 37 looks" in text(page)
    page.locator(SLIDER).fill("3")
    click(page, "Pocock")
    assert "all 4 looks" in text(page) and query(page)["looks"] == "4"
    click(page, "Peek 100 times")
    assert "Each of the 100 looks" in text(page)
    click(page, "New random users")
    marks = sorted(picture(page))
    visit(page, page.url)
    assert sorted(picture(page)) == marks


def test_a_picture_downloads_as_it_stands(page, url):
    visit(page, f"{url}/sequential?step=Raise+the+line")
    page.locator(SLIDER).press("End")
    click(page, "Save the picture")
    assert b"The line: 3<" in download(page, "SVG")
    assert download(page, "PNG").startswith(b"\x89PNG")


def test_marks_have_tooltips_and_terms_explain_themselves(page, url):
    visit(page, f"{url}/cuped?step=The+past+predicts")
    page.locator(f"{CHART} .mark-symbol.role-mark path").last.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Adjusted: +4.90%")
    page.locator(".prose .term").first.click()
    assert "A number that we knew about each user" in text(page)


@pytest.mark.parametrize("link", ["", "home", "sequential?looks=3", "teach"])
def test_a_cold_server_opens_a_deep_link(page, link):
    with serve() as (url, _):
        visit(page, f"{url}/{link}")
        assert picture(page) and page.get_by_role("link", name="Glossary").is_visible()
        assert not page.get_by_role("dialog").count()
