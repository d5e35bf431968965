"""Segments, and a prior from past tests."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import integrate
from scipy import stats as scipy_stats

import data
import stats
from data import misread
from stats.analysis.rows import break_down


def test_with_two_segments_q_is_the_square_of_the_z_between_them():
    y, treated, place = misread.no_effect(0)
    found = stats.compare_segments(
        y + 2 * treated * (place < 0.3), treated, np.where(place < 0.3, "a", "b")
    )
    a, b = (each.difference for each in found.by_segment.values())
    assert found.q == approx((a.value - b.value) ** 2 / (a.se**2 + b.se**2))
    assert found.pvalue == approx(scipy_stats.chi2.sf(found.q, 1))
    assert list(found.corrected.values()) == approx(stats.holm([a.pvalue, b.pvalue]))


def test_one_shared_effect_raises_5_percent_false_alarms():
    rng, segment = np.random.default_rng(0), np.repeat(np.arange(4), [200, 300, 400, 600])
    treated = np.arange(1500) % 2 == 0
    pvalues = [
        stats.compare_segments(rng.normal(segment + treated), treated, segment).pvalue
        for _ in range(2000)
    ]
    assert 0.04 < np.mean(np.array(pvalues) < 0.05) < 0.06


def test_small_segments_and_blanks_are_pooled_and_a_late_one_fails_the_balance():
    y, treated, place = misread.no_effect(0)
    labels = pd.Series(np.where(place < 0.9, "big", (place * 1000).astype(int).astype(str))).mask(
        place < 0.1
    )
    assert list(stats.compare_segments(y, treated, labels).by_segment) == [
        "(blank)",
        "big",
        "other",
    ]
    assert stats.compare_segments(y, treated, place + 0.1 * treated > 0.5).balance == "failed"


def test_the_same_lift_on_two_baselines_differs_in_points_and_not_in_percent():
    rng = np.random.default_rng(0)
    treated, high = rng.random((2, 200_000)) < 0.5
    found = stats.compare_segments(
        rng.random(200_000) < np.where(high, 0.3, 0.05) * (1 + 0.1 * treated), treated, high
    )
    assert found.pvalue < 0.001 < 0.05 < found.lift_pvalue


@pytest.mark.parametrize("column", ["platform", "pre_spend", "join_day"])
def test_a_files_breakdown_uses_the_analysis_covariates(column):
    users = data.checkout_v2()
    prepared = data.prepare(users, data.Roles("group", "orders", "pre_visits"))
    labels, codes = prepared.segments(column)
    found = break_down(stats.Sample(**prepared.arrays), stats.Options("A"), "B", labels, codes)
    direct = stats.compare_segments(users.orders, users.group == "B", codes, users.pre_visits)
    assert found.q == approx(direct.q)
    assert (
        len(found.by_segment)
        == {"platform": users.platform.nunique(), "pre_spend": 4, "join_day": 2}[column]
    )


def test_a_learned_posterior_matches_direct_integration():
    prior = stats.LearnedPrior(0.001, 0.004, 2.5)

    def mass(low, high, power=0):
        def joint(x):
            return (
                x**power
                * scipy_stats.t.pdf(x, 2.5, 0.001, 0.004)
                * scipy_stats.norm.pdf(0.015, x, 0.01)
            )

        return integrate.quad(joint, low, high, points=[0.001])[0]

    belief, whole = prior.update(0.015, 0.01), mass(-0.2, 0.2)
    found = [mass(-0.2, x) / whole for x in (belief.low, belief.median, belief.high)]
    assert found == approx([0.025, 0.5, 0.975], abs=1e-5)
    assert (belief.chance_b_better, belief.loss_a) == approx(
        (mass(0, 0.2) / whole, mass(0, 0.2, 1) / whole)
    )
    assert prior.density(0.01) == approx(scipy_stats.t.pdf(0.01, 2.5, 0.001, 0.004))


def test_shrinking_beats_the_raw_lifts_and_its_intervals_cover():
    truth, seen, se = misread.past_tests(3000, 0)
    prior = stats.learn_prior(seen, se)
    low, median, high = np.array(
        [(p.low, p.median, p.high) for p in map(prior.update, seen, se, strict=True)]
    ).T
    assert np.mean((median - truth) ** 2) < 0.6 * np.mean((seen - truth) ** 2)
    assert 0.93 < np.mean((low < truth) & (truth < high)) < 0.97
    with pytest.raises(stats.StatsError, match="20 to"):
        stats.learn_prior(seen[:19], se[:19])


@pytest.mark.parametrize("tests", [20, 50])
def test_a_prior_from_few_tests_covers_new_lifts_and_lets_a_clear_win_stand(tests):
    covered, highest = [], []
    for seed in range(120):
        truth, seen, se = misread.past_tests(tests + 5, seed)
        prior = stats.learn_prior(seen[:tests], se[:tests])
        beliefs = map(prior.update, seen[tests:], se[tests:], strict=True)
        covered += [
            each.low < x < each.high for each, x in zip(beliefs, truth[tests:], strict=True)
        ]
        highest.append(prior.update(0.04, 0.01).high)
    assert 0.92 < np.mean(covered) < 0.975 and min(highest) > 0.02


def test_thirty_quiet_tests_do_not_turn_a_clear_gain_into_harm():
    noise = np.random.default_rng(0).normal(size=30)
    prior = stats.learn_prior(-0.0065 + 0.009 * noise / noise.std(), np.full(30, 0.01))
    belief = prior.update(0.04, 0.01)
    assert belief.high > 0.04 and belief.median > 0.01
    assert prior.share_above(prior.quantile(0.9)) == approx(0.1)


def test_segments_of_a_rare_rate_at_80_to_20_keep_their_false_alarms_and_find_a_real_one():
    rng, segment = np.random.default_rng(0), np.arange(20_000) % 20
    treated = np.arange(20_000) < 4000

    def any_significant(rate_in_one):
        rate = np.where(treated & (segment == 0), rate_in_one, 0.04)
        found = stats.compare_segments(rng.random(20_000) < rate, treated, segment)
        assert len(found.by_segment) == 20
        return min(found.corrected.values()) < 0.05, found.pvalue < 0.05

    assert np.mean([any_significant(0.04) for _ in range(200)], axis=0).max() < 0.05
    assert np.mean([any_significant(0.2) for _ in range(50)], axis=0).min() > 0.7


@pytest.mark.parametrize(("few", "last_row"), [(167, "other"), (3, "2 and other")])
def test_revenue_at_90_to_10_has_a_breakdown_with_every_user_in_some_row(few, last_row):
    rng, segment = np.random.default_rng(0), np.repeat(np.arange(4), [9000, 6000, 4000, few])
    revenue = (rng.random(len(segment)) < 0.03) * rng.lognormal(0, 1.3, len(segment))
    found = stats.compare_segments(revenue, np.arange(len(segment)) % 10 == 0, segment)
    rows = found.to_dicts()
    assert sum(row["users"] for row in rows) == len(segment) and rows[-1]["segment"] == last_row
    assert all(row["difference_low"] < row["difference_high"] for row in rows)
