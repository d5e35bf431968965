"""What each step of the course says, held against its scene."""

import math

import numpy as np
import pytest
from pytest import approx

import stats
from pages.steps import checkout_results, course
from pages.steps.basics import big_enough, chance_gaps, coin, how_sure
from pages.steps.bayesian import data_alone, loss, peeking, update
from pages.steps.cuped import (
    before_after,
    days_saved,
    head_start,
    honest,
    how_much,
    past_predicts,
    take_out,
)
from pages.steps.recap import six_traps
from pages.steps.sequential import (
    bet,
    budget,
    peek,
    raise_the_line,
    replay,
    rules,
    simulator,
    which_rule,
)
from tests.pages.steps import figures, scene


def number(text):
    return float(text.strip("±$% ").split()[0].replace("−", "-").replace(",", ""))


def test_the_coin_ends_on_checkout_v2s_own_rates():
    assert len(checkout_results.treated()) == coin.EVERYONE
    assert figures(coin.STEP, users=coin.EVERYONE) == ["65.55%", "66.58%", "+1.57%"]


def test_four_of_a_thousand_chance_gaps_are_the_p_value():
    assert figures(chance_gaps.STEP, reruns=1000) == ["4 of 1,000", "0.004", "2.86"]


def test_four_times_the_users_halve_the_intervals_and_as_many_miss():
    few, many = (figures(how_sure.STEP, users=users) for users in (2000, 8000))
    assert number(few[0]) == approx(2 * number(many[0]), abs=0.02)
    assert few[1] == many[1] == "2 of 40"


def test_the_mde_is_found_in_four_tests_of_five():
    assert figures(big_enough.STEP, lift=2.0)[0] == "32 of 40"
    assert big_enough.power(big_enough.MDE) == approx(0.8, abs=0.002)
    assert figures(big_enough.STEP, lift=0.0)[:2] == ["1 of 40", "2.5%"]


def test_the_best_theta_leaves_the_least_spread_and_keeps_the_mean():
    shown = {theta: figures(take_out.STEP, theta=theta) for theta in (0, 0.75, 0.8, 0.85, 1.6)}
    assert shown[0.8] == ["$15.00", "$9.00", "$50.00"] and shown[1.6][1] == "$15.00"
    assert min(shown, key=lambda theta: number(shown[theta][1])) == 0.8


def test_rho_squared_of_the_variance_goes():
    assert figures(how_much.STEP, rho=0.5) == ["25.0%", "75,000"]
    for metric, rho in zip(("converted", "orders"), how_much.checkout_rhos().values(), strict=True):
        assert rho**2 == approx(checkout_results.result(metric, True).variance_reduction, abs=0.001)


def test_the_best_theta_levels_the_bars_and_twice_as_much_undoes_the_gain():
    assert figures(past_predicts.STEP, theta=0.21)[2] == "23.7%"
    assert np.ptp(past_predicts._groups().adjusted(0.21)) < 0.15 * np.ptp(
        past_predicts._groups().means
    )
    assert number(figures(past_predicts.STEP, theta=0.42)[2]) == approx(0, abs=1)


@pytest.mark.parametrize("metric", ["orders", "converted"])
def test_a_late_covariate_is_narrowest_and_hides_over_a_third(metric):
    rows, truth = honest.reruns(metric, 1)
    plain, cuped, late = (stats.performance(row.estimate, truth) for row in rows)
    assert late.spread < cuped.spread < plain.spread and late.bias < -truth / 3
    held = list(map(number, figures(honest.STEP, metric=metric, reruns=1000, late=True)))
    assert held[:2] == approx([950, 950], abs=20) and held[2] < 700


def test_before_and_after_shows_a_p_value_rise():
    assert "p-value went up" in scene(before_after.STEP).sentence
    assert figures(before_after.STEP) == ["23.7%", "21,614 more users"]
    assert figures(before_after.STEP, visits=(0, 0))[0] == "0.0%"


def test_the_head_start_is_the_files_and_decides_which_way_p_moves():
    a, b = checkout_results.arms("converted")
    assert round(100 * (b.means[1] / a.means[1] - 1), 1) == head_start.IN_THE_FILE
    assert figures(head_start.STEP) == ["p = 0.0042", "p = 0.011"]
    plain, cuped = (float(p[4:]) for p in figures(head_start.STEP, start=0.0))
    assert cuped < plain


def test_days_are_saved_once_cuped_reaches_the_goal():
    assert len(figures(days_saved.STEP, day=9)) == 2
    assert figures(days_saved.STEP, day=10)[2] == "4.7"


def test_peeking_catches_the_first_test_and_22_of_a_hundred():
    assert "back between the lines" in scene(peek.STEP, moment=(1, 14)).sentence
    assert figures(peek.STEP, moment=(100, 14))[0] == "22 of 100"


def test_raising_the_line_finds_pocock():
    assert approx(stats.boundary(14, "pocock").z[0], abs=5e-4) == raise_the_line.POCOCK
    lines = (1.96, raise_the_line.POCOCK)
    assert [figures(raise_the_line.STEP, line=line)[0] for line in lines] == ["22.0%", "5.0%"]


def test_the_tilt_keeps_the_budget_and_leads_from_pocock_to_obrien_fleming():
    assert figures(budget.STEP, tilt=0.0) == ["5.0%", "2.61", "67%"]
    assert figures(budget.STEP, tilt=0.5) == ["5.0%", "2.11", "78%"]


def test_at_most_one_fair_game_in_the_target_reaches_it():
    for target in bet.TARGETS.values():
        assert number(figures(bet.STEP, target=target)[0]) <= math.ceil(100 / target)
        assert (
            stats.always_valid_boundary(200, 4 * bet.TAU, alpha=1 / target).spent[-1] < 1 / target
        )
    assert number(figures(bet.STEP, target=20, real_effect=True)[0]) > 70


def test_the_prizes_and_the_overstatement_that_the_intros_quote():
    assert np.exp(bet.msprt_log_ratio(np.array([0, 2, 3.04]), 1, bet.TAU)) == approx(
        [0.34, 2, 20], rel=0.015
    )
    assert which_rule.scores(which_rule.Settings())[which_rule.ONE_LOOK][3] == approx(
        0.1245, abs=5e-4
    )


def test_the_replays_stops_its_winners_curse_and_its_real_false_alarms():
    outcomes = [replay.follow(replay.Settings(rule=rule)) for rule in rules.RULES]
    assert [each.day for each in outcomes] == [2, 3, 11, 3]
    assert figures(replay.STEP, day=14) == ["Day 3", "+5.14%", "+1.57%"]
    z = replay.reshuffled(False).difference.z.T
    assert stats.first_stop(z, outcomes[2].monitoring.line).crossed.mean() == approx(
        0.055, abs=0.012
    )


def test_only_peeking_breaks_its_promise_and_obrien_fleming_keeps_most_power():
    scores = which_rule.scores(which_rule.Settings())
    assert [rule for rule, each in scores.items() if each[0] > 0.0501] == [rules.PEEKING]
    assert scores[rules.OBF][1] > scores[rules.POCOCK][1] > scores[rules.ALWAYS_VALID][1]
    assert (
        scores[rules.POCOCK][2] < scores[rules.OBF][2]
        and scores[rules.POCOCK][3] > scores[rules.OBF][3]
    )


def test_three_peeks_double_the_false_alarms():
    assert [figures(simulator.STEP, looks=n)[0] for n in (1, 2, 3)] == ["5.0%", "8.3%", "10.7%"]


def test_the_chance_that_b_is_better_is_the_area_right_of_zero():
    assert figures(data_alone.STEP, seen=100)[0] == "99.8%"


def test_a_narrow_prior_shrinks_the_estimate():
    assert figures(update.STEP)[:2] == ["+1.20%", "99.4%"]
    assert figures(update.STEP, prior_sd=math.inf)[0] == "+1.57%"


@pytest.mark.parametrize("changes", [{}, {"seen": 50}, {"typed": True, "lower": True}])
def test_the_shaded_area_is_the_expected_loss(changes):
    shown = scene(loss.STEP, **changes)
    x, y = shown.charts[1].marks[0].places[:, :2].T
    assert 100 * abs(np.trapezoid(y, x)) == approx(number(shown.headlines[1].value), rel=0.03)


def test_bayesian_peeking_is_not_free():
    assert [figures(peeking.STEP, looks=n)[0] for n in (1, 14)] == ["5.0%", "19.2%"]
    strict, less = (number(figures(peeking.STEP, looks=14, chance=c)[0]) for c in (0.999, 0.99))
    assert strict < 2.5 < less


def test_the_recap_has_six_traps_and_the_path_has_three_playgrounds():
    assert len({card.link for card in six_traps.cards()}) == 6
    playgrounds = [step.name for step in course.PATH if getattr(step, "playground", False)]
    assert playgrounds == ["Before and after", "The simulator", "Prior to posterior"]
