import numpy as np
import pytest
from pytest import approx
from scipy.stats import chi2_contingency, chisquare
from statsmodels.stats.multitest import multipletests

import stats
from data import scenarios
from stats import mistakes


def test_sample_ratio():
    assert stats.sample_ratio([500, 500, 0]).status == "failed"
    assert stats.sample_ratio([950, 50], [95, 5]).status == "passed"
    assert stats.sample_ratio([950, 50], None).status == "not checked"
    unusual = stats.sample_ratio([44_700, 45_489])
    assert (unusual.status, unusual.pvalue) == (
        "caution",
        approx(chisquare([44_700, 45_489]).pvalue),
    )


def test_the_split_over_time():
    steady = [[480, 520], [260, 240], [100, 110]]
    assert stats.split_over_time(steady).pvalue == approx(chi2_contingency(steady).pvalue)
    assert stats.split_over_time([[900, 100], [500, 500]]).status == "failed"
    assert stats.split_over_time([[990, 10], [0, 1]]).status == "not checked"


def test_a_covariate_that_the_treatment_moved():
    rng = np.random.default_rng(0)
    treated, (fair, moved) = rng.random(2000) < 0.5, rng.normal(size=(2, 2000))
    check = stats.covariate_balance(
        stats.by_arm(treated, fair, moved + 0.3 * treated), ["age", "visits"]
    )
    assert check.status == "failed"
    assert "differ in visits by" in check.message
    assert stats.covariate_balance(stats.by_arm(treated, treated), ["page"]).status == "failed"


def test_balance_seldom_fails_a_sound_test_with_skewed_covariates():
    rng, failures = np.random.default_rng(1), 0
    for _ in range(500):
        columns = [*(rng.random((8, 1000)) < 0.01), rng.lognormal(0, 2, 1000), np.full(1000, 0.1)]
        check = stats.covariate_balance(stats.by_arm(np.arange(1000) < 100, *columns), "abcdefghij")
        failures += check.status == "failed"
    assert failures <= 2


def test_holm_matches_statsmodels():
    pvalues = np.random.default_rng(2).random(12) ** 3
    assert stats.holm(pvalues) == approx(multipletests(pvalues, method="holm")[1])


def test_the_audit_tells_sound_analyses_from_broken_ones():
    users = scenarios.audit_users(3)
    assert stats.aa_audit(*users, shuffles=2000, rng=0).false_alarms.value == approx(
        0.05, abs=0.012
    )
    for broken in (mistakes.centre_each_arm, mistakes.keep_the_smaller_p):
        assert stats.aa_audit(*users, analysis=broken, shuffles=2000, rng=0).false_alarms.low > 0.06


def test_an_audits_margin_holds_although_its_deals_share_shuffles():
    rng = np.random.default_rng(5)
    y, treated = rng.normal(size=300), np.arange(300) < 120
    rates = [
        stats.aa_audit(y, treated, shuffles=100, alpha=0.2, rng=rng).false_alarms.value
        for _ in range(400)
    ]
    assert np.mean(rates) == approx(0.2, abs=0.007)
    assert np.std(rates) == approx((0.2 * 0.8 / 100) ** 0.5, rel=0.1)


@pytest.mark.parametrize("in_b", [30, 100, 170])
def test_an_audit_keeps_the_arms_sizes_where_one_arm_has_no_events(in_b):
    y = 0.1 + 0.7 * (np.arange(200) < 2)

    def analysis(a, b):
        assert set(a.count) == {200 - in_b} and set(b.count) == {in_b}
        for arm in (a, b):
            events = (arm.count * (arm.means[:, 0] - 0.1) / 0.7).round()
            exact = 0.49 * stats.Moments.of_rate(events, arm.count).variances
            assert arm.variances == approx(exact, abs=1e-15)
        return stats.compare_moments(a, b)

    assert len(stats.aa_audit(y, np.arange(200) < in_b, analysis=analysis, rng=0).pvalues) == 1000
