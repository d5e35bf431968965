"""The package as someone meets it in a notebook."""

import doctest
import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import abplayground
import numpy as np
import pandas as pd
import pytest
from abplayground import data, stats
from pytest import approx

REFERENCE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text(encoding="utf-8")
PUBLIC = {name: getattr(package, name) for package in (stats, data) for name in package.__all__}
EXAMPLES = [abplayground.analyse] + [
    each
    for each in PUBLIC.values()
    if inspect.isfunction(each) or (inspect.isclass(each) and ">>>" in (each.__doc__ or ""))
]


@pytest.mark.parametrize("function", EXAMPLES, ids=lambda each: each.__name__)
def test_a_docstring_has_the_arguments_and_an_example_that_runs(function):
    text = inspect.getdoc(function)
    if inspect.isfunction(function):
        described = set(re.findall(r"^    (\w+):", text, re.MULTILINE))
        assert described == set(inspect.signature(function).parameters)
    example = doctest.DocTestParser().get_doctest(text, {}, function.__name__, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed


def test_the_reference_has_every_public_name():
    assert [name for name in PUBLIC if not re.search(rf"`(\w+\.)?{name}\b", REFERENCE)] == []


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    arm, before = np.arange(900) % 3, rng.poisson(5, 900)
    spend = before + 0.5 * arm + rng.normal(size=900)
    columns = {"user_id": range(900), "arm": arm, "<b>spend": spend, "before": before}
    return pd.DataFrame(columns | {"bought": spend > 6})


def test_a_data_frame_or_a_file_with_three_arms_in_one_call(table, tmp_path):
    table.to_csv(tmp_path / "t.csv", index=False)
    pair = table[table.arm != 1]
    by_hand = stats.compare(pair["<b>spend"], pair.arm == 2, pair.before).difference
    for source in (table, table.convert_dtypes(), tmp_path / "t.csv", str(tmp_path / "t.csv")):
        analysis = abplayground.analyse(
            source, arm="arm", metrics=["<b>spend", "bought"], control=0, covariates=["before"]
        )
        assert [each.arm for each in analysis.findings] == ["1", "2"] * 2
        assert analysis.findings[1].difference == approx(by_hand.value)


def test_the_one_call_finds_the_id_as_the_page_does(table):
    twice = pd.concat([table, table])
    analysis = abplayground.analyse(
        twice, arm="arm", metrics="bought", control=0, treatments=[2], answers={"exposure": ""}
    )
    assert [each.users for each in analysis.findings] == [(300, 300)]


def results(table):
    y, treated, line = table["<b>spend"], table.arm > 0, stats.boundary(30, "obf")
    comparison = stats.compare(y, treated, table[["before"]])
    options = {"arm": "arm", "metrics": ["<b>spend", "bought"], "control": 0}
    plan = stats.Options("A", looks=stats.Planned(4000))
    days = stats.replay([(treated, y)] * 2)
    return [
        comparison,
        comparison.lift,
        days,
        line,
        abplayground.analyse(table, **options),
        abplayground.analyse(table, **options, looks=stats.Planned(1000)).findings[1],
        stats.follow_totals([[500, 1000]] * 2, [[50, 100], [60, 150]], None, plan),
        stats.monitor(days.lift, [0.5, 1], "obf"),
        stats.one_sided_trigger(y, treated, table.bought, table.before),
        stats.beta_posterior(10, 100, 20, 100),
        stats.normal_posterior(1, 1),
        stats.operating_characteristics(line, 2),
        stats.after_stopping(line, 30, 2),
        stats.always_valid([1, 2], [1, 1], 1),
        stats.aa_audit(y, treated, shuffles=20),
        stats.performance(days.lift, 0.1),
        stats.sample_ratio([5, 6]),
        stats.cap(y),
    ]


def test_results_print_as_tables_pickle_and_feed_a_data_frame(table):
    for result in results(table):
        assert 1 < len(repr(result).splitlines()) < 30 and "array(" not in repr(result)
        assert "<table>" in result._repr_html_() and "<b>" not in result._repr_html_()
        copy = pickle.loads(pickle.dumps(result))
        frame = pd.DataFrame(result.to_dicts())
        assert len(frame) and frame.equals(pd.DataFrame(copy.to_dicts()))


def test_theta_is_labelled_by_its_column(table):
    covariates = table[["before", "user_id"]].astype("Int64").mask(table.user_id < 5)
    result = stats.compare(table["<b>spend"], (table.arm > 0).astype("boolean"), covariates)
    assert list(result.slopes)[:3] == ["before", "user_id", "before was missing"]
    assert re.search(rf"before +{result.theta[0]:.4g}\n", str(result))


def test_arm_labels_as_treated_say_what_to_write():
    with pytest.raises(stats.StatsError, match='== "B"'):
        stats.compare([1, 2, 3, 4], pd.Series(["A", "A", "B", "B"]))


def test_the_mistakes_need_no_import_of_their_own(table):
    arms = stats.by_arm(table.arm > 0, table["<b>spend"], table.before)
    plain = arms[1].means[0] - arms[0].means[0]
    assert stats.mistakes.centre_each_arm(*arms).difference.value == approx(plain)


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_the_manuals_examples_run_in_a_new_interpreter(page, tmp_path):
    command = [sys.executable, "-m", "doctest", Path(__file__).parents[1] / page]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ({"looks": stats.Design(0.1, looks=4)}, r"pass stats.Planned\(users"),
        ({"looks": 4}, r"pass stats.Planned\(users"),
        ({"guardrails": ["bought"]}, "map each metric to its margin"),
        ({"guardrails": {"bought": 0}}, "must be above 0"),
    ],
)
def test_an_option_of_the_wrong_kind_says_what_to_pass(table, option, advice):
    with pytest.raises(stats.StatsError, match=advice):
        abplayground.analyse(table, arm="arm", metrics=["before", "bought"], control=0, **option)


def test_a_lift_prints_in_percent_with_its_interval():
    users = data.checkout_v2()
    roles = {"arm": "group", "metrics": "orders", "control": "A", "covariates": "pre_visits"}
    analysis = abplayground.analyse(users, **roles)
    for result in (analysis, analysis.findings[0], analysis.findings[0].lift):
        assert "+4.19% (+2.67% to +5.73%)" in repr(result)
        assert "+4.19% (+2.67% to +5.73%)" in result._repr_html_()
    assert analysis.to_dicts()[1]["lift"] == approx(0.0419, abs=5e-5)
    assert "+4.19% (+" in repr(abplayground.analyse(users, **roles, looks=stats.Planned(140_000)))
    comparison = stats.compare(users.orders, users.group == "B", users.pre_visits)
    assert re.search(r"lift +\+4.19% +0.78% +\+2.67% +\+5.73%", repr(comparison))
    assert "% (+" in repr(stats.compare_segments(users.orders, users.group == "B", users.platform))
