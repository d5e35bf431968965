"""A table of past tests, as teams keep it."""

import pytest
from pytest import approx

import data
from data.tables.past_tests import PastColumns, read_past_tests, suggest_columns


def read(*lines, columns=None, **answers):
    table = data.read_text({"past.csv": "\n".join(lines).encode()})
    return read_past_tests(table, columns or suggest_columns(list(table.columns)), answers)


def test_a_row_that_sums_up_past_tests_is_no_test():
    lines = ["test,kind,lift,se", *(f"t{n},mean,{n},0.5%" for n in range(5)), "Average,,2,1%"]
    with pytest.raises(data.Unanswered, match="percentage"):
        read(*lines)
    lifts, se, left_out = read(*lines, unit="percent")
    assert lifts.tolist() == [0, 0.01, 0.02, 0.03, 0.04] and set(se) == {0.005} and not left_out


@pytest.mark.parametrize(
    ("names", "likely"),
    [
        (
            "lift_ci_lower,lift_ci_upper,rel_lift",
            ("rel_lift", None, "lift_ci_lower", "lift_ci_upper"),
        ),
        ("Effect SE,Effect size", ("Effect size", "Effect SE", None, None)),
        ("lift_std_error,name", (None, "lift_std_error", None, None)),
    ],
)
def test_no_column_is_suggested_for_two_roles(names, likely):
    assert suggest_columns(names.split(",")) == likely


def test_an_interval_gives_the_standard_error_and_must_hold_its_lift():
    lines = "test,lift_low,lift_high,rel_lift", "a,-0.96%,2.96%,1%", "b,-5.92%,1.92%,-2%"
    assert read(*lines).se == approx([0.01, 0.02])
    assert read("test,ci90_low,ci90_high,lift", "a,-1.29%,5.29%,2%", "b,0%,3.29%,1%").se == approx(
        [0.02, 0.01]
    )
    with pytest.raises(data.DataError, match="only one role"):
        read(*lines, columns=PastColumns("lift_low", None, "lift_low", "lift_high"))
    with pytest.raises(data.DataError, match=r"row 2.*outside its own interval"):
        read(*lines, columns=PastColumns("lift_low", None, "rel_lift", "lift_high"))


@pytest.mark.parametrize("name", ["Margin of error", "error", "±"])
def test_a_column_of_noise_is_asked_about_unless_it_is_surely_a_standard_error(name):
    lines, columns = (f"test,lift,{name}", "a,1%,1.96%", "b,2%,±3.92%"), PastColumns("lift", name)
    with pytest.raises(data.Unanswered, match=f"What does “{name}” hold"):
        read(*lines, columns=columns)
    assert read(*lines, columns=columns, **{f"noise:{name}": "95"}).se == approx([0.01, 0.02])


def test_rows_that_lack_a_figure_are_named():
    past = read("test,lift,se", "Blue,1%,1%", "Red,-2%,", "Green,,1%", "Pink,3%,1%")
    assert past.left_out == ["Red (row 3)", "Green (row 4)"] and len(past.lifts) == 2


@pytest.mark.parametrize("others", ["1.5%", "1.5"])
def test_a_number_with_no_percent_sign_is_asked_about(others):
    lines = "test,lift,se", "a,2.25%,1%", "b,-1.93,1%", f"c,{others},1%"
    with pytest.raises(data.Unanswered, match=r"row 3, holds “-1.93”"):
        read(*lines)
    assert read(*lines, unit="percent").lifts == approx([0.0225, -0.0193, 0.015])
