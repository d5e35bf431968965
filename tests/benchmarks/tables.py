"""From a file's bytes to the answer, beside the same steps written by hand."""

import io
import math
from functools import partial

import pandas as pd
import scipy
import tea_tasting as tt

import data
import stats

from .exports import log_csv, rng, text_ids, users_csv, uuids
from .timing import header, in_turns, ms, row

METRICS = ("orders", "spend", "a")
ANSWERS = {"exposure": "exposure", "rule:revenue": "sum", "earlier": "out"}


def analyse(content, roles, **more):
    table = data.Profile(data.read_text({"export.csv": content}))
    prepared = data.prepare(table, data.suggest(table).complete(roles), **more)
    return stats.analyse(stats.Sample(**prepared.arrays), stats.Options("ctrl")).findings[0]


def our_log(content):
    return analyse(
        content, data.Roles("arm", "revenue"), answers=ANSWERS, window=math.inf
    ).difference


def log_by_hand(content):
    """Parse, drop repeats, find each exposure, sum and test."""
    log = pd.read_csv(io.BytesIO(content), parse_dates=["timestamp"]).drop_duplicates()
    exposures = log[log.event == "exposure"].groupby("user_id", sort=False)
    users = exposures.agg(arm=("arm", "first"), entered=("timestamp", "min"))
    orders = log[log.revenue.notna()].join(users.entered, on="user_id")
    spent = orders[orders.timestamp >= orders.entered].groupby("user_id", sort=False).revenue.sum()
    revenue = spent.reindex(users.index, fill_value=0)
    treatment, control = revenue[users.arm == "b"], revenue[users.arm == "ctrl"]
    scipy.stats.ttest_ind(treatment, control, equal_var=False)
    return treatment.mean() - control.mean()


def our_users(content):
    roles = data.Roles("arm", METRICS, "before")
    return analyse(content, roles, answers={"joined": "day"}).difference


def users_by_hand(content):
    """Ours runs every check. This runs the sample ratio alone, and never looks at the ids."""
    metrics = {name: tt.Mean(name, "before") for name in METRICS}
    experiment = tt.Experiment(metrics | {"ratio": tt.SampleRatio()}, variant="arm")
    return experiment.analyze(pd.read_csv(io.BytesIO(content)), "ctrl")["orders"].effect_size


def compare(work, peer, ours, theirs, content):
    same = content()
    assert math.isclose(ours(same), theirs(same), rel_tol=1e-3, abs_tol=1e-6), "The answers differ."
    times = list(in_turns([ours, theirs], lambda: (content(),), 11))
    row(work, peer, *map(ms, times), f"{times[1] / times[0]:.1f}")


def run():
    header("File", "Peer", "Ours", "Theirs", "Times as fast")
    for rows, name, ids in (
        (2_000_000, "short text ids", text_ids),
        (2_000_000, "UUIDs", uuids),
        (50_000, "short text ids", text_ids),
    ):
        work, content = f"A log of {rows:,} events, with {name}", partial(log_csv, rows, ids)
        compare(work, "pandas", our_log, log_by_hand, content)
    for rows, name, ids in (
        (2_000_000, "numbers", rng.permutation),
        (2_000_000, "short text", text_ids),
        (2_000_000, "UUIDs", uuids),
        (50_000, "short text", text_ids),
    ):
        work, content = f"{rows:,} users, with {name} as ids", partial(users_csv, rows, ids)
        compare(work, "pandas and tea-tasting", our_users, users_by_hand, content)
