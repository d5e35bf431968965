import csv
import io
import weakref
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import data
import stats
from pages.tools.analyse import ending, report, schedule, spreadsheet, verdicts, visitor
from pages.tools.analyse.visitor import Uploaded, Visitor
from pages.tools.plan.saved import SavedPlan
from tests.pages.harness import open_page, sentences

EXAMPLE = {"users_a": 1000, "users_b": 1000, "conversions_a": 100, "conversions_b": 130}
EXAMPLE |= {"mean_a": 20, "mean_b": 21, "sd_a": 10, "sd_b": 10}


def typed(**settings):
    app = open_page("analyse", source="Typed numbers")
    for key, value in (EXAMPLE | {"ending": ending.ONLY_LOOK, "undated": True} | settings).items():
        app.session_state[f"analyse:{key}"] = str(value) if type(value) in (int, float) else value
    app.run()
    app.radio(key="analyse:direction").set_value("Higher is better").run()
    assert not app.error and not app.exception
    return " ".join(sentences(app))


def test_there_is_no_answer_until_the_end_is_declared():
    assert "Arm B" not in typed(ending=None)
    assert "Arm B is better than arm A" in typed()


def test_typed_numbers_start_empty_and_a_released_link_keeps_its_example():
    assert sentences(open_page("analyse", source="Typed numbers")) == [
        "Fill in every arm's numbers."
    ]
    released = {"source": "Typed numbers", "share": "true", "ending": ending.ONLY_LOOK}
    assert "Arm B has 13%, against 10%" in " ".join(sentences(open_page("analyse", **released)))
    assert "Do not ship B" in " ".join(
        sentences(open_page("analyse", **released, lower="conversion"))
    )


def test_a_number_that_could_mean_two_things_is_refused():
    assert "could be 1500 or 1.5" in typed(kind="An amount", mean_a="1,500")
    assert "against 20.75" in typed(kind="An amount", mean_a="20,75")


def test_a_running_test_shows_no_fixed_horizon_figure():
    for settings in (
        {"ending": ending.PLANNED, "planned_users": 4000},
        {"ending": ending.UNPLANNED, "mde": 0.03},
    ):
        said = typed(**settings)
        assert "Carry on" in said
        assert "p = " not in said and "chance that" not in said


def test_a_stop_shows_the_median_unbiased_estimate():
    said = typed(ending=ending.PLANNED, planned_users=4000, earlier="1,000", conversions_b=160)
    assert "Ship B" in said and "You can stop" in said and "median-unbiased" in said


def test_a_space_within_an_earlier_looks_size_groups_its_thousands():
    def said(earlier):
        return typed(ending=ending.PLANNED, planned_users=4000, earlier=earlier)

    assert said("1 500") == said("1500") != said("1; 500")


def test_cuped_needs_each_arms_covariate_mean():
    figures = {
        "covariate": True,
        "x_sd_a": 1.0,
        "x_sd_b": 1.0,
        "rho_a": 0.7,
        "rho_b": 0.7,
        "x_mean_a": 5.0,
    }
    same = typed(**figures, x_mean_b=5.0)
    assert "The answer is the plain one" in same and "With CUPED" not in same
    assert "With CUPED" in typed(**figures, x_mean_b=5.02)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"conversions_b": 1200}, "B has more conversions (1,200) than users (1,000)"),
        ({"users_a": -5}, "A has -5 users"),
        ({"kind": "An amount", "sd_a": -1.0}, "A has an SD of -1"),
        ({"users_a": 1, "conversions_a": 1, "split": "Unknown"}, "control has 1 user"),
        ({"users_a": 0, "conversions_a": 0, "users_b": 0, "conversions_b": 0}, "need users"),
        ({"conversions_a": 0, "conversions_b": 0}, "same value"),
        (
            {"users_b": 1400},
            "No verdict on conversion. Arm B against arm A: The check on sample ratio failed",
        ),
        (
            {"ending": ending.PLANNED, "planned_users": 4000, "earlier": "500,1000"},
            "not a whole number",
        ),
        ({"ending": ending.UNPLANNED, "mde": 0.0}, "MDE must be above 0"),
    ],
)
def test_an_impossible_input_gets_a_sentence(settings, said):
    assert said in typed(**settings)


def test_users_text_stays_text_in_the_downloads():
    arms = {
        "=1+1": stats.Moments.of_summary(50, 5, 2, (1, 1, 0.5)),
        "<img src=x>": stats.Moments.of_summary(50, 4, 2, (1.1, 1, 0.5)),
    }
    analysis = stats.analyse_summaries({"@pre.spend": stats.Measured(arms)}, stats.Options("=1+1"))
    plain, cuped = csv.DictReader(
        io.StringIO(spreadsheet.results_csv(analysis).decode("utf-8-sig"))
    )
    assert (plain["metric"], plain["control"], plain["difference"]) == (
        "'@pre.spend",
        "'=1+1",
        "-1.0",
    )
    assert (plain["verdict"], cuped["verdict"]) == ("", "worse")
    html = report.html(report.Readout(analysis, ["<script>"], "x = '</pre>'"))
    assert "<img" not in html and "<script" not in html and "http" not in html
    assert "<svg" in html and "θ for @pre.spend" in html


def test_a_look_off_a_classic_lines_schedule_says_so():
    plan = {"ending": ending.PLANNED, "line": "O'Brien–Fleming's classic line", "scheduled": 4}
    assert "off the plan's schedule" in typed(**plan, planned_users=30_000)
    on_schedule = typed(**plan, planned_users=8000)
    assert "±4.049" in on_schedule and "off the plan's" not in on_schedule


def test_a_capped_metric_is_named_as_capped():
    spend = np.append(np.arange(400) % 20, [500, 900]).astype(float)
    sample = stats.Sample("AB", np.arange(402) % 2, {"spend": spend})
    for cap, name in ((0.99, "on spend capped at 19."), (None, "on spend.")):
        analysis = stats.analyse(sample, stats.Options("A", cap=cap))
        assert verdicts.lead(analysis.findings[0]).endswith(name)


@pytest.mark.parametrize(
    ("means", "sd", "shown"),
    [
        ((20, 21), 10, "+1.000 (+0.123 to +1.877)"),
        ((0, 5000), 1, "+5,000.00 (+4,999.91 to +5,000.09)"),
        ((2e-6, 3e-6), 1e-5, "+0.000001000 (+0.000000123 to +0.000001877)"),
    ],
)
def test_a_difference_and_its_interval_share_their_decimals(means, sd, shown):
    arms = {
        arm: stats.Moments.of_summary(1000, mean, sd) for arm, mean in zip("AB", means, strict=True)
    }
    analysis = stats.analyse_summaries({"y": stats.Measured(arms)}, stats.Options("A"))
    assert shown in verdicts.sentence(analysis.findings[0])
    assert verdicts.result_rows(analysis)[0][3] == shown


def test_a_test_with_looks_asks_how_far_it_is_through_its_days():
    running = {"ending": ending.PLANNED, "planned_users": 4000, "undated": False}
    assert "Say how far" in typed(**running) and "Carry on" not in typed(**running)
    assert "line of ±4.333" in typed(**running, planned_days=28, day=7)


def test_after_an_early_stop_with_cuped_the_csv_and_the_report_agree():
    arms = {
        "A": stats.Moments.of_summary(5000, 20, 10, (5, 2, 0.7)),
        "B": stats.Moments.of_summary(5000, 20.6, 10, (5.02, 2, 0.7)),
    }
    options = stats.Options("A", looks=stats.Planned(16_000, [7000]))
    analysis = stats.analyse_summaries({"y": stats.Measured(arms)}, options, covariates=["visits"])
    html, style = report.html(report.Readout(analysis)), verdicts.gap_style(analysis.findings[0])
    rows = list(csv.DictReader(io.StringIO(spreadsheet.results_csv(analysis).decode("utf-8-sig"))))
    assert [row["analysis"] for row in rows] == ["sequential", "median-unbiased"]
    for row in rows:
        value, low, high = (style(float(row[f"difference{end}"])) for end in ("", "_low", "_high"))
        assert f"{value} ({low} to {high})" in html and row["adjustment"] == "CUPED"
    assert "With CUPED, the difference is +0.530" in html and "naive" not in html
    assert "adjusted for visits, which must date from before" in html


def test_visitors_tables_share_one_memory_limit(monkeypatch):
    monkeypatch.setattr(visitor, "MOST_MEGABYTES", 1)
    table = (Uploaded(pd.DataFrame({"y": np.zeros(80_000)})),)
    first, second = Visitor(), Visitor()
    first.use(visitor.read_if_there_is_room(first, lambda: table))
    assert visitor.read_if_there_is_room(first, lambda: table) is table
    with pytest.raises(data.DataError, match="no room"):
        visitor.read_if_there_is_room(second, lambda: table)
    first.forget()
    assert visitor.read_if_there_is_room(second, lambda: table) is table


def test_nothing_on_the_page_holds_a_table_that_was_forgotten():
    app = open_page("analyse")
    next(each for each in app.button if "simulated checkout_v2" in each.label).click().run()
    app.radio[0].set_value("Higher is better").run()
    assert "Ship" in " ".join(sentences(app))
    me = app.session_state["visitor"]
    rows = weakref.ref(me.tables[0].cells)
    me.forget()
    assert rows() is None


def test_a_table_outlasts_a_minute_without_its_connection(monkeypatch):
    monkeypatch.setattr(visitor.streamlit_internals, "is_connected", lambda session: False)
    me = Visitor()
    me.use(visitor.read_if_there_is_room(me, lambda: (Uploaded(pd.DataFrame({"y": [1]})),)))
    visitor.forget_those_who_left(me.last_seen + 60)
    assert me.tables
    visitor.forget_those_who_left(me.last_seen + 75)
    assert not me.tables


@pytest.mark.parametrize(
    ("users", "today", "passed"),
    [
        (19_400, 14, 0.5),
        (19_400, 40, 0.5),
        (38_000, 29, 1),
        (33_000, 29, 0.825),
        (38_000, -3, 0.95),
        (30_000, 7, 0.25),
    ],
)
def test_undated_numbers_are_placed_by_the_calendar_and_their_users(users, today, passed):
    plan = SavedPlan(users=40_000, looks=4, start=date(2026, 3, 2), days=28)
    assert schedule.progress(plan, users, None, plan.start + timedelta(today)) == passed
