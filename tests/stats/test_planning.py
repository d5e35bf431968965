from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.power import NormalIndPower, TTestIndPower
from statsmodels.stats.proportion import proportion_effectsize

import stats
from data import game
from stats import Design, Moments
from stats.simulation.scores import follow_rule, score_decisions


@pytest.mark.parametrize("share", [0.5, 0.2])
def test_sizes_agree_with_statsmodels(share):
    ratio = share / (1 - share)
    in_a = NormalIndPower().solve_power(
        proportion_effectsize(0.6732, 0.66), alpha=0.05, power=0.8, ratio=ratio
    )
    assert Design(0.66, share_b=share).users(0.02) == approx(in_a / (1 - share), rel=0.007)
    in_a = TTestIndPower().solve_power(2 / 15, alpha=0.01, power=0.9, ratio=ratio)
    assert Design(20, 15, 0.01, 0.9, share).users(0.1) == approx(in_a / (1 - share), rel=0.003)


def test_the_price_of_four_looks():
    plain = Design(0.66)
    users = plain.users(0.02)
    assert replace(plain, looks=4).users(0.02) / users == approx(1.0238, abs=1e-4)
    assert replace(plain, looks=4, plan="pocock").users(0.02) / users == approx(1.2025, abs=1e-4)
    same_users = replace(plain, looks=4).outcome(0.02, users)
    assert (same_users.power, 4 * same_users.expected_information) == approx(
        (0.7906, 3.266), abs=2e-4
    )
    assert plain.with_looks_every(10_250, 0.02).looks == 4


@pytest.mark.parametrize("design", [Design(0.1, rho=0.5, looks=3), Design(20, 15, share_b=0.1)])
@pytest.mark.parametrize("mde", [0.07, -0.07])
def test_the_mde_is_the_size_the_other_way_round(design, mde):
    assert design.mde(design.users(mde), fall=mde < 0) == approx(mde, rel=1e-4)


def test_a_planned_test_reaches_its_power():
    design, rng = Design(20, 15, share_b=0.3, rho=0.6, looks=4), np.random.default_rng(0)
    users = design.users(0.2)

    def looks(share, mean):
        x, luck = rng.normal(size=(2, 4000, round(users * share)))
        y = mean + 15 * (0.6 * x + 0.8 * luck)
        return [
            Moments.of(y[:, :n], x[:, :n])
            for n in (design.line.information * x.shape[1]).astype(int)
        ]

    results = map(stats.compare_moments, looks(0.7, 20), looks(0.3, 24), strict=True)
    z = np.column_stack([result.difference.z for result in results])
    assert stats.first_stop(z, design.line.z).won.mean() == approx(0.8, abs=0.02)


def test_an_impossible_plan_is_refused():
    with pytest.raises(stats.StatsError, match="impossible"):
        Design(0.9).users(0.2)
    with pytest.raises(stats.StatsError, match="too few"):
        Design(0.9).mde(10)


def test_scores_of_a_small_game():
    estimates = np.array([[0.1, 0.3], [0.2, 0.0], [0.0, 0.1]])
    shipped, days = follow_rule(estimates * 10, np.array([2, 2]))
    score = score_decisions(shipped, days, estimates, np.array([0.1, 0, 0.2]))
    assert tuple(vars(score).values()) == approx((1, 1, 5, 0.5, 0.1, 2))


def test_most_of_a_games_tests_have_no_effect_and_its_noise_is_as_stated():
    games = game.deal(0, 2000)
    assert ((games.truth == 0).sum(axis=1) == 6).all()
    assert (games.estimates - games.truth[..., None]).std(axis=(0, 1)) == approx(game.SE, rel=0.02)
