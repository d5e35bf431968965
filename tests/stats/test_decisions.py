"""Guardrails, futility and the one decision."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import stats
from stats import Options, Planned
from stats.sequential.timetable import Timetable

DRIFT = stats.mde_drift()
# From gsDesign 3.9.0: the line, the chance, its futility z, and then with no effect and with the MDE
# the wins and the expected information.
GS_DESIGN = [
    (4, "obf", 0.2, [-1.611518, 0.040145, 1.042797], [0.024136, 0.640163, 0.781404, 0.787313]),
    (
        4,
        "obf_spending",
        0.1,
        [-2.39391, -0.414218, 0.777019],
        [0.024754, 0.71431, 0.789974, 0.811302],
    ),
    (
        [0.18, 0.45, 0.8, 1],
        "pocock_spending",
        0.2,
        [-1.639032, 0.296656, 1.59581],
        [0.024334, 0.570871, 0.705169, 0.673869],
    ),
]
GUARDED = {"lower_is_better": ["errors"], "guardrails": {"errors": 0.1}}


def analyse(users, looks=None, **counts_and_options):
    counts = {name: each for name, each in counts_and_options.items() if type(each) is tuple}
    options = {name: each for name, each in counts_and_options.items() if name not in counts}
    metrics = {
        name: stats.Measured(
            {arm: stats.Moments.of_rate(n, users) for arm, n in zip("ABC", each, strict=False)},
            True,
        )
        for name, each in counts.items()
    }
    return stats.analyse_summaries(metrics, Options("A", looks=looks, **options))


@pytest.mark.parametrize(("looks", "plan", "chance", "z", "figures"), GS_DESIGN)
def test_futility_matches_gsdesign(looks, plan, chance, z, figures):
    line = stats.with_futility(stats.boundary(looks, plan), DRIFT, chance)
    found = [stats.operating_characteristics(line, drift) for drift in (0, DRIFT)]
    assert line.futility == approx(z, abs=1e-4)
    assert [x for each in found for x in (each.power, each.expected_information)] == approx(
        figures, abs=1e-4
    )
    assert stats.conditional_power(line, 2, z[1], DRIFT) == approx(chance, abs=1e-4)


@pytest.mark.parametrize(
    ("orders", "errors", "looks", "decision", "guardrail"),
    [
        ((4000, 4400), (4000, 4000), None, "ship", "safe"),
        ((4000, 4400), (400, 400), None, "inconclusive", "not known"),
        ((4000, 4400), (400, 400), Planned(160_000), "carry on", "not known"),
        ((4000, 4400), (400, 560), Planned(160_000), "do not ship", "harmed"),
        ((4000, 3600), (4000, 4000), None, "do not ship", "safe"),
        (
            (4000, 3990),
            (400, 400),
            Planned(160_000, drift=DRIFT, futility=0.2),
            "give up",
            "not known",
        ),
        ((4000, 4400), (4000, 4000), Planned(160_000, between_looks=True), "carry on", "not known"),
        ((4000, 4400), (0, 30), Planned(160_000, between_looks=True), "do not ship", "harmed"),
    ],
)
def test_the_first_rule_that_fits_decides(orders, errors, looks, decision, guardrail):
    analysis = analyse(40_000, looks, orders=orders, errors=errors, **GUARDED)
    assert (analysis.decision, analysis.findings[1].outcome) == (decision, guardrail)


def test_a_failed_check_gives_no_decision_and_a_missing_guardrail_blocks_shipping():
    assert analyse(40_000, orders=(4000, 4400), split={"A": 9, "B": 1}).decision == "no verdict"
    assert analyse(40_000, orders=(4000, 4400), **GUARDED).decision == "inconclusive"


def test_a_metric_for_information_neither_stops_nor_ships():
    analysis = analyse(40_000, Planned(160_000), orders=(4000, 4020), clicks=(4000, 5000))
    assert (analysis.decision, analysis.findings[1].outcome) == ("carry on", "better")


def test_what_has_crossed_or_been_shown_safe_stays_so():
    plan = Planned(160_000, [40_000], earlier_z={"B": [4.5]}, shown_safe=[("errors", "B")])
    assert (
        analyse(40_000, plan, orders=(4000, 4010), errors=(400, 410), **GUARDED).decision == "ship"
    )
    later_harm = analyse(40_000, plan, orders=(4000, 4010), errors=(400, 800), **GUARDED)
    assert later_harm.decision == "do not ship"


def test_the_tests_decision_is_its_best_arms():
    analysis = analyse(40_000, orders=(4000, 3600, 4400))
    assert (analysis.decisions, analysis.decision) == ({"B": "do not ship", "C": "ship"}, "ship")


def ships(timetable, lift, harm, tests):
    """The share of tests that an analyst ships, who follows the decision at every look."""
    design, rng, each = timetable.design, np.random.default_rng(0), timetable.users // 2
    step, shipped = each // design.looks, 0
    plan = Planned(
        timetable.users,
        plan="obf",
        scheduled=design.looks,
        futility=design.futility,
        drift=design.drift(timetable.mde, timetable.users),
    )
    rates = [[design.baseline, design.baseline * (1 + lift)], [0.2, 0.2 * (1 + harm)]]
    for counts in rng.binomial(step, rates, (tests, design.looks, 2, 2)).cumsum(axis=1):
        z, safe = [], []
        for look, (orders, errors) in enumerate(counts.tolist(), 1):
            earlier = [2 * step * n for n in range(1, look)]
            looks = replace(
                plan,
                earlier=earlier,
                earlier_z={"B": z},
                shown_safe=safe,
                ended=look == design.looks,
            )
            analysis = analyse(
                step * look, looks, orders=tuple(orders), errors=tuple(errors), **GUARDED
            )
            if analysis.decision != "carry on":
                break
            z.append(analysis.findings[0].interim.z)
            safe += [("errors", "B")] * (analysis.findings[1].outcome == "safe")
        shipped += analysis.decision == "ship"
    return shipped / tests


@pytest.mark.parametrize(("lift", "harm"), [(0, 0), (0.2, 0.1), (0.05, 0)])
def test_following_the_decision_keeps_the_plans_promises(lift, harm):
    errors = stats.Guardrail("errors", 0.1, 0.2, lower_is_better=True)
    design = stats.Design(0.5, looks=3, futility=0.2, guardrails=(errors,))
    timetable, tests = Timetable(design, 0.05, design.users(0.05) // 3 + 1, 3), 500
    promised = design.chance_of_shipping(0.05, timetable.users) if lift == 0.05 else 0.025
    error = 2.5 * (promised * (1 - promised) / tests) ** 0.5
    found = ships(timetable, lift, harm, tests)
    assert found == approx(promised, abs=error) if lift == 0.05 else found < promised + error
    assert lift != 0.05 or promised == approx(0.8, abs=1e-3)


def test_running_totals_go_on_past_a_win_that_waits_for_a_guardrail():
    users, converted = [[1000, 2000, 3000, 4000]] * 2, [[100, 200, 300, 400], [100, 300, 400, 500]]
    options = stats.Options("A", looks=stats.Planned(8000))
    assert stats.follow_totals(users, converted, None, options).decided == 1
    waiting = stats.Options("A", looks=options.looks, guardrails={"errors": 0.1})
    series = stats.follow_totals(users, converted, None, waiting)
    assert (series.decided, series.analysis.decision) == (3, "inconclusive")


@pytest.mark.parametrize("looks", [None, stats.Planned(2000, [1000], ended=True)])
def test_a_treatment_that_was_dropped_still_shares_alpha(looks):
    arms = {"A": stats.Moments.of_rate(100, 1000), "B": stats.Moments.of_rate(130, 1000)}
    for planned, decision in ((1, "ship"), (2, "inconclusive")):
        options = stats.Options("A", looks=looks, planned_treatments=planned)
        metrics = {"y": stats.Measured(arms, binary=True)}
        assert stats.analyse_summaries(metrics, options).decision == decision
