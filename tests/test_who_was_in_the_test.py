"""Who was in the test, when they entered and what counts, on small simulated inputs."""

import io
import math

import abplayground
import numpy as np
import pandas as pd
import pytest
from abplayground import data
from abplayground.data import Metric, Roles
from abplayground.data.files.reading import read_tables
from pytest import approx

from tests.data.test_reading import workbook

ASSIGNED = """kim,kol,gun
1,A,2026-03-02
2,A,2026-03-02
3,A,2026-03-09
4,B,2026-03-02
5,B,2026-03-03
6,B,2026-03-10
"""
PAID = """kim,an,tutar
1,2026-03-01,100
1,2026-03-02,10
2,2026-03-09,20
4,2026-03-10,30
4,2026-03-04,4
6,2026-03-10,50
99,2026-03-05,1000
"""
SUM = {"rule:tutar": "sum", "earlier": "out", "joined": "gun"}


def table(text):
    text = text if isinstance(text, str) else text.to_csv(index=False)
    return data.read_text({"t.csv": text.encode()})


def prepare(text, metrics="tutar", answers=None, events=None, covariates=(), **more):
    first = table(text)
    roles = Roles("kol", metrics, covariates, "kim" if "kim" in first else None)
    return data.prepare(
        first, roles, answers, events=None if events is None else table(events), **more
    )


def values(*arguments, **named):
    return next(iter(prepare(*arguments, **named).arrays["metrics"].values())).tolist()


def asked(*arguments, **named):
    with pytest.raises(data.Unanswered) as raised:
        prepare(*arguments, **named)
    return raised.value.question.key


def analyse(rows, answers=None, metrics="sonuc", **more):
    return abplayground.analyse(
        rows, arm="kol", metrics=metrics, control="A", answers=answers, **more
    )


def people(users=4000, seed=0):
    rng = np.random.default_rng(seed)
    columns = {"kim": [f"k{n}" for n in range(users)], "kol": rng.choice(["A", "B"], users)}
    return pd.DataFrame(columns | {"sonuc": 1 * (rng.random(users) < 0.1)})


# Two tables


def test_a_user_with_no_event_that_counts_is_zero_and_a_stranger_is_left_out():
    assert asked(ASSIGNED, events=PAID) == "joined"
    assert asked(ASSIGNED, answers=SUM, events=PAID) == "window"
    prepared = prepare(ASSIGNED, answers=SUM, events=PAID, window=math.inf)
    assert prepared.arrays["metrics"]["tutar"].tolist() == [10, 20, 0, 34, 0, 50]
    assert "1 in the second table, whose id is not among these users" in prepared.account
    at_all = SUM | {"rule:tutar": "any", "window": "all"}
    assert values(ASSIGNED, answers=at_all, events=PAID) == [1, 1, 0, 1, 0, 1]


def test_a_mean_has_no_value_for_a_user_with_no_event():
    means = values(ASSIGNED, answers=SUM | {"rule:tutar": "mean"}, events=PAID, window=math.inf)
    assert means == approx([10, 20, np.nan, 17, np.nan, 50], nan_ok=True)


def test_two_files_in_one_call_with_their_own_date_styles(tmp_path):
    (tmp_path / "a.csv").write_text(ASSIGNED)
    (tmp_path / "p.csv").write_text("buyer;an;tutar\n1;03.03.2026;1,5\n4;04.03.2026;3\n")
    more = {"metrics": "tutar", "unit": "kim", "events": tmp_path / "p.csv", "window": math.inf}
    answers = SUM | {"second table id": "buyer", "second table dates": "day"}
    assert analyse(tmp_path / "a.csv", answers, **more).findings[0].means == (0.5, 1)


def test_two_tables_are_never_joined_on_their_row_numbers():
    first, second = (pd.read_csv(io.StringIO(each)) for each in (ASSIGNED, PAID))
    more = {"metrics": "tutar", "window": math.inf}
    analysis = analyse(first.reset_index(), SUM, events=second.reset_index(), **more)
    assert analysis.findings[0].means == (10, 28)
    with pytest.raises(data.Unanswered, match="same ids as “id”"):
        analyse(
            first.rename(columns={"kim": "id"}),
            SUM,
            unit="id",
            events=second.assign(id=range(7)),
            **more,
        )


def test_ids_that_a_spreadsheet_changed_in_one_table_are_asked_about():
    padded = ASSIGNED.replace("\n1,", "\n001,")
    assert asked(padded, answers=SUM, events=PAID, window=math.inf) == "second table spelling"
    same = SUM | {"second table spelling": "same"}
    assert values(padded, answers=same, events=PAID, window=math.inf)[0] == 10


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"events": "kim,tutar\nx1,5\nx2,6\n"}, "No id in “kim” of the second table"),
        ({"events": "kim,other\n1,5\n2,6\n"}, "No metric comes from the second table"),
        ({"events": PAID, "covariates": "an"}, "must be in the table of who was in the test"),
        ({"events": PAID, "users": {"A": 9, "B": 9}}, "not both"),
        ({"events": PAID, "window": -1}, "from 0 up"),
        ({"events": PAID, "window": 30}, "no user has had 30 days"),
        ({"events": "kim,tutar\n1,5\n4,6\n", "window": 7}, "needs the time of each event"),
    ],
)
def test_two_tables_that_cannot_be_used_name_the_cause(more, cause):
    with pytest.raises(data.DataError, match=cause):
        prepare(ASSIGNED, answers=SUM, **more)


def test_two_files_or_sheets_can_be_a_tests_two_tables():
    files = {"paid.csv": PAID.encode(), "who.csv": ASSIGNED.encode()}
    found = read_tables(files, encoding=None, answers={"part": "who.csv + paid.csv"})
    assert [list(each) for each in found.values()] == [
        ["kim", "kol", "gun"],
        ["kim", "an", "tutar"],
    ]


# The window


def test_a_window_includes_its_last_day_and_leaves_out_those_who_have_not_had_it():
    prepared = prepare(ASSIGNED, answers=SUM, events=PAID, window=7)
    assert prepared.arrays["metrics"]["tutar"].tolist() == [10, 20, 4, 0]
    assert "2 users have not had 7 days yet" in " ".join(prepared.notes)
    assert values(ASSIGNED, answers=SUM | {"window": "6"}, events=PAID) == [10, 0, 4, 0]


def test_on_a_clock_a_window_ends_to_the_second():
    assigned = "kim,kol,gun\n" + "".join(
        f"{n},{'AB'[n % 2]},2026-03-02 10:00:00\n" for n in range(4)
    )
    times = ["02 09:59:59", "02 10:00:00", "03 10:00:00", "03 10:00:01"]
    paid = "kim,an,tutar\n" + "".join(f"{n},2026-03-{time},5\n" for n, time in enumerate(times))
    assert values(assigned, answers=SUM, events=paid, window=1) == [0, 5, 5, 0]


def test_converting_sooner_is_no_win_within_a_window():
    rng, users = np.random.default_rng(1), people(20_000)
    entered = pd.Timestamp("2026-03-02") + pd.to_timedelta(rng.uniform(0, 12, len(users)), "D")
    delay = pd.to_timedelta(rng.uniform(0, np.where(users.kol == "A", 6, 1)), "D")
    upgraded = pd.Series(entered + delay).where(
        (users.sonuc == 1) & (entered + delay < entered.max())
    )
    wide = users.drop(columns="sonuc").assign(entered=entered, upgraded=upgraded)
    metric = Metric("upgraded", filled=True)
    with pytest.raises(data.Unanswered, match="Within how many days"):
        analyse(wide, metrics=metric)
    assert analyse(wide, metrics=metric, window=math.inf).decision == "ship"
    analysis = analyse(wide, metrics=metric, window=6)
    is_ripe = entered <= entered.max() - pd.Timedelta("6D")
    assert analysis.findings[0].means == approx(tuple(users[is_ripe].groupby("kol").sonuc.mean()))
    assert analysis.decision == "inconclusive"
    assert f"{(~is_ripe).sum():,} users have not had 6 days" in repr(analysis)


def test_one_stray_date_does_not_end_everyones_window():
    users = people(400).assign(gun=["2026-03-02", "2026-03-04"] * 200).drop(columns="sonuc")
    paid = users[["kim", "gun"]].rename(columns={"gun": "an"}).assign(tutar=5)
    paid.loc[0, "an"] = "2099-01-01"
    assert asked(users, answers=SUM, events=paid, window=1) == "last day"
    assert (
        len(values(users, answers=SUM | {"last day": "2026-03-04"}, events=paid, window=1)) == 200
    )


# Logs

LOG = """kim,kol,olay,an,tutar
1,A,seen,2026-03-02 18:44:10,
1,A,paid,2026-03-02,10
2,A,seen,2026-03-03 09:10:11,
2,A,paid,2026-03-02,7
3,B,seen,2026-03-02 07:01:02,
4,B,paid,2026-03-03,99
"""
SEEN = {"exposure": "seen", "window": "all", "rule:tutar": "sum"}


def test_the_day_of_entering_counts_and_is_never_the_covariate():
    arrays = prepare(LOG, answers=SEEN | {"earlier": "covariate"}).arrays
    assert arrays["metrics"]["tutar"].tolist() == [10, 0, 0]
    assert arrays["covariates"]["tutar, before entering"].tolist() == [0, 7, 0]


def test_everyone_in_a_log_still_has_a_time_of_entering_to_choose():
    everyone = SEEN | {"exposure": "", "earlier": "out"}
    assert asked(LOG, answers=everyone) == "joined"
    assert asked(LOG, answers=everyone | {"joined": "seen"}) == "no entry"
    assert values(LOG, answers=everyone | {"joined": "seen", "no entry": "in"}) == [10, 0, 0, 99]
    assert values(LOG, answers=everyone | {"joined": ""}) == [10, 7, 0, 99]


def test_an_event_with_no_time_is_asked_about():
    log, answers = LOG + "3,B,paid,,5\n", SEEN | {"earlier": "out"}
    assert asked(log, answers=answers) == "untimed:tutar"
    assert values(log, answers=answers | {"untimed:tutar": "count"}) == [10, 0, 5]


def test_a_log_may_number_its_days_and_its_events():
    log = "kim,kol,kod,t,tutar\n1,A,7,3,\n1,A,8,2,5\n1,A,8,4,6\n2,B,7,1,\n2,B,8,1,2\n3,B,8,5,9\n"
    answers = SEEN | {"exposure": "kod is 7", "earlier": "out"}
    assert asked(log, answers=answers) == "event time"
    assert values(log, answers=answers | {"event time": "t"}) == [6, 2]


def test_an_event_sent_twice_in_two_spellings_counts_once():
    log = "kim,kol,olay,an,tutar\n1,A,seen,2026-03-02 10:00,\n2,B,seen,2026-03-02 10:05,\n"
    log += "1,A,paid,2026-03-02 11:00,$864.83\n1,a,Paid ,2026-03-02 11:00:00,864.83\n"
    assert values(log, answers=SEEN | {"rows": "users"}) == [864.83, 0]


def test_a_trait_on_one_of_a_users_rows_does_not_count_their_events():
    log = pd.read_csv(io.StringIO(LOG)).assign(yer=["x", None, "y", None, "y", None])
    arrays = prepare(log, answers=SEEN | {"earlier": "out"}, covariates="yer").arrays
    assert arrays["covariates"]["yer"].tolist() == [[True], [False], [False]]


def test_a_log_names_its_experiment_only_where_a_user_is_exposed():
    rows = [f"{n},{'AB'[n % 2]},{'xy'[n // 20]},seen\n{n},,,paid\n" for n in range(40)]
    answers = {"only:experiment": "x", "exposure": "seen", "blank arms": "out"}
    log = "kim,kol,experiment,olay\n" + "".join(rows)
    assert values(log, Metric("olay", "paid"), answers) == [1] * 20


def test_stores_were_randomised_and_their_customers_have_events():
    rows = [
        f"c{n},s{n // 10},{'AB'[n // 10 % 2]},{event},2026-03-0{day} 10:{n:02d},{amount}\n"
        for n in range(60)
        for event, day, amount in (
            ("paid", 1, 99),
            ("seen", 2, 0),
            ("paid", 3, n // 10),
            ("paid", 4, 1),
        )
    ]
    answers = SEEN | {"unit": "yer", "earlier": "out", "cluster rule:tutar": "mean"}
    log = "kim,yer,kol,olay,an,tutar\n" + "".join(rows)
    assert values(log, answers=answers | {"blocks": "rows"}) == [1, 2, 3, 4, 5, 6]


# A table of buyers


@pytest.fixture
def buyers():
    rng = np.random.default_rng(0)
    columns = {"kim": rng.choice(10**6, 900, replace=False), "fis": [f"r{n}" for n in range(900)]}
    kol = np.repeat(["A", "B"], [400, 500])
    return pd.DataFrame(columns | {"kol": kol, "sonuc": np.where(kol == "A", 50.0, 40.0), "x": 1.5})


def test_a_list_of_orders_is_asked_who_was_in_the_test_and_takes_the_arms_sizes(buyers):
    with pytest.raises(data.Unanswered, match="Who was in the test") as raised:
        analyse(buyers)
    for answer, needed in (("(more than are listed)", "users="), ("(another table)", "`events`")):
        assert answer in raised.value.question.options
        with pytest.raises(data.DataError, match=needed) as refused:
            analyse(buyers, {"exposure": answer})
        assert not isinstance(refused.value, data.Unanswered)
    analysis = analyse(buyers, users={"a": 10_000, "B": 10_000})
    assert (analysis.findings[0].users, analysis.findings[0].means) == ((10_000, 10_000), (2, 2))
    statuses = {check.name: check.status for check in analysis.checks}
    assert statuses["Sample ratio"] == "passed"
    assert statuses["Split over time"] == statuses["Users in two arms"] == "not checked"
    assert analyse(buyers, users={"A": 10_000, "B": 12_000}).decision == "no verdict"
    assert analyse(buyers[buyers.kol == "A"], users={"A": 500, "B": 500}).findings[0].means == (
        40,
        0,
    )


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"covariates": "x"}, "A covariate needs a row for every user"),
        ({"window": 7}, "Only the listed users have traits and dates"),
        ({"users": {"A": 9000}}, "none for “B”"),
        ({"users": {"A": 9000, "B": 499}}, "has 500 users in the table"),
        ({"users": {"A": 9000, "B": 0.5}}, "whole number"),
        ({"users": {"A": 10**12, "B": 10**12}}, "may add up to"),
    ],
)
def test_the_arms_sizes_refuse_what_they_cannot_give(buyers, more, cause):
    with pytest.raises(data.DataError, match=cause):
        analyse(buyers, **{"users": {"A": 9000, "B": 9000}} | more)


def test_the_arms_sizes_give_no_segments(buyers):
    prepared = prepare(buyers, "sonuc", users={"A": 9000, "B": 9000})
    with pytest.raises(data.DataError, match="needs a row for every user"):
        prepared.segments("x")


# Ramps, and other treatments


@pytest.mark.parametrize(
    "trait",
    [
        lambda day: day + 1,
        lambda day: [f"2026-W{10 + each // 7}" for each in day],
        lambda day: day * 24 + np.arange(len(day)) % 24 // 4,
        lambda day: pd.Timestamp("2020-01-01") + pd.to_timedelta(day * 99, "D"),
    ],
)
@pytest.mark.parametrize("shares", [(0.2, 0.8), (0.03, 0.09)])
def test_a_ramp_along_any_trait_is_asked_about_and_then_has_no_verdict(trait, shares):
    rng, day = np.random.default_rng(0), np.arange(12_000) % 14
    rows = people(12_000).assign(zzz=trait(day))
    rows["kol"] = np.where(rng.random(len(day)) < np.where(day < 7, *shares), "B", "A")
    with pytest.raises(data.Unanswered, match="change a lot along “zzz”"):
        analyse(rows, split=None)
    analysis = analyse(rows, {"known before": "before"}, split=None)
    assert (analysis.decision, analysis.findings[0].plain) == ("no verdict", None)
    assert not analyse(rows, {"known before": "after"}, split=None).failed


def test_a_ramp_shows_in_totals_too():
    totals = "kol,faz,users,sonuc\nA,1,900,180\nB,1,100,20\nA,2,500,50\nB,2,500,50\n"
    assert asked(totals, "sonuc", {"rows": "totals"}) == "known before"


@pytest.mark.parametrize("seed", range(10))
def test_a_fair_test_with_many_traits_is_asked_nothing(seed):
    rng, rows = np.random.default_rng(seed + 100), people(seed=seed)
    rows = rows.assign(
        name=rows.kol.map({"A": "old", "B": "new"}),
        saw_banner=1 * ((rows.kol == "B") & (rng.random(4000) < 0.9)),
        seconds=rng.normal(30 + 0.5 * (rows.kol == "B")).round(2),
        **{f"t{levels}": rng.geometric(1 / levels, 4000) for levels in (2, 5, 30, 200)},
    )
    assert (
        sum(analyse(rows.sort_values("kol").reset_index(drop=True).reset_index()).findings[0].users)
        == 4000
    )


def test_a_date_that_the_treatment_moves_is_not_taken_as_the_entry():
    rng, rows = np.random.default_rng(1), people()
    entered = pd.Timestamp("2026-03-02") + pd.to_timedelta(rng.integers(0, 14, len(rows)), "D")
    latest = entered + pd.to_timedelta(rng.integers(0, np.where(rows.kol == "A", 2, 7)), "D")
    assert asked(rows.assign(son=latest), "sonuc") == "joined"
    both = rows.assign(son=latest, ilk=entered)
    assert asked(both, "sonuc") == "known before"
    assert prepare(both, "sonuc", {"known before": "after"}).roles.joined == "ilk"


def test_another_treatments_flag_is_not_pooled_into_the_control():
    group = np.arange(300) % 3
    rows = pd.DataFrame(
        {"kol": 1 * (group == 1), "arama": group == 2, "tutar": 60 + 7.0 * (group == 2)}
    )
    assert asked(rows) == "treatment:arama"
    assert values(rows, answers={"treatment:arama": "out"}) == [60] * 200


# Headings


def test_a_column_may_hold_its_own_name():
    rows = "no,treatment,renewed\n" + "".join(
        f"{n},{('control', 'treatment')[n % 2]},1\n" for n in range(9)
    )
    assert data.prepare(table(rows), Roles("treatment", "renewed")).left_out == {}
    assert list(table("Banner,Tap,People\nold,Tap,12\nold,No,88\nnew,Tap,16\n")) == [
        "Banner",
        "Tap",
        "People",
    ]
    with pytest.raises(data.DataError, match="no row of column names"):
        table("u1,treatment,yes\nu2,control,no\nu3,treatment,no\n")


def test_headings_with_nothing_under_them_do_not_stop_sheets_from_stacking():
    header = ["Views", "Starts", "Finishes"]
    sheets = {
        "A": [[*header, "todo", "share", "notes"], [900, 100, 30]],
        "B": [header, [950, 100, 26]],
    }
    stacked = data.read_text({"t.xlsx": workbook(sheets)})
    roles = Roles("file or sheet", Metric("Finishes", per="Starts"))
    assert data.prepare(stacked, roles, {"rows": "totals"}).arrays["users"].tolist() == [100, 100]


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    ("written", "zone"),
    [
        (lambda at: at.dt.tz_convert("Asia/Tokyo"), None),
        (lambda at: at.dt.tz_convert("UTC"), None),
        (lambda at: at.astype("int64") // 10**6, None),
        (lambda at: at.dt.tz_convert(None), "utc"),
        (lambda at: at.dt.tz_localize(None), "local"),
        (lambda at: at.dt.date, "local"),
        (lambda at: at.dt.normalize(), "local"),
    ],
)
def test_an_order_an_hour_after_entering_counts_in_any_time_zone(written, zone, as_text):
    # The clocks go forward on 8 March, and 18:44 is already the next day in UTC.
    entered = pd.date_range("2026-03-06 18:44", periods=4, tz="America/Los_Angeles", unit="us")
    users = pd.DataFrame({"kim": [1, 2, 3, 4], "kol": list("ABAB"), "gun": entered})
    paid = pd.concat(
        users[["kim"]].assign(an=written(users.gun + pd.Timedelta(hours=hours)), tutar=amount)
        for hours, amount in ((1, 5), (-20, 100))
    )
    users, paid = (table(each) if as_text else each for each in (users, paid))
    answers = SUM | {"second table event time": "an"} | ({"zone": zone} if zone else {})
    interview = data.Interview(answers)
    roles = Roles("kol", "tutar", unit="kim")
    prepared = data.prepare(users, roles, interview, events=paid, window=math.inf)
    assert prepared.arrays["metrics"]["tutar"].tolist() == [5, 5, 5, 5]
    assert ("zone" in interview.asked) == bool(zone)


def test_an_empty_table_and_sizes_with_no_names_are_refused_in_words():
    users, paid, roles = table(ASSIGNED), table(PAID), Roles("kol", "tutar")
    with pytest.raises(data.DataError, match="The second table has no rows"):
        data.prepare(users, roles, events=paid.head(0))
    with pytest.raises(data.DataError, match="The table has no rows"):
        data.prepare(users.head(0), roles, events=paid)
    with pytest.raises(data.DataError, match="with its arm's name"):
        data.prepare(users[["kol"]].assign(tutar=range(6)), roles, users=[10, 10])
