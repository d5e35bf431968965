"""Which ids are the same, and which are blank."""

import pandas as pd
import pytest

from data.identifiers import GLANCE, identify


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("new", GLANCE),
        ("U7", GLANCE),
        ("ж" * 40, GLANCE),
        ("u7", 7),
        ("\xa0u7 ", 7),
        ("", -1),
        ("Undefined", -1),
        ("00000000-0000-0000-0000-000000000000", -1),
    ],
)
def test_one_odd_id_is_seen_after_many_that_differ(last, expected):
    ids = pd.Series([*(f"u{number}" for number in range(GLANCE)), last])
    assert identify(ids).tolist() == [*range(GLANCE), expected]
