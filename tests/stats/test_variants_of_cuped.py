"""Each estimator against an independent calculation, and its coverage under a real effect."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

import stats
from stats import mistakes
from stats.cuped.predictions import deal_folds


def coverage(analyse, draw, truth, reruns=1500):
    rng = np.random.default_rng(7)
    estimates = [analyse(*draw(rng)).difference for _ in range(reruns)]
    return np.mean([each.low <= truth <= each.high for each in estimates])


def wrong_scale(rng):
    """An 80/20 split, an effect of 4 that grows with x, and predictions in other units."""
    x, treated = rng.normal(size=1000), rng.random(1000) < 0.2
    return 10 + x + treated * (4 + 2 * x) + rng.normal(size=1000), treated, 500 - 30 * x


def test_mlrate_is_the_centred_regression_with_robust_errors():
    y, treated, g = wrong_scale(np.random.default_rng(0))
    design = sm.add_constant(np.column_stack([treated, g, treated * (g - g.mean())]))
    fit = sm.OLS(y, design).fit(cov_type="HC1")
    result = stats.mlrate(y, treated, g).difference
    assert result.value == approx(fit.params[1])
    assert result.se**2 == approx(fit.bse[1] ** 2 + fit.params[3] ** 2 * g.var() / 1000, rel=0.03)
    assert result.se < stats.compare(y, treated, g).difference.se
    assert 0.93 < coverage(stats.mlrate, wrong_scale, 4) < 0.97


def test_cross_fit_matches_scikit_learn_and_leaves_the_learner_unfitted():
    rng, learner = np.random.default_rng(1), LinearRegression()
    x, y = rng.normal(size=(200, 3)), rng.normal(size=200)
    theirs = cross_val_predict(learner, x, y, cv=PredefinedSplit(deal_folds(200, rng=4)))
    assert stats.cross_fit(learner, x, y, rng=4) == approx(theirs)
    assert not hasattr(learner, "coef_")


def test_cupac_covers_where_a_memoriser_swallows_the_effect():
    def draw(rng):
        x, treated = rng.normal(size=(200, 1)), rng.random(200) < 0.5
        return 5 + 2 * abs(x[:, 0]) + treated + rng.normal(size=200), treated, x

    def cupac(y, treated, x):
        return stats.compare(
            y, treated, stats.cross_fit(DecisionTreeRegressor(), x, y, folds=2, rng=0)
        )

    assert 0.93 < coverage(cupac, draw, 1, reruns=800) < 0.97
    y, treated, x = draw(np.random.default_rng(0))
    memorised = mistakes.fit_in_sample(DecisionTreeRegressor(), x, y)
    assert stats.compare(y, treated, memorised).difference.value == approx(0)


def clicks(rng):
    treated, rate = rng.random(800) < 0.5, rng.uniform(0.05, 0.55, 800)
    visits, before = rng.geometric(0.1, (2, 800))
    return (
        rng.binomial(visits, rate + 0.1 * treated),
        visits,
        treated,
        rng.binomial(before, rate),
        before,
    )


def test_a_ratio_matches_a_regression_on_visits_clustered_by_user():
    clicked, visits, treated, *earlier = clicks(np.random.default_rng(2))
    user = np.repeat(np.arange(800), visits)
    fit = sm.OLS((clicked / visits)[user], sm.add_constant(1.0 * treated[user]))
    fit = fit.fit(cov_type="cluster", cov_kwds={"groups": user})
    plain = stats.compare_ratio(clicked, visits, treated).difference
    assert plain.value == approx(fit.params[1])
    assert plain.se == approx(fit.bse[1], rel=0.003)

    def per_user(top, bottom):
        values = np.empty(800)
        for arm in (treated, ~treated):
            ratio = top[arm].sum() / bottom[arm].sum()
            values[arm] = ratio + (top[arm] - ratio * bottom[arm]) / bottom[arm].mean()
        return values

    adjusted = stats.compare_ratio(clicked, visits, treated, *earlier).difference
    by_hand = stats.compare(per_user(clicked, visits), treated, per_user(*earlier)).difference
    assert vars(adjusted) == approx(vars(by_hand))


@pytest.mark.parametrize("columns", [3, 5])
def test_a_ratio_covers(columns):
    assert 0.93 < coverage(stats.compare_ratio, lambda rng: clicks(rng)[:columns], 0.1) < 0.97


def test_a_ratio_needs_a_denominator_that_is_not_zero():
    with pytest.raises(stats.StatsError, match="adds up to 0"):
        stats.compare_ratio([0, 0, 1, 2], [0, 0, 3, 3], [0, 0, 1, 1])


def strata(rng):
    kind, treated = rng.integers(0, 3, 600), rng.random(600) < 0.3
    return (
        10 + 3 * kind + treated * (1 + kind) + rng.normal(size=600),
        treated,
        np.array(list("abc"))[kind],
    )


def test_post_stratification_is_the_weighted_average_of_the_categories():
    y, treated, kind = strata(np.random.default_rng(3))
    gaps = [
        (y[treated & (kind == k)].mean() - y[~treated & (kind == k)].mean()) * (kind == k).mean()
        for k in "abc"
    ]
    assert stats.post_stratify(y, treated, kind).difference.value == approx(sum(gaps))
    assert 0.93 < coverage(stats.post_stratify, strata, 2) < 0.97
    with pytest.raises(stats.StatsError, match="Category z"):
        stats.post_stratify(y, treated, ["z", *kind[1:]])


def rare_trigger(rng, users=3000):
    x, treated = rng.normal(size=users), np.arange(users) % 2 == 1
    triggered = treated & (rng.random(users) < np.where(x > 0, 0.08, 0.02))
    return 10 + (x > 0) + 2 * triggered + rng.normal(size=users), treated, triggered, 1.0 * (x > 0)


def test_one_sided_trigger_matches_a_bootstrap_of_the_papers_estimator():
    rng = np.random.default_rng(4)
    x, treated = rng.normal(size=3000), rng.random(3000) < 0.6
    triggered = treated & (rng.random(3000) < expit(x - 1))
    y = 10 + 2 * x + triggered + rng.normal(size=3000)

    def gaps(users):
        a, b = users[~treated[users]], users[treated[users]]
        model = sm.Logit(triggered[b], sm.add_constant(x[b])).fit(disp=False)
        matched = np.average(y[a], weights=1 - model.predict(sm.add_constant(x[a])))
        return y[b].mean() - y[a].mean(), y[b][~triggered[b]].mean() - matched

    overall, zero = gaps(np.arange(3000))
    noise = np.cov(np.array([gaps(rng.integers(0, 3000, 3000)) for _ in range(400)]).T)
    result = stats.one_sided_trigger(y, treated, triggered, x)
    assert result.zero_check.value == approx(zero, abs=1e-6)
    assert result.difference.value == approx(overall - result.theta[0] * zero, abs=1e-6)
    assert result.theta[0] == approx(noise[0, 1] / noise[1, 1], rel=0.05)
    assert result.zero_check.se == approx(noise[1, 1] ** 0.5, rel=0.1)
    assert result.difference.se == approx((np.linalg.det(noise) / noise[1, 1]) ** 0.5, rel=0.1)


def test_with_five_percent_triggering_the_error_is_under_half():
    result = stats.one_sided_trigger(*rare_trigger(np.random.default_rng(5)))
    assert result.difference.se < result.all_users.difference.se / 2
    assert 0.93 < coverage(stats.one_sided_trigger, rare_trigger, 0.1, reruns=1000) < 0.97


def test_a_covariate_may_tell_exactly_who_triggers():
    y, treated, _, x = rare_trigger(np.random.default_rng(6))
    result = stats.one_sided_trigger(y, treated, treated & (x > 0), np.column_stack([x, x]))
    assert result.zero_check.value == approx(
        y[treated & (x == 0)].mean() - y[~treated & (x == 0)].mean(), abs=1e-4
    )


def test_a_sparse_metric_is_capped_among_its_non_zero_values():
    capped = stats.cap([0] * 995 + [10, 20, 30, 40, 5000])
    assert (capped.cap, capped.count) == approx((np.quantile([10, 20, 30, 40, 5000], 0.99), 1))
    assert capped.values[-2:] == approx([40, capped.cap])
    assert "non-zero" in capped.notes[0]
    assert stats.cap([0] * 999 + [1]).values.sum() == 1
