"""checkout_v2, analysed once for every page and visitor."""

from datetime import timedelta
from functools import cache

import numpy as np
from numpy.typing import NDArray

import data
import stats
from data import checkout

METRICS = {"Orders per user": "orders", "Conversion": "converted"}
METRIC_NAMES = {column: name.lower() for name, column in METRICS.items()}
DAYS = list(range(1, checkout.DAYS + 1))
# The first lines of every lesson's Python.
LOAD = 'users = data.checkout_v2(); treated = users.group == "B"'


def weekday(day: int, style: str = "%A") -> str:
    return (checkout.FIRST_DAY + timedelta(days=day - 1)).strftime(style)


@cache
def treated() -> NDArray[np.bool_]:
    return (data.checkout_v2().group == "B").to_numpy()


@cache
def arms(metric: str, percent: int = 100) -> tuple[stats.Moments, stats.Moments]:
    """The metric and earlier visits in each arm, for the first part of the file."""
    users = data.checkout_v2()
    seen = len(users) * percent // 100
    return stats.by_arm(treated()[:seen], *users[[metric, "pre_visits"]].to_numpy(float)[:seen].T)


def plain_and_adjusted(
    a: stats.Moments, b: stats.Moments
) -> tuple[stats.Comparison, stats.Comparison]:
    return stats.compare_moments(a.select(0), b.select(0)), stats.compare_moments(a, b)


@cache
def replay(metric: str, adjusted: bool) -> stats.Comparison:
    columns = ["treated", metric, "pre_visits"][: 3 if adjusted else 2]
    days = map(checkout.as_of, DAYS)
    return stats.replay([day[column].to_numpy() for column in columns] for day in days)
