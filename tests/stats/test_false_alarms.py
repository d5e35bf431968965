"""With no real effect, the default analysis keeps to its 5% on data that break the usual tests."""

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


def cuped_with_a_rare_add_on(rng):
    before = rng.normal(100, 30, 2000)
    spend = before + rng.normal(0, 1, 2000) + 30 * (rng.random(2000) < 0.02)
    return from_rows(spend[:1800], spend[1800:], before)


def half_the_buyers_at_twice_the_price(rng):
    return from_rows(revenue(rng, 4500, 0.02, 1, 0.2), revenue(rng, 500, 0.01, 2, 0.2))


def clicks_per_view_with_heavy_users(rng):
    views = np.ceil(rng.lognormal(1, 2, 400))
    both = np.column_stack([rng.binomial(views.astype(int), rng.beta(0.8, 3.2, 400)), views])
    return from_rows(both[:200], both[200:])


def typed_revenue_at_99_to_1(rng):
    return from_summaries(revenue(rng, 9900), revenue(rng, 100))


def typed_revenue_at_90_to_10(rng):
    return from_summaries(revenue(rng, 9000), revenue(rng, 1000))


def three_ratings_against_300(rng):
    return from_rows(ratings(rng, 300), ratings(rng, 3))


def three_typed_ratings_against_300(rng):
    return from_summaries(ratings(rng, 300), ratings(rng, 3))


def running_totals_of_skewed_revenue(rng):
    arms = revenue(rng, 9000), revenue(rng, 1000)
    so_far = [[arm[: len(arm) * look // 8] for look in range(1, 9)] for arm in arms]
    users, means, variances = (
        [[summary(each) for each in arm] for arm in so_far] for summary in (len, np.mean, np.var)
    )
    options = Options("A", split=None, looks=Planned(10_000, plan="pocock_spending"))
    return stats.follow_totals(users, means, variances, options).analysis


def looks_at_skewed_rows(rng):
    a, b = rng.lognormal(0, 1, 8000), rng.lognormal(0, 1, 2000)
    for look in range(1, 5):
        looks = Planned(10_000, 2500 * np.arange(1, look), plan="pocock_spending")
        analysis = from_rows(a[: 2000 * look], b[: 500 * look], looks=looks)
        if analysis.findings[0].outcome != "carry on":
            return analysis


@pytest.mark.parametrize(
    ("scenario", "runs"),
    [
        (cuped_with_a_rare_add_on, 400),
        (half_the_buyers_at_twice_the_price, 400),
        (clicks_per_view_with_heavy_users, 800),
        (typed_revenue_at_99_to_1, 800),
        (typed_revenue_at_90_to_10, 800),
        (three_ratings_against_300, 300),
        (three_typed_ratings_against_300, 800),
        (running_totals_of_skewed_revenue, 400),
        (looks_at_skewed_rows, 400),
    ],
)
def test_false_alarms_stay_under_six_and_a_half_percent(scenario, runs):
    rng = np.random.default_rng(0)
    outcomes = [scenario(rng).findings[0].outcome for _ in range(runs)]
    assert "no evidence" in outcomes
    assert np.isin(outcomes, ["better", "worse"]).mean() <= 0.065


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
