"""Back, reload, double clicks, and from any page to any other."""

import re
from itertools import permutations

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    ROOT,
    back,
    click,
    download,
    enter,
    open_from_sidebar,
    query,
    settle,
    text,
    visit,
)

UNPLANNED = "No, and there is no plan"
DOC_LINKS = {
    link
    for file in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
    for link in re.findall(
        r"\(http://localhost:8501/(\w+\?[^)\s]*)\)", file.read_text(encoding="utf-8")
    )
}
# Each page with changed settings. Many of them share a name in the link.
PAGES = {
    "Basics": "basics?step=How+sure%3F&users=8000",
    "CUPED": "cuped?step=Is+it+honest%3F&metric=Conversion&seed=3",
    "Sequential": "sequential?step=The+simulator&looks=5&alpha=1%25&seed=4",
    "Bayesian": "bayesian?step=A+wrong+choice&counts=Typed&users_a=900&lower=true",
    "Recap": "recap?step=Your+plan",
    "Plan": "plan?kind=An+amount&mde=5&looks=Every+2+weeks&alpha=10%25&start=2030-01-07",
    "Analyse": (
        "analyse?source=Typed+numbers&share=numbers&users_a=1010&conversions_a=100&users_b=1000"
        "&conversions_b=130&ending=No,+and+there+is+no+plan&mde=0.03"
    ),
    "Practice": "practice?step=Ship+or+wait&seed=42&moves=8s3",
    "Predictions": "predictions?step=Folds&model=Linear&seed=5",
    "Pitfalls": "pitfalls?step=Measure+rho&rho=0.7",
    "Run a class": "teach?step=A+fair+line&looks=7&seed=6",
}


def go(page, link):
    """Follow a link within the visit."""
    page.locator(".stMain").evaluate(
        "(main, href) => main.appendChild(Object.assign(document.createElement('a'), {href}))", link
    )
    page.locator(".stMain > a").evaluate(
        "link => { link.dataset.go = ''; link.click(); link.remove(); }"
    )
    settle(page)


def screen(page):
    """A chart's labels are in no fixed order."""
    return page.url, sorted(page.inner_text(".stMain").splitlines())


def test_every_pair_of_pages_keeps_its_own_settings(page, url):
    visit(page, url)
    left = {}
    for name, link in PAGES.items():
        go(page, link)
        left[name] = screen(page)
    pairs, here = set(permutations(PAGES, 2)), name
    while pairs:
        there = min((b for a, b in pairs if a == here), default=min(pairs)[0])
        open_from_sidebar(page, there)
        assert screen(page) == left[there], (here, there)
        pairs.discard((here, there))
        here = there


def test_plan_and_analyse_each_keep_their_own_mde(page, url):
    visit(page, f"{url}/plan")
    enter(page, "MDE, % lift", 5)
    open_from_sidebar(page, "Analyse")
    click(page, "Typed numbers")
    click(page, "Put these numbers in the link")
    click(page, "Fill in a made-up example")
    click(page, UNPLANNED)
    field = page.get_by_label("Your MDE").and_(page.locator("input"))
    expect(field).to_have_value("")
    field.fill("0.03")
    field.blur()
    assert "Carry on" in text(page)
    open_from_sidebar(page, "Plan")
    assert "a true lift of +5.00%" in text(page) and set(query(page)) == {"mde", "start"}


def test_a_step_opens_on_its_own_settings_after_another_with_the_same_names(page, url):
    visit(page, f"{url}/sequential?step=The+simulator&rule=Pocock&looks=3")
    go(page, "sequential?step=Replay+checkout_v2&cuped=true")
    open_from_sidebar(page, "Bayesian")
    click(page, "Prior to posterior", exact=False)
    assert "the data say +1.57%" in text(page) and query(page) == {"step": "Prior to posterior"}
    open_from_sidebar(page, "Run a class")
    click(page, "A fair line")
    assert "Looks: 14" in text(page) and query(page) == {"step": "A fair line", "rule": "Peeking"}


def test_back_returns_to_each_screen_as_it_was_left(page, url):
    visit(page, f"{url}/cuped")
    entries, screens = page.evaluate("history.length"), []
    for change, leave in (
        (lambda: click(page, "The best θ"), lambda: click(page, "Next: How much", exact=False)),
        (lambda: page.locator(".live input").press("Home"), lambda: click(page, "Days saved")),
        (lambda: click(page, "Conversion"), lambda: open_from_sidebar(page, "Glossary")),
    ):
        change()
        screens.append((text(page), page.url))
        leave()
    assert page.evaluate("history.length") == entries + 3
    for screen in reversed(screens):
        back(page)
        assert (text(page), page.url) == screen
    page.go_forward()
    assert (text(page), page.url) == screens[1]


def test_an_interview_answer_lasts_for_the_visit(page, url):
    visit(page, f"{url}/recap?step=Three+interview+questions")
    page.get_by_label("Your answer to question 2").fill("Plan the looks.")
    open_from_sidebar(page, "Glossary")
    back(page)
    expect(page.get_by_label("Your answer to question 2")).to_have_value("Plan the looks.")
    expect(page.get_by_label("Your answer to question 1")).to_have_value("")


def test_a_game_survives_a_reload_back_and_new_noise_in_a_lab(page, url):
    visit(page, f"{url}/practice?seed=42")
    for move in ("Wait a week", "Ship it", "Wait a day"):
        click(page, move)
    game = text(page)
    assert "Test 2 of 10" in game and "You shipped test 1 on day 8" in game
    page.reload()
    assert text(page) == game
    open_from_sidebar(page, "Glossary")
    back(page)
    assert text(page) == game
    go(page, "pitfalls?step=A/A+audit")
    click(page, "New random users")
    open_from_sidebar(page, "Practice")
    assert text(page) == game


def test_exercises_say_right_or_wrong_and_keep_their_score(page, url):
    visit(page, f"{url}/practice?step=Exercises")
    for answer, verdict in (("About 30%", "Wrong."), ("None", "Right.")):
        click(page, answer)
        click(page, "Check my answer")
        assert verdict in text(page)
        click(page, "See it in the app")
        back(page)
        click(page, "Next exercise")
    page.reload()
    assert "1 right, of 2 answered" in text(page)


@pytest.mark.parametrize("pause", [0, 250])
@pytest.mark.parametrize(
    ("link", "button", "after"),
    [("practice", "Ship it", "Test 2 of 10"), ("basics", "Next:", "Step 2 of")],
)
def test_a_double_click_is_one_decision(page, url, link, button, after, pause):
    visit(page, f"{url}/{link}")
    page.locator("button, a").filter(has_text=button).hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause)
    assert after in text(page)


def test_a_download_has_the_text_that_was_just_typed(page, url):
    visit(page, f"{url}/plan?start=2030-01-07")
    page.get_by_label("The change").fill("A bluer button")
    plan = download(page, "Download the pre-registration").decode()
    assert "Pre-registration: A bluer button" in plan
    assert "| 2 | Sun 2030-01-20 | 20,500 | 2.863 | p < 0.0042 |" in plan


def test_on_a_phone_the_sidebar_closes_and_next_opens_the_top_of_the_step(page, url):
    page.set_viewport_size({"width": 390, "height": 768})
    visit(page, url)
    page.get_by_test_id("stExpandSidebarButton").click()
    open_from_sidebar(page, "Sequential")
    expect(page.locator(".stSidebar")).to_have_attribute("data-collapsed", "true")
    page.locator(".said:visible").last.scroll_into_view_if_needed()
    click(page, "Next:", exact=False)
    expect(page.locator(".stMain h2")).to_be_in_viewport()
    expect(page.locator(".stMain h2")).to_be_focused()


def test_a_phone_shows_the_games_chart_figures_and_moves_at_once(page, url):
    page.set_viewport_size({"width": 390, "height": 768})
    visit(page, f"{url}/practice")
    chart, move = (
        page.locator("svg.marks").bounding_box(),
        page.get_by_text("Drop it", exact=True).bounding_box(),
    )
    assert 0 < move["y"] + move["height"] - chart["y"] < 720


def test_a_chosen_dark_theme_survives_a_reload_on_another_page(page, url):
    visit(page, url)
    page.get_by_test_id("stMainMenu").locator("button").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.keyboard.press("Escape")
    open_from_sidebar(page, "Glossary")
    page.reload()
    expect(page.locator(".stApp")).to_have_css("background-color", "rgb(20, 28, 43)")


def test_the_presenter_switch_lasts_across_pages(page, url):
    visit(page, f"{url}/cuped")
    page.get_by_text("Presenter").click()
    settle(page)
    go(page, "sequential?step=The+simulator")
    assert "22.0%" not in text(page) and query(page)["presenter"] == "true"
    click(page, "Reveal the answer")
    assert "22.0%" in text(page)
    click(page, "Stop presenting")
    assert page.locator(".stSidebar").is_visible() and "presenter" not in query(page)


def test_each_link_in_the_docs_lands_on_the_settings_that_it_names(page, url):
    for link in sorted(DOC_LINKS):
        page.goto(f"{url}/{link}")
        named = query(page)
        settle(page)
        assert named.items() <= query(page).items()
