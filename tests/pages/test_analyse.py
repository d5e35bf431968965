import csv
import io

import numpy as np
import pytest

import stats
from pages.parts import report, spreadsheet, verdicts
from pages.steps.analyse import ending
from tests.pages.harness import open_page, sentences


def typed(**settings):
    app = open_page("analyse", source="Typed numbers")
    for key, value in ({"ending": ending.ONLY_LOOK} | settings).items():
        app.session_state[key] = value
    app.run()
    assert not app.error and not app.exception
    return " ".join(sentences(app))


def test_there_is_no_answer_until_the_end_is_declared():
    assert "Arm B" not in typed(ending=None)
    assert "Arm B is better than arm A" in typed()


def test_case_35_a_running_test_shows_no_fixed_horizon_figure():
    for settings in (
        {"ending": ending.PLANNED, "planned_users": 4000},
        {"ending": ending.UNPLANNED, "mde": 0.03},
    ):
        said = typed(**settings)
        assert "Carry on" in said
        assert "p = " not in said and "chance that" not in said


def test_a_stop_shows_the_median_unbiased_estimate():
    said = typed(ending=ending.PLANNED, planned_users=4000, earlier="1,000", conversions_b=160)
    assert "Stop: arm B is better" in said and "median-unbiased" in said


def test_case_37_cuped_needs_each_arms_covariate_mean():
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
        ({"users_b": 1400}, "No verdict on conversion. The check on sample ratio failed"),
        (
            {"ending": ending.PLANNED, "planned_users": 4000, "earlier": "500,1000"},
            "not a number of users",
        ),
        ({"ending": ending.UNPLANNED, "mde": 0.0}, "MDE must be above 0"),
    ],
)
def test_an_impossible_input_gets_a_sentence(settings, said):
    assert said in typed(**settings)


def test_case_22_users_text_stays_text_in_the_downloads():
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
    html = report.html(analysis, ["<script>"], "x = '</pre>'")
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
        assert verdicts.lead(analysis.findings[0], analysis).endswith(name)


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
    assert shown in verdicts.sentence(analysis.findings[0], analysis)
    assert verdicts.result_rows(analysis)[0][3] == shown
