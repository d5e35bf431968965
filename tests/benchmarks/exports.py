"""Simulated exports, drawn afresh for every call."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

rng = np.random.default_rng()
DAY = 86_400


def text_ids(users):
    return pc.binary_join_element_wise("u", pa.array(rng.permutation(users)).cast("string"), "")


def uuids(users):
    digits = np.frombuffer(b"0123456789abcdef", np.uint8)[
        rng.integers(0, 16, (users, 36), np.uint8)
    ]
    digits[:, [8, 13, 18, 23]] = ord("-")
    return pa.array(digits.view("S36").ravel()).cast("string")


def users_csv(rows, ids=rng.permutation):
    """Return a table of users with ten columns."""
    before = rng.poisson(3, rows)
    columns = {
        "user_id": ids(rows),
        "arm": np.array(["ctrl", "b"])[rng.integers(0, 2, rows)],
        "orders": rng.poisson(0.5 + 0.2 * before),
        "before": before,
        "spend": rng.lognormal(1, 1, rows).round(2),
        "city": np.array(["N", "S"])[rng.integers(0, 2, rows)],
    }
    return as_csv(columns | {name: rng.integers(0, 14, rows) for name in ("day", "a", "b", "c")})


def log_csv(rows, ids=text_ids):
    """Return a log in order of time, with five events a user. 1% of its rows were sent twice."""
    users, events = rows // 5, rows - rows // 100
    user = rng.integers(0, users, events)
    kind = rng.choice(3, events, p=[0.25, 0.6, 0.15])
    seconds = np.sort(rng.integers(0, 28 * DAY, events))
    revenue = rng.lognormal(3, 1, events).round(2)
    sent = np.sort(np.append(np.arange(events), rng.integers(0, events, rows - events)))
    table = {
        "user_id": ids(users).take(user[sent]),
        "arm": np.array(["ctrl", "b"])[rng.integers(0, 2, users)][user[sent]],
        "timestamp": np.datetime64("2026-03-02T00:00:00") + seconds[sent],
        "event": np.array(["exposure", "view", "purchase"])[kind[sent]],
        "revenue": pa.array(revenue[sent], mask=kind[sent] != 2),
    }
    return as_csv(table)


def as_csv(columns):
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    return file.getvalue()
