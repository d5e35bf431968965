"""Small files that break A/B tools, through the two calls that the Analyse page makes."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression

import data
import stats
from data import Metric, Roles
from tests.data.test_reading import workbook, zipped

EVERYONE = {"exposure": ""}


def prepare(text, *metrics, answers=None, arm="arm", **roles):
    table = data.read_text({"t.csv": text.encode()} if isinstance(text, str) else text)
    chosen = tuple(Metric(each) if isinstance(each, str) else each for each in metrics or ["y"])
    return data.prepare(table, Roles(arm, chosen, **roles), answers)


def analyse(prepared, control="A", **options):
    return stats.analyse(stats.Sample(**prepared.arrays), stats.Options(control, **options))


def rates(**arms):
    rows = "".join(
        f"{arm},1\n" * yes + f"{arm},0\n" * (users - yes) for arm, (yes, users) in arms.items()
    )
    return "arm,y\n" + rows


def status(analysis, name):
    return next(check.status for check in analysis.checks if check.name == name)


def test_users_in_two_arms():
    text = "id,arm,y\nu1,A,1\nu1,B,1\nu2,A,0\nu2,A,1\n"
    prepared = prepare(text, unit="id", answers=EVERYONE | {"rows": "users"})
    assert prepared.arrays["metrics"]["y"].tolist() == [1]
    assert (
        prepared.account
        == "4 rows came in, and 2 were used. Left out: 2 whose id is in more than one arm."
    )
    assert status(analyse(prepared), "Users in two arms") == "failed"
    assert len(prepare("arm,y\nA,1\nA,1\nB,1\nB,1\n").arrays["arm"]) == 4


def test_arms_are_labels():
    names = ["NA", "None", "0", "$5 off *now*"]
    assert (
        prepare("arm,y\n" + "".join(f"{name},1\n{name},2\n" for name in names)).arrays["arms"]
        == names
    )
    prepared = prepare("arm,y\nA,1\na,2\nA ,3\nB,4\nB,5\n")
    assert prepared.arrays["arm"].tolist() == [0, 0, 0, 1, 1]
    assert "count as one arm" in prepared.notes[0]


def test_ids_are_text():
    assert len(prepare("id,arm,y\n007,A,1\n7,A,2\n8,B,3\n", unit="id").arrays["arm"]) == 3
    with pytest.raises(data.DataError, match="rounded this id"):
        prepare("id,arm,y\n1.23E+17,A,1\n7,A,2\n8,B,3\n", unit="id")


def test_rare_events_are_tested_at_the_pooled_rate():
    (finding,) = analyse(prepare(rates(A=(9, 900), B=(0, 100))), split={"A": 9, "B": 1}).findings
    assert (finding.outcome, finding.pvalue) == ("no evidence", approx(0.316, abs=0.001))


def test_a_skewed_metric_at_an_uneven_split_gets_a_wider_interval():
    rng, arm = np.random.default_rng(0), (np.arange(300) < 20).astype(int)
    y = rng.lognormal(0, 2, 300)
    sample = stats.Sample(["A", "B"], arm, {"y": y})
    (finding,) = stats.analyse(sample, stats.Options("A", split=None)).findings
    welch = stats.compare_moments(*stats.by_arm(arm, y)).difference
    assert welch.pvalue < 0.05 and finding.outcome == "no evidence"
    assert finding.tested.difference.half_width > welch.half_width


def test_events_reduce_to_users():
    text = "id,arm,y,x\nu1,A,0,5\nu1,A,1,5\nu2,A,0,2\nu3,B,1,3\nu3,B,1,3\nu4,B,0,4\n"
    prepared = prepare(text, unit="id", covariates=("x",), answers=EVERYONE)
    assert analyse(prepared).findings[0].means == (0.5, 0.5)
    assert prepared.arrays["covariates"]["x"].tolist() == [5, 2, 3, 4]
    assert analyse(prepare(text, unit="id", answers=EVERYONE | {"rule:y": "sum"})).findings[
        0
    ].means == (
        0.5,
        1,
    )


def test_a_text_column_can_be_a_metric():
    text = "id,arm,action\n1,A,view\n1,A,click\n2,A,view\n3,B,view\n4,B,view\n"
    prepared = prepare(text, Metric("action", equals="click"), unit="id", answers=EVERYONE)
    assert prepared.arrays["metrics"]["action is click"].tolist() == [1, 0, 0, 0]


def test_stores_were_randomised():
    stores = {"s1,A": 10, "s2,A": 20, "s3,B": 20, "s4,B": 30}
    text = "shop,arm,y\n" + "".join(
        f"{key},{y + d}\n" for key, y in stores.items() for d in (-1, 0, 1)
    )
    with pytest.raises(data.Unanswered, match="What was the coin tossed for"):
        prepare(text)
    (finding,) = analyse(
        prepare(text, answers=EVERYONE | {"unit": "shop", "rule:y": "mean"})
    ).findings
    assert (finding.difference, finding.pvalue) == approx((10, 0.293), abs=5e-4)


def test_daily_totals():
    text = "arm,day,visitors,orders\nA,1,500,48\nA,2,500,52\nB,1,250,28\nB,2,250,32\n"
    for header in (text, text.replace("visitors", "Besucher").replace("day", "Tag")):
        with pytest.raises(data.Unanswered, match="What does one row stand for"):
            prepare(header, "orders")
    (finding,) = analyse(prepare(text, "orders", answers={"rows": "totals"}), split=None).findings
    assert (*finding.means, finding.pvalue) == approx((0.10, 0.12, 0.25), abs=0.004)
    with pytest.raises(data.DataError, match="not a count"):
        prepare(text.replace("48", "480.5"), "orders", answers={"rows": "totals"})


def test_blanks_are_asked_about():
    text = "arm,y\nA,10\nA,\nA,\nA,\nB,10\nB,10\nB,\nB,\n"
    with pytest.raises(data.Unanswered, match=r"75.0%\) in A.*50.0%\) in B"):
        prepare(text)
    assert analyse(prepare(text, answers={"blanks:y": "zero"})).findings[0].means == (2.5, 5)
    assert (
        "1 user" in analyse(prepare(text, answers={"blanks:y": "unmeasured"})).findings[0].problem
    )


def test_the_control_is_never_chosen_by_the_alphabet():
    assert data.suggest_control(["new_page", "old_page"]) is None
    assert data.suggest_control(["B", "Control group"]) == "Control group"
    (finding,) = analyse(
        prepare(rates(new_page=(120, 1000), old_page=(100, 1000))), "old_page"
    ).findings
    assert (finding.arm, finding.plain.lift.value) == ("new_page", approx(0.2))


def test_the_split_changed():
    text = "arm,week,users,y\nA,1,900,180\nB,1,100,20\nA,2,500,50\nB,2,500,50\n"
    assert data.suggest(data.read_text({"t.csv": text.encode()})).joined == "week"
    analysis = analyse(
        prepare(text, joined="week", answers={"rows": "totals"}), split={"A": 70, "B": 30}
    )
    assert [check.name for check in analysis.failed] == ["Split over time"]
    assert (analysis.findings[0].outcome, analysis.findings[0].plain) == ("no verdict", None)


@pytest.mark.parametrize(
    "files",
    [
        {"control.csv": b"y\n1\n3\n", "test.csv": b"y\n2\n6\n"},
        {"t.xlsx": workbook({"control": [["y"], [1], [3]], "test": [["y"], [2], [6]]})},
        {
            "t.zip": zipped(
                {
                    "t/control.csv": "y\n1\n3\n",
                    "t/test.csv": "y\n2\n6\n",
                    "__MACOSX/t/._test.csv": "\0",
                    "t/.DS_Store": "\0",
                }
            )
        },
    ],
)
def test_an_arm_a_file(files):
    prepared = prepare(files, arm=data.suggest(data.read_text(files)).arm)
    assert analyse(prepared, "control").findings[0].difference == 2


def test_rows_that_are_not_users_are_accounted_for():
    text = "arm,city,y\nA,x,1\nB,x,2\narm,city,y\nA,x,3\n,x,9\nB,z,4\nB,x,6\nTotal,,25\n"
    assert prepare(text, answers={"blank arms": "out"}).left_out == {
        "adding up the others": 1,
        "repeating the header": 1,
        "with no arm": 1,
    }
    assert prepare(text, keep=("city", "x"), answers={"blank arms": "out"}).arrays["metrics"][
        "y"
    ].tolist() == [1, 2, 3, 6]
    with pytest.raises(data.DataError, match="limit for arms"):
        prepare("arm,y\n" + "".join(f"a{n},1\n" for n in range(21)))


@pytest.fixture(scope="module")
def rich():
    rng = np.random.default_rng(1)
    arm, city, x = (
        rng.choice(list("ABC"), 3000),
        rng.choice(["n", "s", "w"], 3000),
        rng.normal(size=3000),
    )
    visits = rng.geometric(0.3, 3000)
    y = 20 + 2 * x + 3 * (city == "s") + 0.4 * (arm == "B") + rng.normal(size=3000)
    columns = {
        "arm": arm,
        "city": city,
        "x": x,
        "y": y,
        "seen": visits,
        "clicks": rng.binomial(visits, 0.3),
    }
    return pd.DataFrame(columns | {"late": x + (arm == "B")})


def test_several_arms_metrics_and_categories(rich):
    roles = Roles("arm", (Metric("y"), Metric("clicks", per="seen")), ("x", "city"))
    analysis = analyse(data.prepare(rich, roles), treatments=["B", "C"], lower_is_better=["y"])
    b, c, ratio, _ = analysis.findings
    pair = rich[rich.arm != "C"]
    by_hand = stats.compare(
        pair.y, pair.arm == "B", pd.get_dummies(pair[["x", "city"]], drop_first=True)
    )
    assert vars(b.adjusted.difference) == approx(vars(by_hand.difference))
    assert vars(ratio.plain.lift) == approx(
        vars(stats.compare_ratio(pair.clicks, pair.seen, pair.arm == "B").lift)
    )
    assert [b.corrected, c.corrected] == approx(stats.holm([b.pvalue, c.pvalue]))
    assert (b.outcome, c.outcome) == ("worse", "no evidence")
    assert b.posterior.chance_b_better < 0.001
    assert not analysis.failed


def test_a_late_covariate_fails_the_analysis(rich):
    analysis = analyse(data.prepare(rich, Roles("arm", (Metric("y"),), ("late",))))
    assert [check.name for check in analysis.failed] == ["Covariate balance"]


def test_a_cap_a_model_and_the_audit(rich):
    prepared = data.prepare(rich, Roles("arm", (Metric("y"),), ("x",)))
    options = {"treatments": ["B"], "cap": 0.95, "learner": LinearRegression()}
    (finding,) = analyse(prepared, **options).findings
    capped, pair = stats.cap(rich.y, 0.95).values, rich.arm != "C"
    g = stats.cross_fit(LinearRegression(), rich.x, capped, rng=0)
    assert finding.difference == approx(
        stats.mlrate(capped[pair], rich.arm[pair] == "B", g[pair]).difference.value
    )
    assert "Capped 150" in finding.notes[0]
    audit = stats.audit(stats.Sample(**prepared.arrays), stats.Options("A", **options))
    assert audit.false_alarms.value == approx(0.05, abs=0.02)


def test_one_user_who_decides_the_result_is_a_caution(rich):
    table = rich.assign(y=rich.y.mask(rich.index == rich.arm.eq("B").idxmax(), -5000))
    analysis = analyse(data.prepare(table, Roles("arm", (Metric("y"),))), treatments=["B"])
    assert status(analysis, "One user's sway") == "caution"


SEGMENTS = "site,arm,users,y\nios,A,500,50\nios,B,500,62\nweb,A,400,50\nweb,B,400,62\n"


@pytest.mark.parametrize("label", ["Total", ""])
def test_each_arms_total_row_is_not_counted_again(label):
    text = SEGMENTS + f"{label},A,900,100\n{label},B,900,124\n"
    assert analyse(prepare(text, answers={"rows": "totals", "sum": "total"})).findings[0].users == (
        900,
        900,
    )
    if not label:
        with pytest.raises(data.Unanswered, match="sum of the other rows"):
            prepare(text, answers={"rows": "totals"})


def test_running_totals_must_be_one_series_that_rises():
    with pytest.raises(data.DataError, match="not running totals"):
        prepare(SEGMENTS, answers={"rows": "running"})
    rising = "arm,users,y\n" + "".join(
        f"{arm},{100 * day},{day}\n" for day in range(1, 8) for arm in "AB"
    )
    with pytest.raises(data.Unanswered, match="Are these running totals"):
        prepare(rising, answers={"rows": "totals"})
    assert prepare(rising, answers={"rows": "running"}).arrays["users"].tolist() == [700, 700]


def test_totals_by_day_and_segment_are_noticed_whatever_their_names():
    cells = [(day, site, arm) for day in (1, 2, 3) for site in ("ios", "web") for arm in "AB"]
    text = "when,site,arm,k,y\n" + "".join(
        f"2026-03-0{d},{s},{a},{900 + n},90\n" for n, (d, s, a) in enumerate(cells)
    )
    with pytest.raises(data.Unanswered, match="What does one row stand for"):
        prepare(text)


def test_many_blank_arms_or_ids_and_null_arms_are_asked_about():
    merged, some_ids = "arm,y\nA,1\n,2\nB,3\n,4\n", "id,arm,y\n1,A,1\n,A,0\n2,B,1\n,B,0\n"
    for text, roles, key, answer, arms in (
        (merged, {}, "blank arms", "above", [0, 0, 1, 1]),
        (some_ids, {"unit": "id"}, "blank ids", "own", [0, 0, 1, 1]),
        ("arm,y\nNULL,1\nA,1\nB,1\nB,2\n", {}, "arm:NULL", "out", [0, 1, 1]),
    ):
        with pytest.raises(data.Unanswered):
            prepare(text, **roles)
        assert prepare(text, answers={key: answer}, **roles).arrays["arm"].tolist() == arms


def test_suggestions_look_at_the_values_too():
    header = "device,customer_id,visitor_id,segment,variant,prior_orders,orders,time,sex\n"
    rows = "".join(
        f"{'xy'[n % 2]},{n if n < 5 else ''},{n},{'pq'[n % 2]},{'AB'[n // 20]},1,{n},{n}.5,{'FFM'[n % 3]}\n"
        for n in range(40)
    )
    table = data.read_text({"t.csv": f"Experiment,Checkout\n{header}{rows}".encode()})
    assert tuple(vars(data.suggest(table)).values()) == ("variant", "orders", "visitor_id", None)
    assert not data.holds_numbers(table.sex)


def test_a_title_of_keys_and_values_and_ids_stored_as_bytes():
    assert prepare("Test,Checkout\nTeam,Web\narm,x,y\n1,1,2\n1.0,1,3\n0,2,4\n").arrays["arms"] == [
        "1",
        "0",
    ]
    table = pd.DataFrame({"id": [b"\xff", b"\xfe", b"\xff"], "arm": list("ABA"), "y": [1, 0, None]})
    prepared = prepare({"t.parquet": table.to_parquet()}, unit="id", answers=EVERYONE)
    assert prepared.arrays["metrics"]["y"].tolist() == [1, 0]
