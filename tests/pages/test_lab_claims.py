"""What the labs say, held against the numbers behind them."""

import pytest
from pytest import approx

import stats
from pages.parts.colours import ADJUSTED, MISLEADING
from pages.steps.pitfalls import audit, new_users, outliers, ratios, season, sporadic, triggers
from pages.steps.predictions import folds, ladder, spoiled
from pages.steps.predictions.setup import CONTROL_ONLY, Setup
from pages.steps.reading import fishing, give_up, not_safe, past_tests
from tests.pages.steps import figures, scene


def is_valid(score):
    return abs(score.bias) < 1.6 * score.bias_margin and 0.92 < score.coverage.value < 0.98


def test_a_model_is_worth_it_only_on_curves():
    for tangle, low, high in ((0.0, -0.03, 0.01), (1.0, 0.2, 1)):
        rungs = ladder.rungs(Setup(tangle=tangle))
        assert (
            low
            < rungs["CUPAC"].variance_reduction - rungs[ladder.SEVERAL].variance_reduction
            < high
        )


def test_training_on_control_alone_costs_precision():
    setup = Setup(tangle=1.0)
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


def test_mustard_marks_exactly_the_analyses_that_mislead():
    labs = [
        sporadic.reruns(0.1, 1),
        outliers.reruns(1.5, 1),
        new_users.reruns(0.3, 1),
        season.reruns(0.9, 1),
    ]
    labs += [
        ratios.reruns(0.25, 1),
        *(triggers.reruns(0.1, intent, 1)[0] for intent in (False, True)),
    ]
    for lab in labs:
        assert ADJUSTED in [row.colour for row in lab.rows] or lab is labs[-1]
        for row in lab.rows:
            assert (row.colour == MISLEADING) != is_valid(lab.scores[row.name]), row.name


def test_the_ratios_picture_shows_the_intervals_that_miss():
    marks = [mark for mark in scene(ratios.STEP).charts[0].marks if mark.look.style == "diamond"]
    assert [sum(y == y for y in mark.places[:, 1]) for mark in marks] == [5, 1, 1]


@pytest.mark.parametrize("name", audit.ANALYSES)
def test_the_audit_calls_a_broken_analysis_broken(name):
    lead = scene(audit.STEP, analysis=name).lead
    assert ("broken, and that costs validity" in lead) == bool(audit.ANALYSES[name].fault)


def test_a_memoriser_loses_the_effect_and_a_useless_model_harms_only_raw_subtraction():
    assert figures(folds.STEP, **folds.STEP.presets["Lose the effect"])[0] == "0.00%"
    raw, cupac, _ = scene(spoiled.STEP, damage=100).headlines
    assert raw.note == "more variance" and cupac.value in ("0.0%", "0.1%")


def test_fishing_finds_a_segment_and_the_one_test_does_not():
    found, long_run, one_test = figures(fishing.STEP, segments=20)
    assert found != "0 of 20" and long_run == "64%" and float(one_test.split()[-1]) > 0.05


def test_a_small_test_cannot_call_harm_safe():
    assert figures(not_safe.STEP, users=10_000)[1] == "not known"
    assert figures(not_safe.STEP, users=400_000)[1] == "harmed"
    assert figures(not_safe.STEP, users=400_000, harm=0.0)[1] == "safe"


def test_giving_up_saves_weeks_and_loses_few_wins():
    (weeks, power), (all_weeks, full_power) = (
        figures(give_up.STEP, chance=each) for each in (20, 0)
    )
    assert float(all_weeks) - float(weeks) > 3 > float(full_power[:-1]) - float(power[:-1]) > 0


def test_shrinking_brings_the_winners_near_their_truth():
    claimed, shrunk, truth = (float(each[:-1]) for each in figures(past_tests.STEP, tests=300))
    assert abs(shrunk - truth) < (claimed - truth) / 3
