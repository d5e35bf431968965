"""What the lessons and labs say, held against the numbers behind them."""

import pytest
from pytest import approx

import stats
from pages.steps.bayesian import peeking
from pages.steps.cuped import honest
from pages.steps.pitfalls import new_users, outliers, ratios, season, sporadic, triggers
from pages.steps.predictions import ladder
from pages.steps.predictions.setup import CONTROL_ONLY, Setup
from pages.steps.sequential import replay


def is_valid(score):
    return abs(score.bias) < 1.6 * score.bias_margin and 0.92 < score.coverage.value < 0.98


@pytest.mark.parametrize("metric", ["orders", "converted"])
def test_the_forbidden_covariate_is_narrowest_and_hides_over_a_third(metric):
    rows, truth = honest.reruns(metric, 1)
    plain, cuped, forbidden = (stats.performance(row.estimate, truth) for row in rows)
    assert is_valid(plain) and is_valid(cuped)
    assert forbidden.spread < cuped.spread < plain.spread
    assert forbidden.bias < -truth / 3


def test_the_replays_stops_and_its_real_false_alarm_rate():
    assert [replay.follow(rule).day for rule in replay.rules.RULES] == [2, 3, 11, 3]
    z = replay._reshuffled(False).lift.z.T
    assert stats.first_stop(z, replay.follow(replay.rules.OBF).line).crossed.mean() == approx(
        0.055, abs=0.012
    )


def test_the_answers_at_the_ends_of_the_lessons():
    assert stats.boundary(2, "peeking").spent[-1] < 0.1 < stats.boundary(3, "peeking").spent[-1]
    assert peeking.false_wins(False, 0.999)[13] < 0.025 < peeking.false_wins(False, 0.99)[13]


def test_a_model_earns_its_keep_only_on_curves():
    for tangle, low, high in ((0.0, -0.03, 0.01), (1.0, 0.2, 1)):
        rungs = ladder.rungs(Setup(tangle, 1, "Gradient boosting"))
        assert (
            low
            < rungs["CUPAC"].variance_reduction - rungs[ladder.SEVERAL].variance_reduction
            < high
        )


def test_training_on_control_alone_costs_precision():
    setup = Setup(1.0, 1, "Gradient boosting")
    y = setup.experiment.y
    assert stats.correlation(y, setup.predictions(CONTROL_ONLY)) < stats.correlation(
        y, setup.predictions()
    )


def test_a_sporadic_metric_costs_precision():
    plain, cuped, denser, larger = scores = sporadic.reruns(0.1, 1).scores.values()
    assert all(map(is_valid, scores))
    assert cuped.spread > 0.98 * plain.spread
    assert denser.spread < 0.5 * plain.spread
    assert larger.spread == approx(plain.spread / 2, rel=0.1)
    plain, cuped, *_ = sporadic.reruns(0.9, 1).scores.values()
    assert cuped.spread < 0.7 * plain.spread


def test_a_cap_trades_bias_for_spread():
    uncapped, p99, p95, log = outliers.reruns(1.5, 1).scores.values()
    assert is_valid(uncapped)
    assert p95.spread < p99.spread < 0.7 * uncapped.spread
    assert p95.bias < p99.bias < -0.05
    assert log.bias < -0.05


def test_new_users_cost_precision():
    zero, flag, segments, signup = scores = new_users.reruns(0.4, 1).scores.values()
    assert all(map(is_valid, scores))
    assert signup.spread < flag.spread < 0.85 * zero.spread
    assert segments.spread == approx(flag.spread, rel=0.01)


def test_a_changed_season_costs_precision():
    _, _, long, short = season.reruns(0.0, 1).scores.values()
    assert long.spread < short.spread
    _, _, long, short = season.reruns(0.4, 1).scores.values()
    assert short.spread < long.spread
    plain, stale, long, _ = scores = season.reruns(0.9, 1).scores.values()
    assert all(map(is_valid, scores))
    assert stale.spread > 1.03 * plain.spread > long.spread


def test_visits_as_independent_cost_validity():
    naive, delta, cuped = ratios.reruns(0.3, 1).scores.values()
    assert naive.coverage.value < 0.8
    assert is_valid(delta) and is_valid(cuped)
    assert cuped.spread < 0.95 * delta.spread
    assert all(map(is_valid, ratios.reruns(0.0, 1).scores.values()))


def test_the_weighted_estimator_holds_until_intent_is_hidden():
    everyone, naive, weighted = triggers.reruns(0.05, False, 1)[0].scores.values()
    assert is_valid(everyone) and is_valid(weighted)
    assert weighted.spread < everyone.spread / 2
    assert naive.coverage.value < 0.5
    result, objections = triggers.reruns(0.1, True, 1)
    everyone, _, weighted = result.scores.values()
    assert is_valid(everyone)
    assert weighted.coverage.value < 0.6
    assert objections.value < 0.15
