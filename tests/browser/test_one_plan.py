"""From Plan's link to a decision."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from data.tables.row_meaning import MEANINGS
from pages.tools.analyse.direction import HIGHER
from pages.tools.analyse.ending import ONLY_LOOK
from tests.browser.driver import click, enter, pick, query, text, upload, visit


def follow(page, url, query=""):
    visit(page, f"{url}/plan?{query}")
    click(page, "Open Analyse with this plan")


def type_in(page, users, conversions):
    click(page, "Typed numbers")
    for label, value in zip(
        ("A, the control: users", "B, the treatment: users", "A: conversions", "B: conversions"),
        (users, users, *conversions),
        strict=True,
    ):
        if not page.get_by_label(label, exact=True).first.is_visible():
            click(page, "The set-up")
        enter(page, label, value)


def decision(page):
    text(page)
    return page.locator(".said.decision").inner_text()


@pytest.mark.parametrize(
    ("query", "users", "conversions", "said", "under_the_hood"),
    [
        ("lower=true", 10_000, (1000, 1250), "Do not ship B. B is worse", "lower is better"),
        ("", 40_000, (4000, 4171), "Inconclusive", "line of ±2.024"),
        ("looks=Only+at+the+end", 10_250, (1000, 1250), "Carry on", "cannot be decided"),
        ("", 20_480, (2000, 2250), "Ship B", "line of ±2.02"),
    ],
)
def test_analyse_obeys_the_plan(page, url, query, users, conversions, said, under_the_hood):
    follow(page, url, query)
    type_in(page, users, conversions)
    assert decision(page).startswith(said)
    assert page.locator(".said.decision").bounding_box()["y"] < 200
    click(page, "Under the hood")
    assert under_the_hood in text(page)


def test_a_guardrail_stops_the_test_for_harm_at_the_first_look(page, url):
    visit(page, f"{url}/plan?guardrails=errors")
    pick(page, "Direction", "Lower is better")
    click(page, "Open Analyse with this plan")
    type_in(page, 5125, (3380, 3400))
    enter(page, "A: events of `errors`", 100)
    enter(page, "B: events of `errors`", 160)
    assert decision(page).startswith("Do not ship B. It makes a guardrail worse: errors")
    click(page, "The set-up")
    click(page, "Put these numbers in the link")
    visit(page, page.url)
    click(page, "The set-up")
    enter(page, "A: events of `errors`", 210)
    enter(page, "B: events of `errors`", 260)
    type_in(page, 10_250, (6760, 7000))
    assert "Harm was shown at an earlier look" in decision(page)


def export(path, days, arms=("control", "new")):
    """Simulated users, 1,465 a day. The last arm gets many more clicks."""
    rng, users = np.random.default_rng(0), 1465 * 28
    arm = rng.choice(arms, users)
    table = pd.DataFrame({"id": range(users), "arm": arm, "bought": 1 * (rng.random(users) < 0.66)})
    table["clicks"] = rng.poisson(1 + (arm == arms[-1]))
    table["date"] = pd.Timestamp("2026-03-02") + pd.to_timedelta(table.id // 1465, "D")
    table.head(1465 * days).to_csv(path, index=False)
    return path


def test_a_second_metric_does_not_stop_the_test_and_the_link_is_the_saved_plan(page, url, tmp_path):
    follow(page, url, "start=2026-03-02&guardrails=")
    click(page, "Keep my choice of columns", exact=False)
    upload(page, export(tmp_path / "1.csv", 7))
    pick(page, "Primary metric", "bought")
    click(page, HIGHER)
    click(page, "More metrics and guardrails")
    pick(page, "Other metrics", "clicks")
    assert decision(page).startswith("Carry on") and "3 weeks left" in decision(page)
    assert "Look 1 of 4" in text(page) and "✓ Better" in text(page)
    saved = page.url
    for days, stage in ((7, "Look 1 of 4"), (9, "Before look 2"), (16, "Look 2 of 4")):
        visit(page, saved)
        upload(page, export(tmp_path / "next.csv", days))
        assert decision(page).startswith("Carry on")
        assert stage in text(page) and "clicks (for information)" in text(page)
    assert page.url.count("look%3D") == 2


def test_an_earlier_look_counts_only_if_it_was_kept_and_of_the_same_metric(page, url, tmp_path):
    follow(page, url, "start=2026-03-02&guardrails=&metric=clicks")
    upload(page, export(tmp_path / "1.csv", 7))
    assert decision(page).startswith("Ship")
    click(page, "Keep my choice of columns", exact=False)
    saved = page.url
    level = pd.read_csv(export(tmp_path / "2.csv", 14)).eval("clicks = bought")
    level.to_csv(tmp_path / "level.csv", index=False)
    click(page, "Keep my choice of columns", exact=False)
    upload(page, tmp_path / "level.csv")
    assert decision(page).startswith("Carry on")

    visit(page, saved)
    upload(page, tmp_path / "level.csv")
    assert "That was shown at look 1, and it stands" in decision(page)
    pick(page, "Primary metric", "bought")
    click(page, HIGHER)
    assert decision(page).startswith("Carry on")
    assert "were of clicks against control, so they are not used" in text(page)
    pick(page, "Primary metric", "clicks")
    click(page, "Forget the saved looks")
    assert decision(page).startswith("Carry on")


def test_a_saved_column_that_a_file_lacks_is_not_replaced_unseen(page, url, tmp_path):
    follow(page, url, "start=2026-03-02&guardrails=")
    visit(page, f"{page.url}&keep=true&metric%3Afile=revenue")
    upload(page, export(tmp_path / "1.csv", 7))
    assert "The link chose “revenue”" in text(page) and not page.locator(".said.decision").count()
    click(page, "Go on with these choices")
    assert "Look 1 of 4" in text(page)


def test_the_look_follows_the_plans_calendar_whatever_the_exports_shape(page, url, tmp_path):
    users = pd.read_csv(export(tmp_path / "users.csv", 21)).drop(columns="clicks")
    daily = users.groupby(["date", "arm"]).bought.agg(users="size", conversions="sum")
    totals = daily.groupby("arm").cumsum().reset_index()

    def read(table, route="A file"):
        follow(page, url, "start=2026-03-02&guardrails=&metric=bought")
        click(page, route)
        table.to_csv(file := tmp_path / "table.csv", index=False)
        upload(page, file)

    read(users.assign(date=users.date.mask(users.id == 5, "2026-04-30")))
    assert "Look 3 of 4" in text(page)
    read(totals)
    pick(page, "Your answer about the rows", MEANINGS["running"])
    assert "Look 3 of 4" in text(page)
    read(totals[totals.date >= "2026-03-09"], "Running totals")
    click(page, "They are running totals", exact=False)
    assert "Look 3 of 4" in text(page)
    read(users[users.date >= "2026-03-09"])
    assert not page.locator(".said.decision").count()
    click(page, "The test started late")
    assert "Look 2 of 4 (Sun 2026-03-22)" in text(page)
    weekly = totals[totals.date.isin(["2026-03-08", "2026-03-15", "2026-03-22"])]
    for names in (["2026-03-02", "2026-03-09", "2026-03-16"], [1, 2, 3]):
        doubled = weekly.assign(date=np.repeat(names, 2), users=2 * weekly.users)
        read(doubled.rename(columns={"date": "week"}), "Running totals")
        assert "The latest row is: Look 3 of 4" in text(page)


def test_a_saved_look_is_corrected_on_request_and_the_last_one_ends_the_test(page, url):
    follow(page, url, "guardrails=")
    type_in(page, 20_500, (13_500, 15_300))
    click(page, "The set-up")
    click(page, "Put these numbers in the link")
    visit(page, typo := page.url)
    click(page, "The set-up")
    enter(page, "B: conversions", 13_530)
    assert query(page)["plan_seen"] == dict(parse_qsl(urlsplit(typo).query))["plan_seen"]
    click(page, "Save these as look 4")
    assert "z=0.31" in query(page)["plan_seen"] and decision(page).startswith("Inconclusive")
    visit(page, page.url)
    type_in(page, 25_000, (16_000, 17_000))
    assert "It was the last, and its verdict stands" in text(page)
    assert not page.locator(".said.decision").count()


def test_a_trial_on_an_old_file_is_no_look_at_the_planned_test(page, url, tmp_path):
    follow(page, url, "start=2026-06-01&guardrails=&metric=clicks")
    click(page, "Keep my choice of columns", exact=False)
    upload(page, export(tmp_path / "old.csv", 7))
    assert decision(page).startswith("Ship")
    real = pd.read_csv(export(tmp_path / "real.csv", 14), parse_dates=["date"])
    real = real.assign(clicks=real.bought, date=real.date + pd.Timedelta("91D"))
    real.to_csv(tmp_path / "real.csv", index=False)
    visit(page, page.url)
    upload(page, tmp_path / "real.csv")
    assert decision(page).startswith("Carry on") and "Look 2 of 4" in text(page)


def test_every_treatment_is_compared_by_default(page, url, tmp_path):
    visit(page, f"{url}/analyse")
    upload(page, export(tmp_path / "t.csv", 7, ("control", "first", "second")))
    click(page, HIGHER)
    click(page, ONLY_LOOK)
    assert decision(page).startswith("Ship second.") and "first: inconclusive" in decision(page)
    assert "2 treatments share" in text(page)


def test_a_plans_direction_is_not_lent_to_another_metric(page, url, tmp_path):
    users = pd.read_csv(export(tmp_path / "users.csv", 7))
    users.rename(columns={"bought": "churned"}).drop(columns="clicks").to_csv(
        tmp_path / "churn.csv", index=False
    )
    follow(page, url, "start=2026-03-02&guardrails=&metric=signup")
    upload(page, tmp_path / "churn.csv")
    assert "Say above whether higher or lower is better for churned" in text(page)
    daily = users.groupby(["date", "arm"]).bought.agg(users="size", conversions="sum")
    totals = daily.groupby("arm").cumsum().reset_index().eval("cancelled = users - conversions")
    totals.to_csv(tmp_path / "totals.csv", index=False)
    follow(page, url, "start=2026-03-02&guardrails=&metric=signup")
    click(page, "Running totals")
    upload(page, tmp_path / "totals.csv")
    assert decision(page).startswith("Carry on")
    click(page, "The set-up")
    pick(page, "Both arms: conversions", "cancelled")
    assert "Say above whether" in text(page) and not page.locator(".said.decision").count()


def test_a_link_that_was_not_made_with_a_file_gives_that_file_no_direction(page, url, tmp_path):
    users = pd.read_csv(export(tmp_path / "users.csv", 7)).drop(columns="clicks")
    users.rename(columns={"bought": "churned"}).to_csv(tmp_path / "churn.csv", index=False)
    follow(page, url, "start=2026-03-02&guardrails=&metric=signup")
    click(page, "Keep my choice of columns", exact=False)
    released = page.url.replace("keep=choices", "keep=true")
    typed = f"{url}/analyse?source=Typed+numbers&share=numbers"
    for link, is_asked in ((page.url, True), (typed, True), (released, False)):
        visit(page, link)
        click(page, "A file")
        upload(page, tmp_path / "churn.csv")
        assert ("Say above whether" in text(page)) == is_asked
