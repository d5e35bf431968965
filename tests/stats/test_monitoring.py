import numpy as np
import pytest
from pytest import approx

import data
import stats
from stats import Moments, Planned, Unplanned
from tests.stats.gsdesign import STOPS


def look(converted_a, converted_b, users, looks):
    arms = {"A": Moments.of_rate(converted_a, users), "B": Moments.of_rate(converted_b, users)}
    return stats.analyse_summaries(
        {"y": stats.Measured(arms, binary=True)}, stats.Options("A", looks=looks)
    ).findings[0]


@pytest.mark.parametrize(("plan", "looks", "stop", "z", "estimates", "pvalue"), STOPS)
def test_after_stopping_matches_gsdesign(plan, looks, stop, z, estimates, pvalue):
    result = stats.after_stopping(stats.boundary(looks, plan, alpha=0.025, sides=1), stop, z)
    assert (result.value, result.low, result.high) == approx(estimates, abs=1e-4)
    assert result.pvalue == approx(pvalue, rel=1e-4)


def test_after_stopping_on_two_sides():
    line = stats.boundary(4, "obf")
    up, down = stats.after_stopping(line, 3, 2.4), stats.after_stopping(line, 3, -2.4)
    assert up.pvalue == down.pvalue == approx(0.018, abs=5e-4)
    assert (down.value, down.low, down.high) == (-up.value, -up.high, -up.low)
    assert stats.after_stopping(line, 1, 4.5).value == approx(9)
    with pytest.raises(stats.StatsError, match="does not stop"):
        stats.after_stopping(line, 2, 2.4)


def test_a_look_past_the_plan_is_the_last():
    finding = look(60, 70, 600, Planned(1000, [500]))
    line = finding.interim.boundary
    assert (finding.outcome, finding.interim.last) == ("no evidence", True)
    assert stats.Boundary.from_line(line.information, line.z).spent[-1] == approx(0.05)
    with pytest.raises(stats.StatsError, match="was the last"):
        look(70, 80, 700, Planned(1000, [500, 1200]))


def test_a_look_that_adds_nothing_is_skipped():
    finding = look(40, 50, 400, Planned(1000, [500, 400, 500]))
    assert finding.interim.boundary.information == approx([0.5, 0.8])
    assert ["look 2" in finding.interim.notes[0], "look 3" in finding.interim.notes[1]] == [
        True,
        True,
    ]
    assert look(40, 50, 400, Planned(1000, [500, 800])).interim.line == approx(finding.interim.line)
    assert look(40, 50, 50_000, Planned(100_000, [99_999])).interim.last


def test_half_way_is_not_the_end():
    assert look(100, 130, 1000, None).outcome == "better"
    finding = look(100, 130, 1000, Planned(4000))
    assert (finding.outcome, finding.pvalue, finding.interim.line) == (
        "carry on",
        approx(0.036, abs=6e-4),
        approx(2.963, abs=1e-3),
    )
    assert look(100, 130, 1000, Unplanned(0.03)).outcome == "carry on"


def test_a_planned_end_short_of_its_users_spends_the_rest():
    assert (
        look(100, 130, 1000, Planned(2100, [1000], ended=True)).interim.boundary.spent[-1] == 0.05
    )


def test_the_plan_pages_line_is_the_one_that_analyse_uses():
    finding = look(100, 130, 1000, Planned(4000, [1000], plan="obf", scheduled=4))
    assert finding.interim.line == approx(stats.boundary(4, "obf").z[1], abs=1e-6)


@pytest.mark.parametrize(("planned", "low", "high"), [(True, 0.04, 0.06), (False, 0.0, 0.05)])
def test_an_analyst_who_returns_at_irregular_times_keeps_alpha(planned, low, high):
    rng, alarms, tests = np.random.default_rng(0), 0, 2500
    for _ in range(tests):
        users, converted, earlier, outcome = 0, np.zeros(2, int), [], "carry on"
        while outcome == "carry on" and users < 5000:
            new = int(rng.integers(200, 2500))
            users, converted = users + new, converted + rng.binomial(new, 0.2, 2)
            arms = {
                arm: Moments.of_summary(users, yes / users, 0.4)
                for arm, yes in zip("AB", converted, strict=True)
            }
            options = stats.Options(
                "A", looks=Planned(10_000, tuple(earlier)) if planned else Unplanned(0.02)
            )
            outcome = (
                stats.analyse_summaries({"y": stats.Measured(arms)}, options).findings[0].outcome
            )
            earlier.append(2 * users)
        alarms += outcome in ("better", "worse")
    assert low < alarms / tests < high


TOTALS = b"n_a,n_b,yes_a,yes_b\n500,500,50,60\n480,480,45,70\n510,510,52,90\n"
COLUMNS = data.LookColumns(("n_a", "n_b"), ("yes_a", "yes_b"))


def follow(answer):
    looks = data.read_looks(data.read_text({"t.csv": TOTALS}), COLUMNS, {"daily": answer})
    return stats.follow_totals(
        looks.users, looks.values, None, stats.Options("A", looks=Planned(3000))
    )


def test_running_totals_that_fall():
    with pytest.raises(data.Unanswered, match="daily counts"):
        follow(None)
    added = follow("daily")
    assert added.users.tolist() == [1000, 1960, 2980]
    assert added.monitoring.line == approx(stats.boundary(added.users / 3000, "obf_spending").z)
    assert (added.decided, added.analysis.findings[0].outcome) == (2, "better")
    assert added.analysis.findings[0].interim.z == approx(added.monitoring.z[2])
    assert follow("running").looks == [0, 2]


@pytest.mark.parametrize(
    ("figures", "cause"), [((10, 1, -1), "SD of -1"), ((10, 1, 1, (0, 1, 1.2)), "rho of 1.2")]
)
def test_an_impossible_summary_is_named(figures, cause):
    with pytest.raises(stats.StatsError, match=f"B has an? {cause}"):
        Moments.of_summary(*figures, arm="B")
