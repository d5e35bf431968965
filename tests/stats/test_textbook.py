"""The short functions that a student reads give the general code's answers."""

import numpy as np
from pytest import approx
from scipy.integrate import quad
from scipy.stats import norm

import data
import stats
from stats.bayesian.textbook import expected_loss, normal_update
from stats.sequential.textbook import msprt_line, msprt_log_ratio, obf_spending, pocock_spending


def test_the_adjusted_values_give_the_estimators_difference_and_cut_rho_squared():
    users = data.checkout_v2()
    y, x, treated = users.orders, users.pre_visits, users.group == "B"
    adjusted, general = stats.cuped_adjust(y, x), stats.compare(y, treated, x)
    assert stats.cuped_theta(y, x) == approx(general.theta[0])
    assert adjusted[treated].mean() - adjusted[~treated].mean() == approx(general.difference.value)
    assert adjusted.var() / y.var(ddof=0) == approx(1 - y.corr(x) ** 2)
    assert stats.cuped_adjust([1, 2], [5, 5]).tolist() == [1, 2]


def test_a_line_really_spends_what_its_function_says():
    for plan, function in (
        ("obf_spending_total", obf_spending),
        ("pocock_spending", pocock_spending),
    ):
        line = stats.boundary(5, plan)
        spent = stats.Boundary.from_line(5, line.z).spent
        assert spent == approx(function(line.information, 0.05), rel=1e-6)


def test_the_always_valid_line_is_where_the_ratio_reaches_one_over_alpha():
    z = msprt_line(0.5, 0.3, 0.05)
    assert np.exp(msprt_log_ratio(z * 0.5, 0.5, 0.3)) == approx(20)
    assert stats.always_valid([z * 0.5], [0.5], 0.3).pvalue == approx([0.05])


def test_the_normal_update_is_bayes_rule():
    def moment(power):
        return quad(lambda x: x**power * norm.pdf(x, 0.5, 1.5) * norm.pdf(2, x, 1.2), -15, 15)[0]

    mean, sd = normal_update(2, 1.2, 0.5, 1.5)
    assert (mean, sd**2 + mean**2) == approx((moment(1) / moment(0), moment(2) / moment(0)))
    assert expected_loss(mean, sd) == approx(quad(lambda x: -x * norm.pdf(x, mean, sd), -15, 0)[0])
    assert stats.normal_posterior(2, 1.2, prior_mean=0.5, prior_sd=1.5).median == mean
