"""The committed file has the figures of the chapter that it follows."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import data
import stats
from data import checkout
from data.simulated import generator

users = data.checkout_v2()
treated = users.group == "B"
control = users[~treated]


def replay(metric, *covariates):
    days = map(checkout.as_of, range(1, 15))
    return stats.replay(
        [day[c].to_numpy() for c in ("treated", metric, *covariates)] for day in days
    )


def test_the_users():
    assert len(users) == approx(69_000, abs=3_000)
    assert users.user_id.is_unique
    assert (users.pre_visits == 0).mean() == approx(0.15, abs=0.01)
    new = users.signup_date >= pd.Timestamp(checkout.FIRST_DAY)
    assert new.mean() == approx(0.018, abs=0.002)
    assert (users.pre_visits[new] == 0).all()
    assert control.converted.mean() == approx(0.66, abs=0.02)
    assert control.converted[control.pre_visits >= 8].mean() == approx(0.90, abs=0.02)
    assert control.converted[control.pre_visits <= 1].mean() == approx(0.53, abs=0.02)
    assert stats.compare(users.pre_visits, treated).lift.value == approx(0.012, abs=0.002)


@pytest.mark.parametrize(
    ("metric", "rho", "plain", "adjusted", "days", "truth"),
    [("converted", 0.26, 0.0157, 0.0133, 1, 0.016), ("orders", 0.49, 0.049, 0.0416, 4, 0.04)],
)
def test_cuped(metric, rho, plain, adjusted, days, truth):
    assert stats.correlation(users[metric], users.pre_visits) == approx(rho, abs=0.02)
    before, after = replay(metric).lift, replay(metric, "pre_visits").lift
    assert before.value[-1] == approx(plain, abs=0.001)
    assert after.value[-1] == approx(adjusted, abs=0.001)
    assert 14 - stats.day_of_same_width(after.se, before.se[-1]) == approx(days, abs=1)
    assert checkout.true_lift(metric) == approx(truth, abs=0.002)


def test_day_three():
    day = checkout.as_of(3)
    assert len(day) / len(users) == approx(0.48, abs=0.04)
    assert day.converted[~day.treated].mean() == approx(0.43, abs=0.04)
    lift = replay("converted").lift
    assert lift.z[2] == approx(4.1, abs=0.3)
    assert lift.value[2] == approx(0.054, abs=0.007)


def test_stopping_days():
    result = replay("converted")
    information, z = stats.information_so_far(result.lift), result.lift.z
    for plan, day in (("peeking", 2), ("pocock_spending", 3), ("obf_spending_total", 11)):
        assert stats.first_stop(z, stats.boundary(information, plan).z).look + 1 == day
    weekly = stats.first_stop(z[6::7], stats.boundary(information[6::7], "obf_spending_total").z)
    assert weekly.crossed
    assert weekly.look == 1
    watched = stats.always_valid(result.difference.value, result.difference.se, checkout.MDE)
    assert np.argmax(watched.pvalue < 0.05) + 1 == 3
    assert watched.line[-1] == approx(3.05, abs=0.02)
    assert watched.low[-1] < 0


def test_the_bayesian_reading():
    b = users[treated]
    flat = stats.beta_posterior(control.converted.sum(), len(control), b.converted.sum(), len(b))
    assert flat.chance_b_better == approx(0.998, abs=5e-4)
    assert (flat.low, flat.high) == approx((0.005, 0.027), abs=6e-4)
    assert flat.loss_b * 100 == approx(0.0002, abs=5e-5)
    lift = stats.compare(users.converted, treated).lift
    sceptic = stats.normal_posterior(lift.value, lift.se, prior_sd=0.01)
    assert (sceptic.median, sceptic.chance_b_better) == approx((0.012, 0.994), abs=6e-4)


def test_cuped_raises_the_p_value_of_conversion():
    plain = stats.compare(users.converted, treated)
    adjusted = stats.compare(users.converted, treated, users.pre_visits)
    assert adjusted.difference.se < plain.difference.se
    assert plain.difference.pvalue < adjusted.difference.pvalue < 0.05


def test_orders_fall_between_joining_and_the_end():
    assert (checkout.as_of(14).orders == users.orders).all()
    ordered = users[users.orders > 0]
    assert (ordered.order_days.str.split("|").str[0].astype(int) >= ordered.join_day).all()


def test_the_generator_writes_the_committed_file():
    assert (
        generator.generate()[0].to_csv(index=False, lineterminator="\n").encode()
        == data.checkout_v2_csv()
    )


def test_a_caller_cannot_change_the_shared_file():
    mine = data.checkout_v2()
    mine.loc[0, "orders"] = 999
    assert data.checkout_v2().orders[0] != 999
