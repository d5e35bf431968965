import csv
import signal

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import stats
from data import misread
from pages.tools.analyse.direction import HIGHER, LOWER
from pages.tools.analyse.ending import ONLY_LOOK, PLANNED
from tests.browser import driver
from tests.browser.driver import click, enter, pick, picture, serve, text, upload, visit

ARMS = ["NA", "$5 off *now* :red[x] <b>"]


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    before, arm = rng.normal(10, 3, 400).round(2), np.arange(400) % 2
    return pd.DataFrame(
        {
            "user_id": np.arange(400),
            "arm": np.array(ARMS)[arm],
            "pre.spend": before,
            "=1+1": before + arm + rng.normal(size=400),
        }
    )


def download(page, label):
    return driver.download(page, label).decode("utf-8-sig")


def run_downloaded_python(page, monkeypatch, folder):
    monkeypatch.chdir(folder)
    exec(download(page, "Python"), names := {})
    return names["analysis"].findings[0]


def test_a_file_from_upload_to_downloads(page, url, table, tmp_path, monkeypatch):
    file, broken = tmp_path / "mine.csv", tmp_path / "broken.zip"
    table.to_csv(file, sep=";", decimal=",", index=False)
    broken.write_bytes(b"PK\x03\x04 and no more")
    visit(page, f"{url}/analyse")
    upload(page, file)
    pick(page, "Primary metric", "=1+1")
    pick(page, "Covariates: what", "pre.spend")
    pick(page, "Control", "NA")
    click(page, HIGHER)
    click(page, ONLY_LOOK)
    expected = stats.compare(table["=1+1"], table.arm != "NA", table["pre.spend"]).difference
    answer = f"Ship {ARMS[1]}. {ARMS[1]} is better than NA on =1+1"
    assert answer in text(page)
    click(page, "Under the hood")
    assert f"{expected.value:+.3f}" in text(page)
    assert picture(page) and page.url == f"{url}/analyse"

    assert run_downloaded_python(page, monkeypatch, tmp_path).difference == approx(expected.value)
    assert float(
        list(csv.DictReader(download(page, "Results (CSV)").splitlines()))[1]["difference"]
    ) == approx(expected.value)
    assert "θ for =1+1" in download(page, "Report (HTML)")
    click(page, "Run an A/A audit on these rows")
    assert "in 1,000 A/A tests" in text(page)

    page.get_by_role("link", name="CUPED").click()
    page.get_by_text("The best θ").wait_for()
    page.get_by_role("link", name="Analyse").click()
    page.get_by_text("In use:").wait_for()
    assert answer in text(page) and "adjusted by CUPED" in text(page)

    upload(page, broken)
    page.get_by_text("broken.zip cannot be read").wait_for()
    assert "Still here: mine.csv" in text(page) and "Ship" not in text(page)
    click(page, "Go back to it")
    assert "In use: mine.csv" in text(page) and answer in text(page)

    stranger = page.context.browser.new_page()
    visit(stranger, f"{url}/analyse")
    assert "mine.csv" not in text(stranger)
    stranger.close()


def test_a_bad_cell_is_named_and_stays_out_of_the_log(page, tmp_path):
    file, log = tmp_path / "t.csv", tmp_path / "log"
    rows = "arm,x,revenue\nold,1,10\nold,2,\nold,4,3\nnew,3,10\nnew,1,7\nnew,5,"
    with log.open("w") as output, serve(stdout=output, stderr=output) as (url, _):
        visit(page, f"{url}/analyse")
        file.write_text(rows + "private")
        upload(page, file)
        pick(page, "Covariates: what", "x")
        assert "Column “revenue”, row 7, holds “private”" in text(page)
        file.write_text(rows + "2")
        upload(page, file)
        page.get_by_text("What does a blank mean?").wait_for()
        pick(page, "Your answer", "Zero: nothing happened")
        pick(page, "Covariates: what", "x")
        pick(page, "Control", "old")
        click(page, HIGHER)
        click(page, ONLY_LOOK)
        assert "adjusted by CUPED" in text(page)
    assert "private" not in log.read_text()


def test_the_example_answers_at_once_and_with_a_model(page, url, tmp_path, monkeypatch):
    visit(page, f"{url}/analyse")
    click(page, "Use the simulated checkout_v2 file")
    assert "Ship B. B is better than A on converted" in text(page) and "+1.57%" in text(page)
    pick(page, "Covariates: what", "pre_visits", "city")
    click(page, "The set-up")
    click(page, "α, a prior, a cap and MLRATE")
    page.get_by_text("Adjust by MLRATE").click()
    page.get_by_text("adjusted by MLRATE").wait_for()
    finding = run_downloaded_python(page, monkeypatch, tmp_path)
    assert f"{finding.adjusted.lift.value:+.2%}" in text(page)


def test_typed_numbers_enter_the_link_only_when_asked(page, url, tmp_path, monkeypatch):
    visit(page, f"{url}/analyse?source=Typed+numbers")
    click(page, "Fill in a made-up example")
    enter(page, "B: conversions", 120)
    click(page, ONLY_LOOK)
    assert "+20.00%" in text(page) and "120" not in page.url.split("?")[1]
    assert run_downloaded_python(page, monkeypatch, tmp_path).pvalue == approx(0.153, abs=5e-4)
    click(page, "The set-up")
    click(page, "Put these numbers in the link")
    visit(page, page.url)
    assert "+20.00%" in text(page)
    click(page, "The set-up")
    click(page, "Put these numbers in the link")
    assert "+20.00%" in text(page) and page.url.endswith("?source=Typed+numbers")


def test_the_warehouse_round_trip(page, url, table):
    experiment = table.rename(columns={"=1+1": "orders"})
    visit(page, f"{url}/analyse?source=Warehouse")
    click(page, "The query: open it to copy it")
    connection = duckdb.connect()
    connection.register("experiment", experiment)
    rows = connection.sql(download(page, "Download the query")).df().to_csv(index=False)
    page.locator("textarea").fill(rows)
    click(page, "Read the result")
    pick(page, "Control", "NA")
    click(page, HIGHER)
    click(page, ONLY_LOOK)
    assert f"{stats.compare(experiment.orders, experiment.arm != 'NA').lift.value:+.2%}" in text(
        page
    )


def test_running_totals_stop_at_the_line(page, url, tmp_path, monkeypatch):
    file = tmp_path / "looks.csv"
    file.write_text(
        "day,users_a,users_b,conversions_a,conversions_b\n1,500,500,50,60\n2,1000,1000,100,150\n3,1500,1500,160,200\n"
    )
    visit(page, f"{url}/analyse?source=Running+totals")
    upload(page, file)
    click(page, HIGHER)
    click(page, PLANNED)
    enter(page, "Planned users, in all arms", 4000)
    enter(page, "Planned days", 4)
    assert "Ship B. B is better than A on conversions" in text(page) and "from look 2" in text(page)
    assert run_downloaded_python(page, monkeypatch, tmp_path).interim.line == approx(
        2.963, abs=1e-3
    )


def test_a_new_file_starts_afresh_and_offers_the_last_ones_choices(page, url, table, tmp_path):
    table = table.rename(columns={"=1+1": "orders"}).assign(arm=["control", "new"] * 200)
    for name in ("one.csv", "two.csv"):
        table.to_csv(tmp_path / name, index=False)
    visit(page, f"{url}/analyse")
    upload(page, tmp_path / "one.csv")
    click(page, "Lower is better")
    click(page, ONLY_LOOK)
    assert "Do not ship new" in text(page) and "Users and means" not in text(page)
    assert page.get_by_role("group", name="Users and means by arm").is_visible()
    upload(page, tmp_path / "two.csv")
    page.get_by_text("; lower is better for orders").wait_for()
    click(page, HIGHER)
    click(page, ONLY_LOOK)
    assert "Ship new" in text(page)
    click(page, "Keep these choices")
    assert "Do not ship new" in text(page)
    click(page, "Filter")
    pick(page, "Keep only the rows where", "arm")
    assert "The filter needs a value" in text(page) and "ship new" not in text(page)


def test_ctrl_c_ends_the_server_during_a_long_fit(page, tmp_path):
    rng = np.random.default_rng(0)
    columns = {name: rng.integers(0, 99, 2_000_000) for name in ("orders", "before")}
    pd.DataFrame(columns | {"arm": np.resize(["control", "b"], 2_000_000)}).to_parquet(
        tmp_path / "t.parquet"
    )
    with serve() as (url, process):
        visit(page, f"{url}/analyse")
        upload(page, tmp_path / "t.parquet")
        pick(page, "Covariates: what", "before")
        click(page, HIGHER)
        click(page, ONLY_LOOK)
        click(page, "The set-up")
        click(page, "α, a prior, a cap and MLRATE")
        page.get_by_text("Adjust by MLRATE").click()
        page.get_by_text("Fitting the model").wait_for()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=5) in (0, 1)


def test_a_breakdown_goes_into_the_report_and_leaves_the_decision(page, url):
    visit(page, f"{url}/analyse")
    click(page, "Use the simulated checkout_v2 file")
    click(page, "Break down by segment")
    pick(page, "Break down by", "platform")
    said = "The segments of “platform” do not differ by more than chance"
    assert (
        said in text(page) and said in download(page, "Report (HTML)") and "Ship B." in text(page)
    )


def test_the_readers_own_past_tests_give_a_prior(page, url, tmp_path):
    _, seen, se = (100 * each for each in misread.past_tests(60, 0))
    pd.DataFrame({"lift": seen, "low": seen - 1.96 * se, "high": seen + 1.96 * se}).to_csv(
        tmp_path / "t.csv"
    )
    visit(page, f"{url}/reading?step=Where+a+prior+comes+from")
    upload(page, tmp_path / "t.csv")
    pick(page, "Your answer about the unit", "2.5 for 2.5%")
    enter(page, "Its standard error, %", "0,8")
    shrunk = stats.learn_prior(seen / 100, se / 100).update(0.02, 0.008).median
    assert f"{shrunk:+.2%}" in text(page) and "From 60 tests" in text(page)


def test_the_direction_is_asked_in_plain_sight_and_again_for_a_new_metric(page, url, tmp_path):
    is_new, place = np.arange(4000) % 2, np.arange(4000) // 2 % 100
    columns = {
        "arm": np.where(is_new, "new", "control"),
        "converted": 1 * (place < 20 + 9 * is_new),
    }
    table = pd.DataFrame(columns | {"latency_ms": 280.5 + place + 9 * is_new})
    table.to_csv(tmp_path / "t.csv", index=False)
    visit(page, f"{url}/analyse")
    upload(page, tmp_path / "t.csv")
    click(page, ONLY_LOOK)
    assert "hip new" not in text(page)
    click(page, HIGHER)
    assert "Ship new" in text(page) and "Which way is better for converted?" in text(page)
    pick(page, "Primary metric", "latency_ms")
    assert "hip new" not in text(page) and "is better for latency_ms?" in text(page)
    click(page, LOWER)
    assert "Do not ship new" in text(page)
