import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.stats import ttest_ind

import stats
from stats import Moments


def compare(a, b, *covariates):
    return stats.compare([*a, *b], [0] * len(a) + [1] * len(b), *covariates)


def compare_rates(converted_a, users_a, converted_b, users_b):
    a, b = Moments.of_rate(converted_a, users_a), Moments.of_rate(converted_b, users_b)
    return stats.compare_moments(a, b)


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    x, treated = rng.normal(size=(400, 3)), rng.random(400) < 0.4
    return 10 + x @ [2, 1, 0] + treated + rng.normal(size=400), treated, x


def test_without_a_covariate_it_is_welchs_test(sample):
    y, treated, _ = sample
    ours = stats.compare(y, treated, alpha=0.1).difference
    welch = ttest_ind(y[treated], y[~treated], equal_var=False)
    assert (ours.pvalue, ours.low, ours.high) == approx(
        (welch.pvalue, *welch.confidence_interval(0.9))
    )


def test_one_covariate_has_the_classic_theta(sample):
    y, treated, x = sample
    theta = np.cov(y, x[:, 0])[0, 1] / x[:, 0].var(ddof=1)
    adjusted = y - theta * (x[:, 0] - x[:, 0].mean())
    result = stats.compare(y, treated, x[:, 0])
    assert result.theta == approx([theta])
    assert result.lift.value == approx(adjusted[treated].mean() / adjusted[~treated].mean() - 1)


def test_several_covariates_are_a_regression(sample):
    y, treated, x = sample
    fit = sm.OLS(y, sm.add_constant(np.column_stack([treated, x]))).fit(cov_type="HC2")
    result = stats.compare(y, treated, x)
    assert [result.difference.value, *result.theta] == approx(fit.params[1:])
    assert result.difference.se == approx(fit.bse[1], rel=0.01)


@pytest.mark.parametrize(
    ("n_a", "n_b", "covariates", "effect", "rho"),
    [
        pytest.param(200, 200, 1, 0, 0.7, id="no effect"),
        pytest.param(400, 400, 1, 5, 0.9, id="case 3"),
        pytest.param(200, 200, 1, 10, 0.96, id="a lift of 100%"),
        pytest.param(30, 30, 1, 5, 0.9, id="a large effect on few users"),
        pytest.param(30, 30, 5, 2, 0.7, id="30 users and five covariates"),
        pytest.param(450, 50, 2, 3, 0.7, id="a 90/10 split"),
    ],
)
def test_intervals_cover_95_percent(n_a, n_b, covariates, effect, rho):
    rng = np.random.default_rng(5)

    def arm(users, mean):
        x = rng.normal(size=(covariates, 8000, users))
        noise = rng.normal(size=(8000, users)) * (1 - rho**2) ** 0.5
        return Moments.of(mean + 3 * (rho * x.sum(0) / covariates**0.5 + noise), *x)

    result = stats.compare_moments(arm(n_a, 10), arm(n_b, 10 + effect))
    assert 0.94 < stats.performance(result.difference, effect).coverage.value < 0.96
    assert 0.94 < stats.performance(result.lift, effect / 10).coverage.value < 0.96
    assert ((result.lift.low > 0) == (result.difference.low > 0)).all()


def test_blocks_and_counted_rows_give_the_same_moments():
    rng = np.random.default_rng(1)
    table = rng.poisson(2, (300_000, 2)).astype(float)
    chosen = np.arange(300_000) > 140_000
    rows, users = np.unique(table[chosen], axis=0, return_counts=True)
    for moments in (*Moments.of_groups([chosen], list(table.T)), Moments.of_counted(rows, users)):
        assert moments.count == chosen.sum()
        assert moments.means == approx(table[chosen].mean(0))
        assert moments.covariance == approx(np.cov(table[chosen].T))


def test_a_negative_baseline():
    result = compare([-11, -10, -9], [-6, -5, -4])
    assert (result.difference.value, result.lift.value) == approx((5, 0.5))
    assert 0 < result.lift.low < 0.5 < result.lift.high


@pytest.mark.parametrize("covariate", [None, [1, 2, 3, 4, 4, 3, 2, 1]])
def test_a_zero_baseline(covariate):
    result = compare([0, 0, 0, 0], [0, 1, 0, 1], covariate)
    assert result.difference.value == approx(0.5)
    assert result.lift is None
    assert "control's mean is 0" in result.notes[-1]


def test_a_baseline_that_may_be_zero_has_no_lift():
    assert compare([-3, 1, 3], [4, 5, 6]).lift is None


@pytest.mark.parametrize("shift", [1_000, 1e9])
def test_shifts_change_nothing(sample, shift):
    y, treated, x = sample
    before, after = stats.compare(y, treated, x), stats.compare(y, treated, x + shift)
    assert vars(after.lift) == approx(vars(before.lift), rel=1e-4)
    whole = np.round(y).astype(np.int64)
    small, large = (stats.compare(v, treated, x).difference for v in (whole, whole + 4 * 10**9))
    assert (large.value, large.se) == approx((small.value, small.se), rel=1e-5)


def test_the_covariate_is_the_metric():
    result = compare([0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 1, 1] * 2)
    assert result.theta == approx([1])
    assert (result.difference.se, result.difference.pvalue) == (0, 1)
    assert "explains everything" in result.notes[0]


def test_blank_constant_and_repeated_covariates(sample):
    blank = compare([1, 3, 2, 6], [2, 5, 4, 4], [1, 2, 3, np.nan] * 2)
    assert (blank.users_a, blank.users_b) == (4, 4)
    assert "2 blank" in blank.notes[0]
    y, treated, x = sample
    constant = stats.compare(y, treated, np.full(400, 0.1))
    assert vars(constant.difference) == approx(vars(stats.compare(y, treated).difference))
    assert "constant" in constant.notes[0]
    twice = stats.compare(y, treated, x[:, [0, 0]])
    assert vars(twice.difference) == approx(vars(stats.compare(y, treated, x[:, 0]).difference))


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ([1], [1, 2], "control has 1 user"),
        ([1, 2], [], "treatment has 0 user"),
        ([0.1] * 3, [0.1] * 3, "same value"),
        ([1, np.nan], [1, 2], "1 missing"),
        (["x", "y"], [1, 2], "numbers only"),
    ],
)
def test_no_verdict_without_noise(a, b, cause):
    with pytest.raises(stats.StatsError, match=cause):
        compare(a, b)


def test_arms_must_be_true_or_false():
    with pytest.raises(stats.StatsError, match="True and False"):
        stats.compare([1, 2, 3, 4], ["A", "A", "B", "B"])
    with pytest.raises(stats.StatsError, match="one value for each user"):
        stats.compare([1, 2, 3, 4], [0, 0, 1])


def test_the_order_of_the_arms():
    assert compare_rates(100, 1000, 120, 1000).difference.pvalue == approx(0.153, abs=5e-4)
    assert compare_rates(120, 1000, 100, 1000).difference.pvalue == approx(0.153, abs=5e-4)


def test_the_lift_agrees_with_the_p_value():
    result = compare_rates(20, 1000, 35, 1000)
    assert result.difference.pvalue == approx(0.040, abs=5e-4)
    assert (result.lift.low, result.lift.high) == approx((0.03, 2.29), abs=0.01)


def test_an_imbalance_in_the_covariates_widens_the_interval_as_it_does_in_a_regression():
    rng, treated = np.random.default_rng(0), np.arange(40) >= 20
    x = rng.normal(size=(40, 2)) + treated[:, None]
    y = x.sum(axis=1) + rng.normal(size=40)
    regression = sm.OLS(y, np.column_stack([np.ones(40), treated, x])).fit()
    ours = stats.compare(y, treated, x).difference
    assert (ours.value, ours.se) == approx((regression.params[1], regression.bse[1]))
