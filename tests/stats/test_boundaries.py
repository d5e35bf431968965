import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import stats
from stats.simulation.paths import simulate_paths
from tests.stats.gsdesign import BOUNDARIES, DRIFT

SPENDING = ["obf_spending", "obf_spending_total", "pocock_spending"]


@pytest.mark.parametrize(("plan", "looks", "alpha", "sides", "z", "power", "duration"), BOUNDARIES)
def test_lines_and_power_match_gsdesign(plan, looks, alpha, sides, z, power, duration):
    line = stats.boundary(looks, plan, alpha=alpha, sides=sides)
    for ours, theirs in zip(line.z, z, strict=True):
        assert ours > 5.5 if theirs is None else ours == approx(theirs, abs=1e-4)
    result = stats.operating_characteristics(line, DRIFT)
    assert (result.power, result.expected_information) == approx((power, duration), abs=1e-5)
    assert line.spent[-1] == approx(alpha, abs=1e-8)


@pytest.mark.parametrize(
    ("plan", "pvalues"),
    [
        ("obf", [0.00005, 0.0042, 0.019, 0.043]),
        ("obf_spending_total", [0.00009, 0.0055, 0.022, 0.041]),
        ("obf_spending", [0.000015, 0.0030, 0.018, 0.044]),
    ],
)
def test_three_lines_share_a_name(plan, pvalues):
    assert stats.boundary(4, plan).pvalue == approx(pvalues, rel=0.035)


def test_published_figures():
    assert stats.boundary(14, "peeking").spent[-1] == approx(0.2196, abs=5e-5)
    assert stats.boundary(14, "obf").z[[0, 6, 13]] == approx([7.882, 2.979, 2.107], abs=5e-4)
    assert stats.mde_drift() == approx(DRIFT)


def test_the_first_of_thirty_days():
    line = stats.boundary(30, "obf_spending_total")
    assert line.z[0] == approx(10.74, abs=0.005)
    assert np.isfinite(line.z).all()
    year = stats.boundary(365, "obf_spending")
    assert (year.z[0], year.pvalue[0]) == (np.inf, 0)
    assert not np.isnan(year.z).any()
    assert (np.diff(year.z[np.isfinite(year.z)]) < 0).all()


@pytest.mark.parametrize("plan", SPENDING)
def test_fourteen_looks_spend_five_percent(plan):
    line = stats.boundary(14, plan)
    z = np.random.default_rng(1).normal(size=(100_000, 14)).cumsum(1) / np.sqrt(np.arange(1, 15))
    assert stats.first_stop(z, line.z).crossed.mean() == approx(0.05, abs=0.002)
    assert 0.065 < stats.Boundary.from_line(14, norm.isf(line.spent / 2)).spent[-1] < 0.135


def test_close_looks():
    line = stats.boundary([0.5, 0.999, 1], "obf_spending")
    assert line.z == approx([2.963, 1.970, 2.012], abs=6e-4)


@pytest.mark.parametrize(
    "looks", [[0.5, 0.4, 1], [0.5, 0.5, 1], [0, 1], [1, 1.2], 0, 2.5, [], [0.5, np.nan], 10**9]
)
def test_impossible_looks_are_refused(looks):
    with pytest.raises(stats.StatsError):
        stats.boundary(looks, "obf_spending")


def test_fractions_are_never_rescaled():
    whole = stats.boundary(4, "obf_spending")
    half = stats.boundary([0.25, 0.5], "obf_spending")
    assert half.z == approx(whole.z[:2])
    assert half.spent[-1] < 0.005
    with pytest.raises(stats.StatsError, match="whole planned schedule"):
        stats.boundary([0.25, 0.5], "obf")


def test_a_planned_line_can_be_spent_off_schedule():
    planned = stats.boundary(4, "obf")
    assert stats.boundary([0.25, 0.5, 0.75], planned).z == approx(planned.z[:3], abs=1e-6)
    late = stats.boundary([0.3, 0.62, 1.1], planned)
    assert stats.Boundary.from_line(late.information, late.z).spent[-1] == approx(0.05)


@pytest.mark.parametrize("seed", range(30))
def test_any_schedule_spends_what_it_says(seed):
    rng = np.random.default_rng(seed)
    looks = np.cumsum(rng.exponential(size=rng.integers(1, 25)) ** 2 + 0.01)
    sides, alpha = int(rng.integers(1, 3)), rng.choice([0.001, 0.05, 0.3])
    line = stats.boundary(looks / looks[-1], SPENDING[seed % 3], alpha=alpha, sides=sides)
    real = stats.Boundary.from_line(line.information, line.z, sides=sides)
    assert real.spent == approx(line.spent, rel=1e-5, abs=1e-200)


@pytest.mark.parametrize("drift", [0, 1.5, 5.6, -2])
def test_characteristics_match_simulated_paths(drift):
    line = stats.boundary([0.1, 0.33, 0.5, 0.77, 1], "pocock")
    stops = stats.first_stop(simulate_paths(line.information, drift, 20_000, rng=2), line.z)
    exact = stats.operating_characteristics(line, drift)
    ended = line.information[stops.look]
    assert stops.won.mean() == approx(exact.power, abs=0.01)
    assert (stops.crossed & ~stops.won).mean() == approx(exact.crossed_lower, abs=0.01)
    assert ended.mean() == approx(exact.expected_information, abs=0.007)
    if drift > 0:
        assert (stops.z / ended**0.5)[stops.won].mean() == approx(exact.winning_estimate, rel=0.02)


def test_other_looks_see_the_same_simulated_tests():
    weekly = simulate_paths(np.array([0.5, 1]), 0, 50, rng=3)
    daily = simulate_paths(np.arange(1, 15) / 14, 0, 50, rng=3)
    assert daily[:, 6::7] == approx(weekly, abs=1e-4)


def test_always_valid_does_not_overflow():
    result = stats.always_valid([0.4], [0.01], 1)
    assert 0 <= result.pvalue[0] < 1e-300
    assert 0.35 < result.low[0] < 0.4 < result.high[0] < 0.45


def test_always_valid_is_the_mixture_likelihood_ratio():
    difference, se, tau = np.array([0.1, 0.9, 0.2]), np.array([0.5, 0.25, 0.2]), 0.3
    ratio = norm.pdf(difference, 0, np.hypot(se, tau)) / norm.pdf(difference, 0, se)
    result = stats.always_valid(difference, se, tau)
    assert result.pvalue == approx(np.minimum.accumulate(np.minimum(1, 1 / ratio)))
    edge = difference - result.low
    assert norm.pdf(edge, 0, np.hypot(se, tau)) / norm.pdf(edge, 0, se) == approx(20)
    assert stats.always_valid_boundary(200, DRIFT).spent[-1] < 0.05
