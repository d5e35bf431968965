"""The one test: which variance it takes, and the permutation test beside it."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, chi2_contingency, permutation_test, ttest_ind
from statsmodels.stats.proportion import confint_proportions_2indep

import stats
from stats import Moments
from stats.choice_of_test import valid_comparison
from stats.lifts import score_limit
from stats.simulation import permutation


def compare_rates(yes_a, users_a, yes_b, users_b):
    arms = Moments.of_rate(yes_a, users_a), Moments.of_rate(yes_b, users_b)
    return valid_comparison(*arms, binary=True)


def with_exactly(mean, sd, users):
    values = np.random.default_rng(users).normal(size=users)
    return mean + sd * (values - values.mean()) / values.std(ddof=1)


def compare_arms(a, b):
    return stats.compare(np.append(a, b), np.repeat([0, 1], [len(a), len(b)]))


def test_a_few_events_among_billions_of_users_get_pearsons_p_value():
    table = [[4, 10**10 - 4], [9, 10**10 - 9]]
    pearson = chi2_contingency(np.array(table, float), correction=False).pvalue
    assert compare_rates(4, 10**10, 9, 10**10).difference.pvalue == approx(pearson)


def test_arms_with_no_variation_are_compared_at_the_pooled_rate():
    gap = compare_rates(0, 5, 5, 5).difference
    assert (gap.se, gap.df) == approx((1 / 3, 8)) and 0 < gap.low < 1
    with_covariate = stats.compare([0] * 5 + [1] * 5, [0] * 5 + [1] * 5, np.arange(10) % 3)
    assert with_covariate.difference == gap


def test_a_rate_cannot_fall_by_more_than_all_of_it():
    lift = compare_rates(9, 100_000, 2, 100_000).lift
    assert (lift.low, lift.value) == approx((-1, -7 / 9)) and lift.high < 0


@pytest.mark.parametrize(("users_a", "users_b"), [(10, 10), (300, 3), (900, 100), (1000, 1000)])
@pytest.mark.parametrize("expected_in_b", [1, 2, 5, 10])
def test_rare_rates_have_under_six_percent_false_alarms_summed_exactly(
    users_a, users_b, expected_in_b
):
    rate = min(expected_in_b / users_b, 0.5)
    in_a, in_b = (
        np.arange(binom.ppf(1e-3, users, rate), binom.isf(1e-3, users, rate) + 1)
        for users in (users_a, users_b)
    )
    false_alarms = sum(
        binom.pmf(a, users_a, rate) * binom.pmf(b, users_b, rate)
        for a in in_a
        for b in in_b
        if a / users_a != b / users_b
        and compare_rates(a, users_a, b, users_b).difference.pvalue < 0.05
    )
    assert 0 < false_alarms < 0.056  # The counts that were left out hold at most 0.4% more.


@pytest.mark.parametrize("counts", [(9, 100_000, 2, 100_000), (30, 9000, 7, 1000), (8, 10, 5, 12)])
def test_the_score_limits_match_statsmodels(counts):
    yes_a, users_a, yes_b, users_b = counts
    theirs = confint_proportions_2indep(
        yes_b, users_b, yes_a, users_a, compare="ratio", method="score", correction=False
    )
    rates = yes_a / users_a, yes_b / users_b
    ours = [1 + score_limit(rates, (users_a, users_b), z) for z in (1.959964, -1.959964)]
    assert ours == approx(theirs, rel=1e-4)


def test_a_metric_with_both_signs_has_the_same_p_value_wherever_zero_is():
    def from_summaries(a, b, **sign):
        metric = stats.Measured({"A": Moments.of(a), "B": Moments.of(b)}, **sign)
        return stats.analyse_summaries({"y": metric}, stats.Options("A", split=None)).findings[0]

    a, b = with_exactly(0, 1, 30), with_exactly(1, 1, 60)
    welch = ttest_ind(b, a, equal_var=False).pvalue
    for shift in (0.05, 0.4):
        assert compare_arms(a + shift, b + shift).difference.pvalue == approx(welch)
        assert from_summaries(a + shift, b + shift, keeps_sign=False).pvalue == approx(welch)
    assert from_summaries(a + 0.05, b + 0.05).pvalue == approx(welch)
    assert from_summaries(a + 0.4, b + 0.4).pvalue > 10 * welch


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("refunds", "is_raised"), [(0, True), (4, True), (8, False)])
def test_a_lagging_arms_variance_is_raised_unless_the_other_sign_matters(sign, refunds, is_raised):
    a, b = np.zeros(4500), np.zeros(500)
    a[:90], a[90 : 90 + refunds], b[:2] = 10, -10, 30
    y, treated = sign * np.append(a, b), np.arange(5000) >= 4500
    raised = np.hypot(a.std(ddof=1) / 4500**0.5, (b.var(ddof=1) * a.mean() / b.mean() / 500) ** 0.5)
    for result in (stats.compare(y, treated), stats.compare_ratio(y, np.ones(5000), treated)):
        assert (result.difference.se == approx(raised)) == is_raised


def test_a_small_arm_whose_values_cancel_is_still_told_from_a_large_one():
    assert compare_arms(with_exactly(5, 1, 600), with_exactly(0.001, 1, 30)).difference.z < -5


def test_a_ratio_is_judged_by_its_numerator():
    clicks, views = np.zeros(5000), 1.0 + 20 * (np.arange(5000) % 2)
    clicks[:90], clicks[-2:] = 10, 30
    treated = np.arange(5000) >= 4500
    sample = stats.Sample("AB", 1 * treated, {"y": np.column_stack([clicks, views])})
    (finding,) = stats.analyse(sample, stats.Options("A", split=None)).findings
    direct = stats.compare_ratio(clicks, views, treated).difference
    welch = stats.compare_moments(*map(stats.linearise, stats.by_arm(treated, clicks, views)))
    assert finding.tested.difference.se == approx(direct.se)
    assert direct.se > 1.2 * welch.difference.se


def test_reshuffling_matches_the_exact_permutation_test_of_welchs_t():
    a, b = [0, 0, 1, 0, 2, 0, 0, 9, 0, 1], [4, 30, 3]

    def welch_t(b, a):
        return (np.mean(b) - np.mean(a)) / np.sqrt(np.var(b, ddof=1) / 3 + np.var(a, ddof=1) / 10)

    exact = permutation_test((b, a), welch_t, n_resamples=np.inf).pvalue
    assert stats.reshuffle_pvalue(a + b, [0] * 10 + [1] * 3) == approx(exact, rel=0.15)


def test_a_small_arm_that_really_lost_its_buyers_is_found():
    spend = np.where(np.arange(5000) % 25 == 0, 10.0 + np.arange(5000) % 7, 0)
    spend[4600:] = 0
    result = stats.compare(spend, np.arange(5000) >= 4500)
    assert result.difference.high < 0


def test_dealing_ordinary_users_in_bulk_gives_the_same_p_value(monkeypatch):
    y, treated = np.random.default_rng(0).lognormal(0, 2, 30_000), np.arange(30_000) < 3000
    y[treated] *= 1.35
    in_bulk = stats.reshuffle_pvalue(y, treated)
    monkeypatch.setattr(permutation, "DEALT_ONE_BY_ONE", 3000)
    assert 0.01 < in_bulk == approx(stats.reshuffle_pvalue(y, treated), rel=0.25)


def test_students_test_matches_scipy():
    a, b = np.random.default_rng(0).normal(size=40), [0.9, 1.0, 1.2]
    ours = stats.compare_moments(Moments.of(a), Moments.of(b), equal_variances=True).difference
    theirs = ttest_ind(b, a)
    assert (ours.pvalue, ours.low, ours.high) == approx(
        (theirs.pvalue, *theirs.confidence_interval())
    )


@pytest.mark.parametrize(
    "compare",
    [
        stats.compare,
        lambda y, treated: stats.mlrate(y, treated, np.arange(1000) % 7),
        lambda y, treated: stats.post_stratify(y, treated, np.arange(1000) % 2),
    ],
)
def test_compare_gives_no_p_value_that_analyse_would_refuse(compare):
    result = compare(np.arange(1000) < 9, np.arange(1000) >= 900)
    assert result.difference.pvalue == approx(0.316, abs=0.02)
    assert result.difference.covers(0) and "wider than Welch's" in result.notes[0]


def test_a_printed_comparison_shows_that_two_metrics_were_passed_for_metric_and_arm():
    printed = str(stats.compare(np.arange(1000) % 10 == 0, np.arange(1000) < 120))
    assert "A (control)  880    0.1" in printed and "B (treated)  120    0.1" in printed
