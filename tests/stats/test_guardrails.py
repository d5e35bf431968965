"""Guardrails on revenue and on rare events, and the check before shipping."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import stats
from stats import Measured, Moments, Options, Planned, Unplanned

USERS = 100_000
HALF_WAY, THE_END = Planned(4 * USERS), Planned(2 * USERS, ended=True)


def revenue(rng, users, buyers=0.03):
    """Each arm's buyers come first, since the rows' order does not matter."""
    amounts = rng.lognormal(0, 1.3, rng.binomial(users, buyers))
    return np.pad(amounts, (0, users - len(amounts)))


def a_win_beside(a, b, margin, **options):
    """A clear gain in conversion, with the users' revenue as its guardrail."""
    arm = np.repeat([0, 1], [len(a), len(b)])
    converted = np.append(np.arange(len(a)) % 10 < 3, np.arange(len(b)) % 10 < 4)
    sample = stats.Sample("AB", arm, {"converted": 1.0 * converted, "revenue": np.append(a, b)})
    guarded = {"guardrails": {"revenue": margin}, "higher_is_better": "revenue"}
    return stats.analyse(sample, Options("A", split=None, **guarded, **options))


def a_win_with(guardrails, looks=None, users=(USERS, USERS), direction="lower_is_better"):
    """A clear gain in conversion. Each guardrail has its events in A and in B, and its margin."""
    counts = {"converted": (users[0] * 3 // 10, users[1] * 4 // 10)} | guardrails
    metrics = {
        name: Measured(
            dict(zip("AB", map(Moments.of_rate, each[:2], users, strict=True), strict=True)), True
        )
        for name, each in counts.items()
    }
    margins = {name: each[2] for name, each in guardrails.items()}
    options = Options("A", split=None, looks=looks, guardrails=margins, **{direction: [*margins]})
    return stats.analyse_summaries(metrics, options)


def test_a_win_seldom_ships_when_revenue_with_no_margin_fell_by_70_percent():
    rng, looks = np.random.default_rng(0), Planned(50_000, ended=True)
    decisions = [
        a_win_beside(revenue(rng, 45_000), revenue(rng, 5000, 0.009), None, looks=looks).decision
        for _ in range(300)
    ]
    assert decisions.count("ship") / 300 < 0.1 and "inconclusive" in decisions


def test_the_check_before_shipping_costs_few_harmless_wins():
    counts = np.random.default_rng(0).binomial(USERS, 0.02, (500, 2)).tolist()
    shipped = [a_win_with({"errors": (*each, None)}, THE_END).decision == "ship" for each in counts]
    assert np.mean(shipped) == approx(0.975, abs=0.015)


def test_unharmed_revenue_at_90_to_10_is_usually_shown_safe_and_at_its_margin_is_not():
    rng = np.random.default_rng(0)

    def share_shown_safe(buyers):
        arms = ((revenue(rng, 180_000), revenue(rng, 20_000, buyers)) for _ in range(150))
        return np.mean([a_win_beside(*each, 0.25).decision == "ship" for each in arms])

    assert share_shown_safe(0.03) > 0.6 and share_shown_safe(0.75 * 0.03) < 0.04


@pytest.mark.parametrize("looks", [None, THE_END])
def test_nine_crashes_against_two_are_safe_within_a_wide_margin(looks):
    assert a_win_with({"crashes": (9, 2, 10)}, looks).decision == "ship"
    assert a_win_with({"crashes": (2, 9, 10)}, looks).findings[1].outcome != "safe"


@pytest.mark.parametrize(
    ("events", "outcome"), [((0, 30), "safe"), ((2, 30), "safe"), ((2, 3), "not known")]
)
def test_a_margin_is_tested_on_the_contrast_where_there_is_no_lift(events, outcome):
    finding = a_win_with({"gifts": (*events, 0.1)}, direction="higher_is_better").findings[1]
    assert (finding.lift, finding.outcome) == (None, outcome)


@pytest.mark.parametrize(("gain", "outcome"), [(0.084, "safe"), (0.083, "not known")])
def test_the_contrast_of_an_amount_has_the_control_scaled_by_its_margin(gain, outcome):
    # B - 0.9 × A is the gain, and must pass 1.96 × √((1 + 0.81) / 1000) = 0.0834.
    arms = {"A": Moments.of_summary(1000, 0.01, 1), "B": Moments.of_summary(1000, 0.009 + gain, 1)}
    metrics = {"y": Measured(arms), "profit": Measured(arms)}
    options = Options("A", guardrails={"profit": 0.1}, higher_is_better="profit")
    assert stats.analyse_summaries(metrics, options).findings[1].outcome == outcome


def test_a_rare_guardrail_at_its_margin_is_seldom_safe_and_its_interval_agrees():
    rng, users = np.random.default_rng(0), (90_000, 10_000)
    findings = [
        a_win_with({"crashes": (*each, 0.5)}, users=users).findings[1]
        for each in rng.binomial(users, [0.002, 0.003], (1500, 2)).tolist()
    ]
    assert 0.01 < np.mean([each.outcome == "safe" for each in findings]) < 0.033
    assert all((each.outcome == "safe") == (each.lift.high < 0.5) for each in findings)


def test_few_events_are_safe_only_with_the_variance_at_the_margin():
    finding = a_win_with({"crashes": (90, 12, 1)}, users=(90_000, 10_000)).findings[1]
    assert finding.tested.lift.high < 1 < finding.lift.high and finding.outcome == "not known"


def test_strong_evidence_on_a_rare_rate_stops_a_test_with_no_plan():
    arms = {"A": Moments.of_rate(9, 95_000), "B": Moments.of_rate(150, 5000)}
    options = Options("A", split=None, looks=Unplanned(0.002))
    analysis = stats.analyse_summaries({"y": Measured(arms, True)}, options)
    look = analysis.findings[0].interim
    assert analysis.decision == "ship" and look.line < 5 and look.low > 0


@pytest.mark.parametrize(
    ("looks", "decision"),
    [
        (HALF_WAY, "carry on"),
        (Planned(4 * USERS, drift=stats.mde_drift(), futility=0.2), "carry on"),
        (Unplanned(0.002), "carry on"),
        (THE_END, "inconclusive"),
    ],
)
def test_a_guardrail_that_seems_worse_holds_a_win_back_and_is_named(looks, decision):
    held, free = (a_win_with({"errors": (2000, in_b, None)}, looks) for in_b in (2140, 2110))
    assert (held.decision, held.findings[1].outcome) == (decision, "not known")
    assert "errors seems worse in B" in str(held)
    assert free.decision == "ship" and "errors has no margin" in str(free)


def test_only_guardrails_with_no_margin_share_the_check_before_shipping():
    seems_worse = {"errors": (2000, 2135, None)}  # z = 2.12, between the lines for one and for two.
    assert a_win_with(seems_worse | {"refunds": (2000, 2000, 0.2)}).decision == "inconclusive"
    assert a_win_with(seems_worse | {"refunds": (2000, 2000, None)}).decision == "ship"
    assert a_win_with({"errors": (2000, 2135, 0.2)}).decision == "ship"


def test_a_guardrail_with_no_figures_takes_no_share_of_the_check_before_shipping():
    held = a_win_with({"errors": (2000, 2135, None)}, THE_END)
    metrics = {
        each.metric: Measured(
            {"A": Moments.of_rate(a, USERS), "B": Moments.of_rate(b, USERS)}, True
        )
        for each, (a, b) in zip(held.findings, [(30_000, 40_000), (2000, 2135)], strict=True)
    }
    options = replace(held.options, guardrails={"errors": None, "refunds": None})
    assert stats.analyse_summaries(metrics, options).decision == "inconclusive"


@pytest.mark.parametrize(
    ("events", "direction", "decision"),
    [
        ((2, 4), "lower_is_better", "inconclusive"),
        ((0, 3), "lower_is_better", "inconclusive"),
        ((0, 1), "lower_is_better", "ship"),
        ((2, 4), "higher_is_better", "ship"),
        ((35_998, 3996), "higher_is_better", "inconclusive"),
    ],
)
def test_a_few_bad_events_in_a_small_arm_hold_a_win_back(events, direction, decision):
    analysis = a_win_with({"y": (*events, None)}, users=(36_000, 4000), direction=direction)
    assert analysis.decision == decision


def test_harmless_rare_events_in_a_small_arm_seldom_hold_a_win_back():
    counts = np.random.default_rng(0).binomial([36_000, 4000], 5e-4, (500, 2)).tolist()
    found = [a_win_with({"y": (*each, None)}, users=(36_000, 4000)).decision for each in counts]
    assert found.count("ship") / 500 > 0.96


def test_a_held_win_is_released_only_at_a_planned_look():
    def decision(between_looks):
        record = {"earlier_z": {"B": [9]}, "held_back": [("errors", "B")]}
        looks = Planned(4 * USERS, [USERS], between_looks=between_looks, **record)
        return a_win_with({"errors": (2000, 2000, None)}, looks).decision

    assert (decision(True), decision(False)) == ("carry on", "ship")


@pytest.mark.parametrize(("others", "outcome"), [(0, "harmed"), (1, "not known")])
def test_guardrails_share_the_alpha_for_harm(others, outcome):
    guardrails = {"errors": (2000, 2135, 0.01), "refunds": (2000, 2000, 0.2)}
    guardrails = dict(list(guardrails.items())[: 1 + others])
    finding = a_win_with(guardrails).findings[1]
    assert norm.isf(0.025) < finding.tested.difference.z < norm.isf(0.0125)
    assert finding.outcome == outcome
    line = a_win_with(guardrails | {"errors": (2000, 2000, None)}, THE_END).findings[1].interim.line
    expected = stats.always_valid_boundary(1, stats.mde_drift(), alpha=0.05 / (1 + others))
    assert line == approx(expected.z[0])


def test_a_guardrails_direction_is_never_assumed():
    arms = {"A": Moments.of_summary(999, 330, 50), "B": Moments.of_summary(999, 498, 50)}
    metrics = {"y": Measured(arms), "latency": Measured(arms)}

    def outcome(**direction):
        options = Options("A", guardrails={"latency": 0.05}, **direction)
        return stats.analyse_summaries(metrics, options).findings[1].outcome

    assert outcome(lower_is_better="latency") == "harmed"
    assert outcome(higher_is_better="latency") == "safe"
    for direction, advice in (
        ({}, "which direction is better for the guardrail “latency”"),
        ({"lower_is_better": "latency", "higher_is_better": "latency"}, "in both"),
        ({"higher_is_better": "latncy"}, "higher_is_better names “latncy”"),
    ):
        with pytest.raises(stats.StatsError, match=advice):
            outcome(**direction)
    with pytest.raises(stats.StatsError, match="which direction"):
        stats.Guardrail("latency", 0.05, 330, 50)


def test_a_cap_never_hides_a_guardrails_harm():
    latency, in_b = 300.0 + np.arange(40_000) % 50, np.arange(40_000) >= 20_000
    latency[-100:] += 7000
    sample = stats.Sample("AB", 1 * in_b, {"y": latency, "latency": latency})
    options = Options("A", cap=0.99, guardrails={"latency": 0.05}, lower_is_better="latency")
    capped, guardrail = stats.analyse(sample, options).findings
    assert capped.cap is not None and guardrail.cap is None and guardrail.outcome == "harmed"


@pytest.mark.parametrize(("guardrails", "decision"), [({}, "ship"), ({"value": 0.1}, "no verdict")])
def test_a_failed_check_on_a_metric_for_information_voids_it_alone(guardrails, decision):
    arm, place = np.arange(20_000) % 2, np.arange(20_000) // 2 % 100
    bought = place < 10 + 3 * arm
    metrics = {"bought": 1.0 * bought, "value": np.where(bought, 50.0 + place, np.nan)}
    sample = stats.Sample("AB", arm, metrics | {"visits": place + 1.0 * arm})
    analysis = stats.analyse(sample, Options("A", guardrails=guardrails, higher_is_better="value"))
    _, value, visits = analysis.findings
    assert (analysis.decision, value.outcome) == (decision, "no verdict")
    assert bool(analysis.failed) == bool(guardrails) == (visits.outcome == "no verdict")
    assert guardrails or visits.corrected == approx(2 * visits.pvalue)
