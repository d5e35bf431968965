"""Analyse is told who was in the test, when they entered and what counts."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from data.tables.values import RULES
from pages.tools.analyse.box import MORE_METRICS
from pages.tools.analyse.direction import HIGHER, LOWER
from pages.tools.analyse.ending import ONLY_LOOK
from tests.browser.driver import click, download, enter, pick, settle, text, upload, visit

WHO, WHEN, WHAT, WITHIN = "Who was in", "When did they", "What counts?", "Within how many"


@pytest.fixture
def files(tmp_path):
    """Simulated users who enter over 20 days. 10% and 14% of them pay 5, two days later."""
    number = np.arange(4000)
    is_new, place = number % 2, number // 2 % 100
    users = pd.DataFrame(
        {"user_id": [f"u{n}" for n in number], "arm": np.where(is_new, "new", "control")}
    )
    users["entered"] = pd.Timestamp("2026-03-02") + pd.to_timedelta(number // 200, "D")
    users["converted"] = 1 * (place < 10 + 4 * is_new)
    buyers = users[users.converted == 1]
    paid = buyers.assign(at=buyers.entered + pd.Timedelta("2D"), revenue=5, event="paid")
    seen = users.assign(at=users.entered, event="seen")
    tables = {
        "users": users.assign(errors=number % 7),
        "assigned": users[["user_id", "arm", "entered"]],
        "paid": paid[["user_id", "at", "revenue"]],
        "log": pd.concat([seen, paid])[["user_id", "arm", "event", "at", "revenue"]],
        "orders": paid.assign(order_id=range(len(paid)))[["order_id", "user_id", "arm", "revenue"]],
    }
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    return {name: tmp_path / f"{name}.csv" for name in tables}


def by_arm(page):
    settle(page)
    return page.get_by_role("group", name="Users and means by arm").locator("td").all_inner_texts()


def answer_in(page, label):
    return page.get_by_role("combobox", name=label).input_value()


def finish(page):
    click(page, HIGHER)
    click(page, ONLY_LOOK)


def has_a_verdict(page):
    settle(page)
    return page.locator(".said.decision").is_visible()


def downloaded_means(page, monkeypatch, folder):
    monkeypatch.chdir(folder)
    exec(download(page, "Python").decode(), names := {})
    return names["analysis"].findings[0].means


def test_a_clean_table_takes_two_answers_and_its_scorecard_is_on_the_first_screen(page, url, files):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, f"{url}/analyse")
    upload(page, files["users"])
    finish(page)
    assert by_arm(page) == ["control", "2,000", "10%", "new", "2,000", "14%"]
    decision = page.locator(".said.decision").bounding_box()
    for label in (WHO, WHEN, WHAT, WITHIN):
        assert 0 < page.get_by_role("combobox", name=label).bounding_box()["y"] < decision["y"]
    scorecard = page.get_by_role("group", name="Scorecard").bounding_box()
    assert scorecard["y"] + scorecard["height"] < 768


def test_a_log_waits_for_who_and_for_the_window(page, url, files, tmp_path, monkeypatch):
    visit(page, f"{url}/analyse")
    upload(page, files["log"])
    assert "Answer above: Who was in the test?" in text(page)
    pick(page, WHO, "Those who did “seen”")
    assert answer_in(page, WHEN) == "At their first “seen”" and not answer_in(page, WITHIN)
    page.get_by_role("combobox", name=WITHIN).fill("12")
    page.keyboard.press("Enter")
    settle(page)
    pick(page, "How to combine", RULES["sum"])
    finish(page)
    assert by_arm(page) == ["control", "1,000", "0.5", "new", "1,000", "0.7"]
    assert "2,000 users have not had 12 days yet" in text(page)
    assert "Who was in the test? Those who did “seen”" in download(page, "Report (HTML)").decode()
    assert downloaded_means(page, monkeypatch, tmp_path) == approx((0.5, 0.7))


@pytest.mark.parametrize("first", ["both", "assigned", "paid"])
def test_two_tables_come_together_or_in_either_order(
    page, url, files, first, tmp_path, monkeypatch
):
    visit(page, f"{url}/analyse")
    if first == "both":
        upload(page, files["paid"], files["assigned"])
        pick(page, "Your answer", "Who was in the test: assigned.csv. What happened: paid.csv")
    else:
        upload(page, files[first])
        pick(page, WHO, "The ids in another table")
        other, uploader = ("paid", 2) if first == "assigned" else ("assigned", 1)
        upload(page, files[other], uploader=uploader)
    pick(page, WITHIN, "Any time after")
    pick(page, "How to combine", RULES["any"])
    finish(page)
    assert by_arm(page) == ["control", "2,000", "10%", "new", "2,000", "14%"]
    assert downloaded_means(page, monkeypatch, tmp_path) == approx((0.10, 0.14))


def test_a_list_of_orders_takes_the_arms_sizes_and_the_next_file_does_not(
    page, url, files, tmp_path, monkeypatch
):
    visit(page, f"{url}/analyse")
    upload(page, files["orders"])
    assert not answer_in(page, WHO)
    pick(page, WHO, "More users than are listed here")
    enter(page, "All users in `control`", "2,000")
    enter(page, "All users in `new`", 2000)
    finish(page)
    assert by_arm(page) == ["control", "2,000", "0.5", "new", "2,000", "0.7"]
    assert downloaded_means(page, monkeypatch, tmp_path) == approx((0.5, 0.7))
    upload(page, files["orders"])
    click(page, "Keep these choices")
    assert "Type each arm's size" in text(page) and not has_a_verdict(page)


def test_a_guardrail_is_set_in_one_place_that_stays_open(page, url, files):
    visit(page, f"{url}/analyse")
    upload(page, files["users"])
    finish(page)
    click(page, MORE_METRICS)
    pick(page, "Other metrics", "errors")
    pick(page, "What is `errors` for?", "A guardrail")
    assert "A guardrail is not complete" in text(page) and not has_a_verdict(page)
    fold = page.locator(".stExpander").filter(has_text=MORE_METRICS)
    fold.get_by_text(LOWER).click()
    enter(page, "Margin: the harm that you accept, %", 10)
    assert "It does not make errors 10% worse" in text(page)
    assert fold.get_by_text(LOWER).is_visible()


def test_no_old_verdict_shows_while_a_new_upload_waits_or_is_refused(page, url, files, tmp_path):
    visit(page, f"{url}/analyse")
    upload(page, files["users"])
    finish(page)
    upload(page, files["paid"], files["assigned"])
    assert "Which hold the test?" in text(page) and not has_a_verdict(page)
    click(page, "Go back to it")
    assert has_a_verdict(page)
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 * 2**20)
    page.locator("input[type=file]").set_input_files(huge)
    page.locator("[data-testid=stFileChipIconError]").wait_for()
    assert not has_a_verdict(page) and "14%" not in text(page)


def test_a_released_link_keeps_its_exposure_and_its_date_and_counts_every_event(page, url, files):
    visit(page, f"{url}/plan?start=2026-03-02&guardrails=")
    click(page, "Open Analyse with this plan")
    answers = urlencode({"exposure": "seen", "rule:revenue": "sum"})
    visit(page, released := f"{page.url}&{urlencode({'keep': 'true', 'prepare:file': answers})}")
    upload(page, files["log"])
    assert by_arm(page) == ["control", "2,000", "0.5", "new", "2,000", "0.7"] and has_a_verdict(
        page
    )
    visit(page, f"{released}&{urlencode({'joined:file:at': '(none)'})}")
    upload(page, files["log"])
    assert answer_in(page, WHEN) == "Not known"


def test_a_click_while_a_file_is_being_read_does_not_lose_the_file(page, url, files):
    def relay(browser):
        server, with_the_file = browser.connect_to_server(), []

        def to_server(message):
            server.send(message)
            if b"users.csv" in message:
                with_the_file.append(message)

        def to_browser(message):
            browser.send(message)
            # Until the run has ended, any click sends the old uploader's file again.
            if with_the_file and b"In use:" in message:
                server.send(with_the_file.pop())

        browser.on_message(to_server)
        server.on_message(to_browser)

    page.route_web_socket("**/stream", relay)
    visit(page, f"{url}/analyse")
    upload(page, files["users"])
    finish(page)
    assert by_arm(page) == ["control", "2,000", "10%", "new", "2,000", "14%"] and has_a_verdict(
        page
    )
