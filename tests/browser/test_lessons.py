import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from pages.steps.practice.exercise_bank import EXERCISES
from tests.browser.driver import CHART, ROOT, click, enter, picture, serve, settle, text, visit

DOC_LINKS = sorted(
    {
        link
        for file in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
        for link in re.findall(
            r"\(http://localhost:8501/([^)\s]*)\)", file.read_text(encoding="utf-8")
        )
    }
)


def nudge(page):
    page.get_by_role("slider").first.press(
        "PageUp" if page.url.count("bayesian") == 0 else "PageDown"
    )


@pytest.mark.parametrize(
    "name", ["cuped", "sequential", "bayesian", "predictions", "pitfalls", "plan", "teach"]
)
def test_a_cold_deep_link_opens_and_its_slider_moves_the_chart(page, name):
    with serve() as (url, _):
        visit(page, f"{url}/{name}")
        before, link = picture(page), page.url
        nudge(page)
        page.wait_for_url(lambda now: now != link)
        page.wait_for_timeout(500)
        after = picture(page)
        assert before and after != before
        assert page.get_by_role("link", name="Glossary").is_visible()
        words = text(page)
        visit(page, page.url)
        assert text(page) == words
        assert len(picture(page)) == len(after)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "Can we be sure sooner?"),
        ("home", "May I look early?"),
        ("analyse", "5,000,000 rows"),
        ("practice", "Days left"),
        ("glossary", "协变量"),
    ],
)
def test_the_other_pages_open_cold(page, name, words):
    with serve() as (url, _):
        visit(page, f"{url}/{name}")
        assert words in text(page)
        assert not page.get_by_role("dialog").count()


@pytest.mark.parametrize("link", [*DOC_LINKS, *(exercise.link for exercise in EXERCISES)])
def test_a_link_lands_on_the_settings_that_it_names(page, url, link):
    """A bound control drops a value that it cannot take from the link, and shows one that it can."""
    visit(page, f"{url}/{link}")
    named = dict(parse_qsl(urlsplit(link).query))
    assert named.items() <= dict(parse_qsl(urlsplit(page.url).query)).items()
    assert not page.get_by_role("dialog").count()
    for key, value in named.items():
        control = page.locator(f".st-key-{key}")
        chosen = control.locator(
            "[aria-checked=true], [aria-pressed=true], label:has(:checked), "
            "[data-testid=stSliderThumbValue]"
        )
        shown = [
            *chosen.all_inner_texts(),
            *(each.input_value() for each in control.locator("input:not([type=radio])").all()),
        ]
        assert chosen.count() if value == "true" else any(value in each for each in shown), (
            key,
            shown,
        )


@pytest.mark.parametrize(
    "link",
    [
        "cuped?step=&theta=nan",
        "cuped?step=Nowhere&theta=-4",
        "sequential?looks=1e9&rule=%3Cb%3E&seed=x&tests=",
        "bayesian?step=A+wrong+choice&counts=Typed&users_a=-1&beta=My+own&prior_yes=nan",
        "plan?rate=nan&weekly=0&mde=inf&start=never&looks=",
        "practice?seed=0.5&step=",
        "teach?step=9",
        "analyse?source=Typed+numbers&share=true&users_a=x&plan_users=nan&plan_looks=4&plan_alpha=0.05&plan_share=50&plan_line=obf",
    ],
)
def test_a_link_with_a_bad_value_gives_a_working_page(page, url, link):
    visit(page, f"{url}/{link}")
    assert picture(page) or "planned end" in text(page)


def test_try_this_and_fresh_noise_enter_the_link(page, url):
    visit(page, f"{url}/sequential")
    click(page, "A real effect")
    click(page, "Fresh noise")
    marks = picture(page)
    assert dict(parse_qsl(urlsplit(page.url).query)) == {
        "rule": "O'Brien–Fleming",
        "effect": "1",
        "tests": "Many tests",
        "seed": "2",
    }
    visit(page, page.url)
    assert picture(page) == marks


def test_the_presenter_switch_lasts_across_pages(page, url):
    visit(page, f"{url}/cuped")
    page.get_by_text("Presenter").click()
    settle(page)
    page.get_by_role("link", name="Sequential").click()
    page.get_by_text("Reveal the answer").wait_for()
    assert "22.0%" not in text(page)
    click(page, "Reveal the answer")
    assert "22.0%" in text(page)


def test_a_whole_game(page, url):
    visit(page, f"{url}/practice?seed=7")
    for number in range(1, 11):
        assert f"Test {number} of 10" in text(page)
        click(page, "Wait a week")
        click(page, "Wait a day")
        click(page, "Ship it" if number < 4 else "Drop it")
    said = text(page)
    assert "You shipped 3 tests" in said and "Average of 4,000 games" in said
    assert re.search(r"You\t\d\t\d\t90\t", said)
    page.reload()
    assert "Test 1 of 10" in text(page)


def test_an_exercise_explains_the_answer_that_was_chosen(page, url):
    visit(page, f"{url}/practice?{urlencode({'step': 'Exercises'})}")
    click(page, "About 30%")
    click(page, "Commit to it")
    with page.expect_popup() as opened:
        click(page, "Find out, in a new tab")
    assert "9.0%" in text(opened.value)
    click(page, "Explain my answer")
    assert "That is rho itself" in text(page)


def test_a_plan_downloads_and_its_link_opens_analyse(page, url):
    visit(page, f"{url}/plan?start=2030-01-07")
    with page.expect_download() as download:
        click(page, "Download the pre-registration")
    plan = download.value.path().read_text(encoding="utf-8")
    assert "| 2 | Sun 2030-01-20 | 20,500 | 2.863 | p < 0.0042 |" in plan
    visit(page, re.search(r"\((http.*)\)", plan)[1])
    click(page, "Typed numbers")
    enter(page, "A, the control: users", 10_250)
    enter(page, "B, the treatment: users", 10_250)
    enter(page, "Users at each earlier look", "10,250")
    assert "line of ±2.863" in text(page)


def spoken_figures(page):
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    names = [node["name"]["value"] for node in tree["nodes"] if "name" in node]
    marks = page.locator(f"{CHART} .role-mark text[aria-label]").all()
    return [name for mark in marks if (name := mark.get_attribute("aria-label")) in names]


@pytest.mark.parametrize("name", ["cuped", "sequential", "bayesian"])
def test_a_first_slider_updates_the_chart_in_place_and_for_screen_readers(page, url, name):
    visit(page, f"{url}/{name}?{'tests=Many+tests' if name == 'sequential' else ''}")
    charts = page.locator(CHART)
    charts.evaluate_all("charts => charts.forEach(chart => { chart.first = true; })")
    before = spoken_figures(page)
    for _ in range(3):
        nudge(page)
    page.wait_for_timeout(600)
    settle(page)
    assert charts.evaluate_all("charts => charts.every(chart => chart.first)")
    assert before and spoken_figures(page) not in ([], before)


def test_a_folded_setting_lasts_when_its_fold_closes(page, url):
    visit(page, f"{url}/sequential")
    usual = picture(page)
    click(page, "More settings")
    assert picture(page) == usual
    page.locator(".st-key-alpha").get_by_role("slider").press("Home")
    page.get_by_text("the promised 1%").wait_for()
    chosen = picture(page)
    click(page, "More settings")
    assert picture(page) == chosen != usual and "alpha=1%25" in page.url
    visit(page, page.url)
    assert picture(page) == chosen


def test_a_class_steps_link_keeps_a_setting_that_is_the_lessons_default(page, url):
    visit(page, f"{url}/teach?step=A+fair+line")
    assert "O'Brien–Fleming: ends at" in text(page)
    click(page, "Peeking")
    marks = picture(page)
    visit(page, page.url)
    assert picture(page) == marks and "Peeking: ±1.96" in text(page)


@pytest.mark.parametrize(
    ("link", "answer"),
    [
        ("teach?", "The best θ"),
        ("teach?step=Honesty", "forbidden"),
        ("teach?step=Belief", "99.4%"),
        ("teach?step=Still+peeking", "19.2%"),
        ("teach?step=A+fair+line", "Nothing changed"),
        ("cuped?step=Days+saved", "9.3"),
    ],
)
def test_a_presenter_reveals_the_answer_within_the_screen(page, url, link, answer):
    visit(page, f"{url}/{link}&presenter=true")
    assert answer not in text(page)
    click(page, "Reveal the answer")
    assert answer in text(page) and not page.locator(".term span:visible").count()
    box = page.locator(".said").last.bounding_box()
    assert box["y"] + box["height"] <= 768


def test_next_opens_the_top_of_the_step_on_a_phone(page, url):
    page.set_viewport_size({"width": 390, "height": 768})
    visit(page, f"{url}/sequential")
    for step in ("A budget", "Replay checkout_v2", "Which rule?"):
        click(page, f"Next: {step}")
        expect(page.locator(".stMain h2")).to_be_in_viewport()
        expect(page.locator(".stMain h2")).to_be_focused()


def test_a_phone_shows_the_games_chart_figures_and_moves_at_once(page, url):
    page.set_viewport_size({"width": 390, "height": 768})
    visit(page, f"{url}/practice")
    chart, move = (
        page.locator(CHART).bounding_box(),
        page.get_by_text("Drop it", exact=True).bounding_box(),
    )
    assert 0 < move["y"] + move["height"] - chart["y"] < 700


def test_a_bar_and_a_dot_have_tooltips(page, url):
    visit(page, f"{url}/cuped")
    page.locator(f"{CHART} .mark-rect.role-mark path").first.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Plain, 0 visits")
    page.locator(f"{CHART} .mark-symbol.role-mark path").last.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Adjusted: +4.90%")


def test_a_chart_whose_dots_come_and_go_matches_a_fresh_one(page, url):
    visit(page, f"{url}/sequential?looks=60&rule=Pocock")
    for name in ("Many tests", "One test", "Peeking"):
        click(page, name)
        fresh = page.context.new_page()
        visit(fresh, page.url)
        assert picture(page) == picture(fresh)
        fresh.close()
