"""The shapes that analytics tools export, on small simulated inputs with names in no word list."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import data
import stats
from data import Metric, Roles
from data.numerals import typed_number
from tests.data.test_reading import workbook

BUY = Metric("olay", "buy")
FROM_ENTRY = {"exposure": "giris", "window": "all"}
FOREIGN_STYLES = ["%Y年%m月%d日", "%d. März %Y", "%d de marzo de %Y", "Mo, %d.%m.%Y", "%d%b%Y"]
FOREIGN_STYLES += ["%Y. %m. %d.", "%d мар. %Y г."]
FOREIGN_STYLES += ["%Y%m%d14", "%s000000000", "460%d", "%a %b %d %Y 09:30:00 GMT+0100 (Paris)"]


def users(each=200, rates=(0.10, 0.14)):
    """Exactly these rates, in a random order."""
    rows = [
        (f"k{arm}{n}", name, int(n < round(rate * each)))
        for arm, (name, rate) in enumerate(zip(("control", "yeni"), rates, strict=True))
        for n in range(each)
    ]
    return pd.DataFrame(rows, columns=["kim", "kol", "sonuc"]).sample(frac=1, random_state=0)


def events(people):
    when = pd.Timestamp("2026-03-09") + pd.to_timedelta(np.arange(len(people)) * 17, "min")
    entered = people.assign(an=when, olay="giris")
    bought = entered[entered.sonuc == 1].assign(
        an=lambda rows: rows.an + pd.Timedelta("1h"), olay="buy"
    )
    return pd.concat([entered, bought]).drop(columns="sonuc")


def read(table, metric="sonuc", answers=None, covariates=()):
    """With the suggested arm, id and date, as on the page."""
    files = table if isinstance(table, dict) else {"t.csv": as_bytes(table)}
    table = data.read_text(files, answers=answers)
    likely = data.suggest(table)
    prepared = data.prepare(table, likely.complete(Roles(likely.arm, metric, covariates)), answers)
    return prepared, stats.analyse(stats.Sample(**prepared.arrays), stats.Options("control"))


def as_bytes(table):
    return (table if isinstance(table, str) else table.to_csv(index=False)).encode()


def means(*arguments, **named):
    _, analysis = read(*arguments, **named)
    assert not analysis.failed
    return approx(analysis.findings[0].means)


def asked(*arguments, **named):
    with pytest.raises(data.Unanswered) as raised:
        read(*arguments, **named)
    return raised.value.question.key


def failed(*arguments, **named):
    return [check.name for check in read(*arguments, **named)[1].failed]


def test_a_row_may_stand_for_several_users():
    counted = users().groupby(["kol", "sonuc"]).size().reset_index(name="adet")
    assert asked(counted) == asked(counted, answers={"rows": "totals"}) == "rows"
    assert means(counted, answers={"rows": "counted"}) == (0.10, 0.14)
    assert means(counted.assign(sonuc=counted.sonuc * 5), answers={"rows": "counted"}) == (0.5, 0.7)


def test_a_frequency_table_is_known_beside_shares_with_labels_and_with_amounts():
    counted = users().groupby(["kol", "sonuc"]).size().reset_index(name="adet")
    assert asked(counted.assign(pay=counted.adet / 4)) == "rows"
    labelled = counted.assign(sonuc=counted.sonuc.map({0: "yok", 1: "var"}))
    assert means(labelled, Metric("sonuc", "var"), {"rows": "counted"}) == (0.10, 0.14)
    fine = users(1000).assign(yer=[f"p {n % 401}" for n in range(2000)])
    assert asked(fine.groupby(["yer", "kol", "sonuc"]).size().reset_index(name="adet")) == "rows"
    amounts = users(1000).assign(sonuc=lambda rows: rows.sonuc * (rows.index + 0.5))
    assert asked(amounts.groupby(["kol", "sonuc"]).size().reset_index(name="adet")) == "rows"


def test_a_date_is_known_by_its_values():
    table = users().rename(columns={"kol": "assignment", "sonuc": "enrolled"}).assign(event="seen")
    assert data.suggest(table).joined is None
    assert means(table, "enrolled") == (0.10, 0.14)


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%Y%m%d", "%s", "%d %b %Y", *FOREIGN_STYLES])
def test_a_split_that_changed_fails_under_any_name_for_the_date(style):
    table = users()
    late = (table.kol == "yeni") != (np.arange(400) % 5 == 0)
    days = [pd.Timestamp(2026, 3, 13 + 7 * week).strftime(style) for week in (0, 1)]
    table["an"] = np.where(late, days[1], days[0])
    assert asked(table) == "joined"
    assert failed(table, answers={"joined": "an"}) == ["Split over time"]
    assert failed(table.rename(columns={"an": "joined"})) == ["Split over time"]
    assert failed(table, answers={"joined": "", "known before": "before"}) == [
        "Split across groups"
    ]


def test_the_date_of_joining_is_the_one_that_tells_users_apart():
    table = users().assign(experiment_start="2026-03-02")
    table["signup"] = pd.date_range("2026-03-02", periods=400, freq="1h")
    assert data.suggest(table).joined == "signup"
    table["signup"] = pd.date_range("2024-03-02", periods=400, freq="1D")
    table["an"] = pd.Series(pd.date_range("2026-03-02", periods=400, freq="1h")).iloc[40:]
    assert data.suggest(table).joined == "an"


def test_a_users_arm_comes_from_any_of_their_rows():
    log = events(users())
    for blank in (log.olay == "buy", (log.olay == "buy") & (log.kol == "yeni")):
        assert means(log.assign(kol=log.kol.mask(blank)), BUY, FROM_ENTRY) == (0.10, 0.14)


def test_events_count_from_the_exposure_and_earlier_ones_are_the_covariate():
    log = events(users())
    past = log[log.kim.str.endswith(("0", "1", "2"))].assign(
        an=pd.Timestamp("2026-03-01"), olay="buy"
    )
    log = pd.concat([log, past.drop_duplicates()])
    assert asked(log, BUY) == "exposure"
    assert asked(log, BUY, {"exposure": "giris"}) == "window"
    assert asked(log, BUY, FROM_ENTRY) == "earlier"
    prepared, analysis = read(log, BUY, FROM_ENTRY | {"earlier": "covariate"})
    assert analysis.findings[0].means == approx((0.10, 0.14))
    assert prepared.arrays["covariates"]["olay is buy, before entering"].sum() == 120


@pytest.mark.parametrize("shape", ["day and time", "day and clock", "time of entering"])
def test_an_event_just_before_the_exposure_does_not_count_however_times_are_kept(shape):
    log = events(users())
    entered = log[log.olay == "giris"]
    past = entered.head(100).assign(an=lambda rows: rows.an - pd.Timedelta("1min"), olay="buy")
    log, exposure = pd.concat([log, past]), "giris"
    if shape == "time of entering":
        log.insert(0, exposure := "assigned_at", log.kim.map(entered.set_index("kim").an))
    else:
        log.insert(0, "gun", log.an.dt.date)
        log["an"] = log.an.dt.time if shape == "day and clock" else log.an
    assert asked(log, BUY) == "exposure"
    answers = {"exposure": exposure, "window": "all", "earlier": "out"}
    answers |= {"event time": "an"} if shape == "day and time" else {}
    assert means(log, BUY, answers) == (0.10, 0.14)


def test_an_event_sent_twice_counts_once_and_two_real_ones_twice():
    log, count = events(users()), FROM_ENTRY | {"rule:olay is buy": "sum"}
    bought = log[log.olay == "buy"]
    assert means(pd.concat([log, bought]), BUY, count) == (0.10, 0.14)
    received = [
        each.assign(alindi=each.an + pd.Timedelta(len(each), "s")) for each in (log, bought)
    ]
    assert means(pd.concat(received), BUY, count | {"event time": "an"}) == (0.10, 0.14)
    assert means(pd.concat([log, bought], ignore_index=True).to_csv(), BUY, count) == (0.10, 0.14)
    again = bought.assign(an=bought.an + pd.Timedelta("1min"))
    assert means(pd.concat([log, again]), BUY, count) == (0.20, 0.28)
    by_day = pd.concat([log, again]).assign(an=lambda rows: rows.an.dt.date)
    assert asked(by_day, BUY, count) == "repeats"


def test_a_covariate_that_changes_within_a_user_is_asked_about():
    log = events(users()).assign(sepet=lambda rows: 5.5 + (rows.olay == "buy"))
    assert asked(log, BUY, FROM_ENTRY, "sepet") == "covariate:sepet"
    prepared, _ = read(log, BUY, FROM_ENTRY | {"covariate:sepet": "out"}, "sepet")
    assert not prepared.arrays["covariates"]


@pytest.mark.parametrize("nobody", ["undefined", "00000000-0000-0000-0000-000000000000", "misafir"])
def test_a_placeholder_id_is_a_blank_one(nobody):
    table = users().assign(kim=lambda rows: rows.kim.mask(np.arange(400) % 2 == 0, nobody))
    assert asked(table) == "blank ids"
    assert means(table, answers={"blank ids": "own"}) == (0.10, 0.14)


def test_an_id_in_both_arms_is_found():
    table = (
        users()
        .assign(kim=[f"z{n % 80}" for n in range(400)])
        .assign(
            kol=lambda t: t.kol.mask(
                t.kim < "z2", t.kim.str[-1].map(lambda d: ("control", "yeni")[int(d) % 2])
            )
        )
    )
    assert failed(table, answers={"exposure": ""}) == ["Users in two arms"]
    with pytest.raises(data.Unanswered, match="looks like an id"):
        data.prepare(table, Roles("kol", "sonuc"))


def test_stacked_metrics_and_experiments_are_not_pooled():
    totals = "ne,kol,kisi,sonuc\nsepet,control,900,300\nsepet,yeni,910,330\nal,control,900,90\nal,yeni,910,91\n"
    assert asked(totals, answers={"rows": "totals"}) == "only:ne"
    assert means(totals, answers={"rows": "totals", "only:ne": "al"}) == (0.1, 0.1)
    long = pd.concat([users().assign(ne="al"), users(rates=(0.5, 0.5)).assign(ne="sepet")])
    assert asked(long) == asked(long.iloc[:-5]) == "only:ne"
    up, down = users(1000, (0.10, 0.15)), users(1000, (0.15, 0.10))
    two = pd.concat([up.assign(deney="ust"), down.assign(deney="alt", kim="x" + down.kim)])
    assert means(two, answers={"only:deney": "ust"}) == (0.10, 0.15)


def test_a_total_is_a_row_that_adds_the_others_up():
    arms = "kol,kisi,sonuc\ncontrol,500,50\nTotal price shown,500,60\n"
    assert means(arms, answers={"rows": "totals"}) == (0.10, 0.12)
    assert means(arms + "Toplam,1000,110\n", answers={"rows": "totals", "sum": "total"}) == (
        0.10,
        0.12,
    )
    parts = {"All users": (1000, 100), "ios": (610, 61), "web": (410, 41)}
    rows = [(name, arm, *parts[name]) for name in parts for arm in ("control", "yeni")]
    overlapping = pd.DataFrame(rows, columns=["kesit", "kol", "kisi", "sonuc"])
    assert asked(overlapping, answers={"rows": "totals"}) == "sum"
    sums = pd.DataFrame({"kol": ["control toplam", "yeni toplam", "hepsi"], "sonuc": [20, 28, 48]})
    assert read(pd.concat([users(), sums]))[0].left_out == {"adding up the others": 3}


@pytest.mark.parametrize("label", ["$multiple", "false", "(not set)", "belirsiz"])
def test_a_label_for_no_arm_is_asked_about(label):
    table = pd.concat([users(), pd.DataFrame({"kim": list("abcdef"), "kol": label, "sonuc": 0})])
    assert asked(table) == f"arm:{label}"
    assert means(table, answers={f"arm:{label}": "out"}) == (0.10, 0.14)


def test_sheets_stack_on_their_shared_columns_and_an_empty_day_goes_from_both_arms():
    header = ["day", "kisi", "sonuc"]
    control = [[*header, "not"], [1, 500, 50, "x"], [2, None, None, "y"], [3, 400, 40, "z"]]
    book = workbook({"control": control, "yeni": [header, [1, 500, 60], [2, 450, 9], [3, 400, 48]]})
    prepared, analysis = read({"t.xlsx": book}, answers={"rows": "totals"})
    assert analysis.findings[0].means == approx((0.10, 0.12)) and not analysis.failed
    assert "for 2, where a row has no numbers" in prepared.account and "“not”" in prepared.notes[0]


def test_a_dashboards_grand_total_and_second_table():
    title, rows = "# ----\n# Shop\n# ----\n\nkol,kisi,sonuc\n", "control,500,50\nyeni,500,60\n"
    assert means(title + ",990,110,Grand total\n" + rows, answers={"rows": "totals"}) == (
        0.10,
        0.12,
    )
    two = title + rows + "\nDay,kisi\n1,400\n2,600\n"
    assert asked(two) == "part"
    assert means(two, answers={"part": "kol, kisi, sonuc", "rows": "totals"}) == (0.10, 0.12)


def test_aligned_columns_and_spaces_after_commas():
    aligned = " id  date items  spend\n" + "".join(
        f" 0{n} 20260302  2   1{n}.5\n" for n in range(9)
    )
    assert data.read_table(aligned.encode(), "t.txt").shape == (9, 4)
    spaced = data.read_table(b"user, arm, spend\n1, A, 2\n2, B, 3\n", "t.csv")
    assert spaced.arm.tolist() == ["A", "B"]


def test_not_blank_is_a_metric():
    table = users().assign(sonuc=lambda rows: rows.sonuc.map({1: "2026-03-02 10:15"}))
    assert asked(table) == "count:sonuc"
    for never in (None, "(not set)", "0000-00-00 00:00:00"):
        written = table.assign(sonuc=table.sonuc.fillna(never or ""))
        assert means(written, Metric("sonuc", filled=True)) == (0.10, 0.14)


@pytest.mark.parametrize(("start", "blocks"), [("00:00", 24), ("03:00", 16)])
def test_arms_that_take_turns_are_compared_by_their_blocks(start, blocks):
    rng, block = np.random.default_rng(0), np.arange(720) // 30
    arm = np.tile([0, 1, 1, 0, 1, 0], 4)
    when = pd.date_range(f"2026-03-02 {start}", periods=720, freq="12min")
    y = rng.normal(size=24)[block] + rng.normal(size=720)
    table = pd.DataFrame({"an": when, "kol": np.array(["control", "yeni"])[arm[block]], "sonuc": y})
    assert asked(table) == asked(table.assign(an=when.date, hour=when.hour)) == "blocks"
    _, analysis = read(table, answers={"blocks": "blocks"})
    assert sum(analysis.findings[0].users) == blocks + (start != "00:00")
    assert ("Carry-over", "caution") in [(check.name, check.status) for check in analysis.checks]
    if start == "00:00":
        by_block = stats.compare(y.reshape(24, 30).mean(axis=1), arm == 1)
        assert analysis.findings[0].pvalue == approx(by_block.difference.pvalue)


def test_totals_of_arms_that_take_turns_are_compared_by_their_blocks():
    arm, bought = np.tile([0, 1, 1, 0, 1, 0], 4), np.random.default_rng(0).integers(20, 80, 24)
    table = pd.DataFrame({"an": pd.date_range("2026-03-02", periods=24, freq="6h")})
    table = table.assign(kol=np.array(["control", "yeni"])[arm], users=200, sonuc=bought)
    assert asked(table, answers={"rows": "totals"}) == "blocks"
    (finding,) = read(table, answers={"rows": "totals", "blocks": "blocks"})[1].findings
    assert finding.pvalue == approx(stats.compare(bought / 200, arm == 1).difference.pvalue)


def test_running_totals_with_a_row_for_each_date_and_arm():
    text = "an,kol,n,m,s\n2026-03-02,A,50,5,2\n2026-03-02,B,60,6,3\n2026-03-03,B,90,7,4\n2026-03-03,A,80,5.5,2\n"
    pairs = (("n", "n"), ("m", "m"), ("s", "s"))
    columns = data.LookColumns(*pairs, "an", arms=("kol", "A", "B"), as_sd=True)
    looks = data.read_looks(data.read_text({"t.csv": text.encode()}), columns)
    assert looks.users.tolist() == [[50, 80], [60, 90]]
    assert looks.variances.tolist() == [[4, 4], [9, 16]]


@pytest.mark.parametrize("seed", range(8))
def test_one_experiment_gives_one_answer_in_every_shape(seed):
    rng = np.random.default_rng(seed)
    arm = rng.choice(["control", "yeni"], 600)
    ids = [f"{n:08x}x" for n in rng.choice(2**32, 600, replace=False)]
    people = pd.DataFrame({"kim": ids, "kol": arm, "sonuc": 1 * (rng.random(600) < 0.3)})
    log, by_arm = events(people), people.groupby("kol").sonuc
    dated = people.assign(an=rng.choice(["2026-03-02", "2026-03-03", "2026-03-04"], 600))
    daily = dated.groupby(["an", "kol"]).sonuc.agg(kisi="size", sonuc="sum").reset_index()
    shapes = [
        (people, None),
        (dated, None),
        (log, "buy"),
        (pd.concat([log, log.head(50)]).assign(kol=lambda t: t.kol.mask(t.olay == "buy")), "buy"),
        (log.assign(no=[f"e{n}" for n in range(len(log))]), "buy"),
        (people.groupby(["kol", "sonuc"]).size().reset_index(name="adet"), "counted"),
        (by_arm.agg(kisi="size", sonuc="sum").reset_index(), "totals"),
        (daily, "totals"),
    ]
    expected = stats.compare(people.sonuc, arm == "yeni").difference
    for table, kind in shapes:
        names = {name: "".join(rng.choice(list("bcdfghjklmpqrvwxz"), 6)) for name in table}
        table = table.sample(frac=1, random_state=seed)[rng.permutation(table.columns)]
        metric = Metric(names["olay"], kind) if kind == "buy" else names["sonuc"]
        answers = {"rows": kind} if kind in ("counted", "totals") else kind and FROM_ENTRY
        (finding,) = read(table.rename(columns=names), metric, answers)[1].findings
        assert (finding.difference, finding.pvalue) == approx((expected.value, expected.pvalue))


def test_a_clean_file_gets_no_question():
    table = data.read_text({"t.csv": data.checkout_v2_csv()})
    roles = Roles("group", ("orders", "converted"), ("pre_visits", "city"))
    data.prepare(table, data.suggest(table).complete(roles), interview := data.Interview())
    filled_in = {key: question.default for key, question in interview.asked.items()}
    assert filled_in == {"exposure": "", "event time": "", "joined": "join_day", "window": "all"}


@pytest.mark.parametrize(
    ("typed", "whole", "meant"),
    [
        ("20,75", False, 20.75),
        ("20 000", True, 20_000),
        ("20,000", True, 20_000),
        ("1.500", False, 1.5),
        ("20.000", True, 20_000),
        ("1,500", False, None),
        ("2.5", True, None),
        ("yes", False, None),
    ],
)
def test_a_typed_number_is_read_as_meant_or_refused(typed, whole, meant):
    if meant is None:
        with pytest.raises(data.DataError, match=typed):
            typed_number(typed, whole=whole)
    else:
        assert typed_number(typed, whole=whole) == meant
