"""On data that break the usual tests, the default analysis keeps its false alarms and its power.

Each scenario takes a real `effect`, which is 0 for the false alarms.
"""

import numpy as np
import pytest

import data
import stats
from stats import Measured, Moments, Options, Planned


def from_rows(a, b, covariate=None, looks=None):
    arm = np.repeat([0, 1], [len(a), len(b)])
    covariates = {} if covariate is None else {"x": covariate}
    sample = stats.Sample("AB", arm, {"y": np.concatenate([a, b])}, covariates)
    return stats.analyse(sample, Options("A", split=None, looks=looks))


def from_summaries(a, b, looks=None):
    metric = Measured({"A": Moments.of(a), "B": Moments.of(b)})
    return stats.analyse_summaries({"y": metric}, Options("A", split=None, looks=looks))


def revenue(rng, users, buyers=0.05, price=1, spread=1):
    return (rng.random(users) < buyers) * price * rng.lognormal(0, spread, users)


def ratings(rng, users):
    return rng.choice([1.0, 2, 3, 4, 5], users, p=[0.05, 0.05, 0.15, 0.3, 0.45])


def cuped_with_a_rare_add_on(rng, effect):
    before = rng.normal(100, 30, 2000)
    spend = before + rng.normal(0, 1, 2000) + 30 * (rng.random(2000) < 0.02)
    return from_rows(spend[:1800], spend[1800:] + effect, before)


def half_the_buyers_at_twice_the_price(rng, effect):
    b = revenue(rng, 500, 0.01 * (1 + effect), 2, 0.2)
    return from_rows(revenue(rng, 4500, 0.02, 1, 0.2), b)


def clicks_per_view_with_heavy_users(rng, effect):
    views, chance = np.ceil(rng.lognormal(1, 2, 400)), rng.beta(0.8, 3.2, 400)
    chance[200:] += effect * (1 - chance[200:])
    both = np.column_stack([rng.binomial(views.astype(int), chance), views])
    return from_rows(both[:200], both[200:])


def revenue_at_90_to_10(rng, effect):
    b = revenue(rng, 2000, 0.03 * (1 + effect), spread=1.3)
    return from_rows(revenue(rng, 18_000, 0.03, spread=1.3), b)


def revenue_at_95_to_5(rng, effect):
    b = revenue(rng, 500, 0.03 * (1 + effect), spread=1.3)
    return from_rows(revenue(rng, 9500, 0.03, spread=1.3), b)


def typed_refunds_as_negative_amounts(rng, effect):
    b = revenue(rng, 500, 0.03 * (1 + effect), -1, 1.3)
    return from_summaries(revenue(rng, 9500, 0.03, -1, 1.3), b)


def typed_revenue_at_99_to_1(rng, effect):
    return from_summaries(revenue(rng, 9900), revenue(rng, 100, 0.05 * (1 + effect)))


def typed_revenue_at_90_to_10(rng, effect):
    return from_summaries(revenue(rng, 9000), revenue(rng, 1000, 0.05 * (1 + effect)))


def three_ratings_against_300(rng, effect):
    return from_rows(ratings(rng, 300), np.maximum(ratings(rng, 3) + effect, 1))


def three_typed_ratings_against_300(rng, effect):
    return from_summaries(ratings(rng, 300), np.maximum(ratings(rng, 3) + effect, 1))


def a_rare_rate_at_90_to_10(rng, effect):
    return from_rows(rng.random(9000) < 0.005, rng.random(1000) < 0.005 * (1 + effect))


def running_totals_of_skewed_revenue(rng, effect):
    arms = revenue(rng, 9000), revenue(rng, 1000, 0.05 * (1 + effect))
    so_far = [[arm[: len(arm) * look // 8] for look in range(1, 9)] for arm in arms]
    users, means, variances = (
        [[summary(each) for each in arm] for arm in so_far] for summary in (len, np.mean, np.var)
    )
    options = Options("A", split=None, looks=Planned(10_000, plan="pocock_spending"))
    return stats.follow_totals(users, means, variances, options).analysis


def looks_at_skewed_rows(rng, effect):
    a, b = rng.lognormal(0, 1, 8000), rng.lognormal(0, 1, 2000) * (1 + effect)
    for look in range(1, 5):
        looks = Planned(10_000, 2500 * np.arange(1, look), plan="pocock_spending")
        analysis = from_rows(a[: 2000 * look], b[: 500 * look], looks=looks)
        if analysis.findings[0].outcome != "carry on":
            return analysis


def findings(scenario, effect, runs):
    rng = np.random.default_rng(0)
    return [scenario(rng, effect).findings[0] for _ in range(runs)]


@pytest.mark.parametrize(
    ("scenario", "runs", "most"),
    [
        (cuped_with_a_rare_add_on, 400, 0.035),
        (half_the_buyers_at_twice_the_price, 400, 0.05),
        (clicks_per_view_with_heavy_users, 800, 0.065),
        (revenue_at_90_to_10, 400, 0.035),
        (revenue_at_95_to_5, 400, 0.035),
        (typed_refunds_as_negative_amounts, 400, 0.035),
        (typed_revenue_at_99_to_1, 800, 0.035),
        (typed_revenue_at_90_to_10, 800, 0.035),
        (three_ratings_against_300, 300, 0.035),
        (three_typed_ratings_against_300, 800, 0.035),
        (a_rare_rate_at_90_to_10, 400, 0.05),
        (running_totals_of_skewed_revenue, 400, 0.05),
        (looks_at_skewed_rows, 400, 0.065),
    ],
)
def test_false_alarms_stay_low_and_every_run_has_an_interval(scenario, runs, most):
    found = findings(scenario, 0, runs)
    outcomes = [each.outcome for each in found]
    assert "no evidence" in outcomes
    assert np.isin(outcomes, ["better", "worse"]).mean() <= most
    assert all(each.tested.difference.half_width > 0 for each in found)


@pytest.mark.parametrize(
    ("scenario", "effect", "outcome", "least"),
    [
        (cuped_with_a_rare_add_on, 1, "better", 0.8),
        (cuped_with_a_rare_add_on, -1.5, "worse", 0.85),
        (half_the_buyers_at_twice_the_price, 2, "better", 0.75),
        (clicks_per_view_with_heavy_users, 0.25, "better", 0.8),
        (revenue_at_90_to_10, 1.2, "better", 0.8),
        (revenue_at_90_to_10, -0.85, "worse", 0.8),
        (revenue_at_95_to_5, 2.5, "better", 0.75),
        (typed_refunds_as_negative_amounts, 2.5, "worse", 0.75),
        (typed_revenue_at_99_to_1, 4, "better", 0.8),
        (typed_revenue_at_90_to_10, 0.8, "better", 0.72),
        (three_ratings_against_300, -3, "worse", 0.9),
        (three_typed_ratings_against_300, -3, "worse", 0.9),
        (a_rare_rate_at_90_to_10, 2.2, "better", 0.8),
        (running_totals_of_skewed_revenue, 1, "better", 0.8),
        (looks_at_skewed_rows, 0.11, "better", 0.72),
    ],
)
def test_a_real_effect_is_usually_found(scenario, effect, outcome, least):
    assert np.mean([each.outcome == outcome for each in findings(scenario, effect, 150)]) >= least


@pytest.mark.parametrize("sd_of_the_small_arm", [1, 2])
def test_normal_data_near_zero_have_welchs_power(sd_of_the_small_arm):
    rng, ours, welchs = np.random.default_rng(0), [], []
    for _ in range(400):
        a, b = rng.normal(0.7, 1, 60), rng.normal(0.05, sd_of_the_small_arm, 30)
        ours.append(from_rows(a, b).findings[0].outcome == "worse")
        welchs.append(stats.compare_moments(Moments.of(a), Moments.of(b)).difference.high < 0)
    assert np.mean(ours) > np.mean(welchs) - 0.025 > 0.3


def test_daily_looks_at_conversion_so_far_need_the_share_of_days():
    histories, kinds = data.checkout.conversion_histories(False)
    reshuffled = stats.simulation.replays.reshuffled_replays(histories, kinds, 10_000, rng=0)
    users = np.array([kinds[~np.isnan(day[:, 0])].sum() for day in histories])

    def false_alarms(plan):
        line = plan.follow(reshuffled.difference[:, 0], users, 0.05).monitoring.line
        return stats.first_stop(reshuffled.difference.z.T, line).crossed.mean()

    assert false_alarms(Planned(users[-1], elapsed=np.arange(1, 15) / 14)) < 0.065
    assert false_alarms(Planned(users[-1])) > 0.075


def test_a_sound_test_keeps_welchs_p_value():
    rng = np.random.default_rng(1)
    a, b = rng.normal(20, 10, 9000), rng.normal(21, 5, 1000)
    welch = stats.compare_moments(Moments.of(a), Moments.of(b)).difference.pvalue
    for analysis in (from_rows(a, b), from_summaries(a, b)):
        assert analysis.findings[0].pvalue == pytest.approx(welch)
        assert analysis.findings[0].outcome == "better"
