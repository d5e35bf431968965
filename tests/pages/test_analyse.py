import csv
import io

import pytest

import stats
from pages.parts import report, spreadsheet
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
