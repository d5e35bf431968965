"""Each option of an analysis reaches its verdict."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import data
import stats
from stats import Measured, Moments, Options, Planned, Unplanned


def rates(*converted, users=1000, **options):
    sizes = np.broadcast_to(users, len(converted)).tolist()
    arms = dict(zip("ABC", map(Moments.of_rate, converted, sizes, strict=True), strict=False))
    return stats.analyse_summaries({"y": Measured(arms, True)}, Options("A", **options))


def checkout(covariate, **options):
    roles = data.Roles("group", ("orders",), (covariate,))
    sample = stats.Sample(**data.prepare(data.checkout_v2(), roles).arrays)
    return stats.analyse(sample, Options("A", **options))


@pytest.mark.parametrize("looks", [None, Planned(19_000), Unplanned(0.02)])
def test_a_failed_check_leaves_no_verdict_anywhere(looks):
    analysis = rates(1000, 1200, users=[10_000, 9000], looks=looks)
    assert analysis.findings[0].outcome == analysis.to_dicts()[0]["verdict"] == "no verdict"
    assert "sample ratio failed" in analysis.findings[0].problem
    assert "better" not in str(analysis)


def test_a_misspelled_metric_cannot_reverse_the_verdict():
    with pytest.raises(stats.StatsError, match="names “order”, but the metrics are orders"):
        checkout("pre_visits", lower_is_better=["order"])
    assert checkout("pre_visits", lower_is_better="orders").findings[0].outcome == "worse"


def test_holms_correction_decides():
    alone, (b, _) = rates(100, 130).findings[0], rates(100, 130, 101).findings
    assert (alone.outcome, b.outcome) == ("better", "no evidence")
    assert b.corrected == approx(2 * alone.pvalue)


def test_sequential_comparisons_share_alpha():
    b, _ = rates(100, 130, 101, looks=Planned(3000)).findings
    assert (b.interim.line, b.outcome) == (approx(norm.isf(0.05 / 4)), "no evidence")


def test_a_metric_that_is_blank_more_often_in_one_arm_fails():
    y = np.where(np.arange(2000) < 200, np.nan, np.arange(2000) % 7)
    sample = stats.Sample("AB", np.arange(2000) // 1000, {"y": y})
    assert [check.name for check in stats.analyse(sample, Options("A")).failed] == ["Blank metrics"]


def test_without_adjust_the_plain_analysis_decides():
    plain, cuped = (checkout("pre_visits", adjust=adjust).findings[0] for adjust in (False, True))
    assert (plain.tested.lift.value, cuped.tested.lift.value) == approx((0.049, 0.0419), abs=5e-5)
    assert plain.adjusted.difference == cuped.tested.difference


def test_a_doubtful_covariate_is_a_caution():
    (check,) = (each for each in checkout("converted").checks if each.name == "Covariate balance")
    assert (check.status, check.pvalue) == ("caution", approx(0.004, abs=5e-4))
    assert "converted" in check.message


def test_a_posterior_is_of_the_lift_whatever_the_prior():
    flat, wide, narrow = (
        rates(10_000, 10_500, users=100_000, prior_sd=sd).findings[0] for sd in (np.inf, 10, 0.01)
    )
    assert {each.posterior.scale for each in (flat, wide, narrow)} == {"lift"}
    assert (flat.posterior.median, wide.posterior.median) == approx((0.05, 0.05), abs=1e-4)
    se = narrow.plain.difference.se / 0.1
    assert narrow.posterior.median == approx(0.05 * 0.01**2 / (0.01**2 + se**2), rel=1e-4)


def test_an_interim_interval_is_as_wide_as_its_line():
    finding = rates(1000, 1100, users=10_000, looks=Planned(40_000)).findings[0]
    look, se = finding.interim, finding.plain.difference.se
    assert (look.low, look.high) == approx((0.01 - 2.963 * se, 0.01 + 2.963 * se), abs=5e-6)


def test_the_estimate_after_a_stop_is_in_the_metrics_units():
    first = rates(1000, 1300, users=10_000, looks=Planned(80_000)).findings[0]
    after, se = first.interim.after, first.plain.difference.se
    assert (after.naive, after.value, after.low) == approx((0.03, 0.03, 0.03 - 1.96 * se), abs=2e-5)
    later = rates(1000, 1120, users=10_000, looks=Planned(25_000, [15_000])).findings[0].interim
    drifts = stats.after_stopping(later.boundary, 2, later.z)
    assert later.after.value == approx(0.012 * drifts.value / drifts.naive)


def test_information_is_the_smaller_of_the_shares_of_users_and_days():
    def look(users, elapsed):
        looks = Planned(4000, [1000], elapsed=elapsed)
        return rates(users // 10, users // 10, users=users, looks=looks).findings[0]

    early_crowd, short = look(2500, [0.1, 0.5]), look(1500, [0.5, 1])
    assert early_crowd.interim.boundary.information == approx([0.1, 0.5])
    assert (early_crowd.outcome, short.outcome) == ("carry on", "no evidence")
    assert short.interim.boundary.spent[-1] == 0.05 and "68% power" in short.interim.notes[0]
    with pytest.raises(stats.StatsError, match="each of 2 look"):
        look(1500, [0.5])


@pytest.mark.parametrize("looks", [Planned(32), Unplanned(2.0)])
@pytest.mark.parametrize("gap", [1.5, 2.5, 3.2, 4, 6])
def test_running_totals_and_a_single_look_give_one_interval(looks, gap):
    users, means, variances = [[4, 8]] * 2, [[10, 10], [10.5, 10 + gap]], [[4, 4]] * 2
    series = stats.follow_totals(users, means, variances, Options("A", looks=looks))
    seen, finding = series.monitoring, series.analysis.findings[0]
    look = finding.interim
    assert (seen.low[1], seen.high[1], seen.z[1]) == approx((look.low, look.high, look.z))
    assert (finding.outcome == "better") == (look.low > 0)


@pytest.mark.parametrize("earlier", [[10_000, 10_003], [20_000, 20_006], [2_000_000, 2_000_600]])
def test_very_close_looks_need_little_memory(earlier):
    users = 2 * earlier[1] - earlier[0]
    tracemalloc.start()
    looks = Planned(4_000_000, earlier)
    finding = rates(users // 20, users // 20, users=users // 2, looks=looks).findings[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert finding.outcome == "carry on" and peak < 20e6


def test_a_stop_among_a_thousand_looks():
    users = np.tile(np.arange(1, 1001) * 1000, (2, 1))
    converted = users * [[100], [101]] // 1000
    series = stats.follow_totals(users, converted, None, Options("A", looks=Planned(2_000_000)))
    look = series.analysis.findings[0].interim
    assert series.decided > 900 and look.crossed
    assert 0 < look.after.low < look.after.value < look.after.naive == approx(0.001)


@pytest.mark.parametrize("mde", [1e-300, 1e308])
def test_an_absurd_mde_gives_a_line_and_never_nan(mde):
    finding = rates(100, 130, looks=Unplanned(mde)).findings[0]
    assert finding.outcome == "carry on" and finding.interim.line > 30
