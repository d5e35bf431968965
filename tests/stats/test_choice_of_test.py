import numpy as np
import pytest
from pytest import approx
from scipy.stats import fisher_exact, permutation_test, ttest_ind

import stats
from stats import Moments, exact_tests


@pytest.mark.parametrize("seed", range(20))
def test_fishers_test_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    users = rng.integers(2, rng.choice([10, 5000]), 2)
    yes = rng.binomial(users, rng.choice([0.003, 0.3, 0.99], 2))
    theirs = fisher_exact(np.column_stack([yes, users - yes])).pvalue
    assert exact_tests.fisher_pvalue(yes[0], users[0], yes[1], users[1]) == approx(
        theirs, abs=1e-12
    )


def test_a_few_events_among_billions_of_users_are_a_binomial_test():
    arms = {arm: Moments.of_rate(yes, 10**10) for arm, yes in zip("AB", (4, 9), strict=True)}
    analysis = stats.analyse_summaries({"y": stats.Measured(arms, True)}, stats.Options("A"))
    assert analysis.findings[0].pvalue == approx(2 * 1093 / 8192)


def test_reshuffling_matches_the_exact_permutation_test_of_welchs_t():
    a, b = [0, 0, 1, 0, 2, 0, 0, 9, 0, 1], [4, 30, 3]

    def welch_t(b, a):
        return (np.mean(b) - np.mean(a)) / np.sqrt(np.var(b, ddof=1) / 3 + np.var(a, ddof=1) / 10)

    exact = permutation_test((b, a), welch_t, n_resamples=np.inf).pvalue
    assert stats.reshuffle_pvalue(a + b, [0] * 10 + [1] * 3) == approx(exact, rel=0.15)


def test_a_small_arm_that_really_lost_its_buyers_is_found():
    spend = np.where(np.arange(5000) % 25 == 0, 10.0 + np.arange(5000) % 7, 0)
    spend[4600:] = 0
    spend[0] = 400
    result = stats.compare(spend, np.arange(5000) >= 4500)
    assert result.method == "reshuffle" and result.difference.pvalue < 0.05


def test_dealing_ordinary_users_in_bulk_gives_the_same_p_value(monkeypatch):
    y, treated = np.random.default_rng(0).lognormal(0, 2, 30_000), np.arange(30_000) < 3000
    y[treated] *= 1.35
    in_bulk = stats.reshuffle_pvalue(y, treated)
    monkeypatch.setattr(exact_tests, "DEALT_ONE_BY_ONE", 3000)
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
    assert (result.method, result.difference.pvalue) == ("fisher", approx(0.61, abs=0.005))
    assert np.isnan(result.difference.low) and "Fisher" in result.notes[0]


def test_a_printed_comparison_shows_that_two_metrics_were_passed_for_metric_and_arm():
    printed = str(stats.compare(np.arange(1000) % 10 == 0, np.arange(1000) < 120))
    assert "A (control)  880    0.1" in printed and "B (treated)  120    0.1" in printed
