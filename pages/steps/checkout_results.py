"""checkout_v2, analysed once for every step and visitor."""

from datetime import timedelta
from functools import cache

import numpy as np
from numpy.typing import NDArray

import data
import stats
from data import checkout
from pages.parts.settings import Choice, Slider

METRIC = Choice(
    "Metric", "metric", {"Orders per user": "orders", "Conversion": "converted"}, term="metric"
)
DAYS = list(range(1, checkout.DAYS + 1))
DAY = Slider("Day of the test", "day", 1, checkout.DAYS)
# The first line of a step's Python.
LOAD = 'users = data.checkout_v2(); treated = users.group == "B"'


def weekday(day: int) -> str:
    return (checkout.FIRST_DAY + timedelta(days=day - 1)).strftime("%A")


@cache
def treated() -> NDArray[np.bool_]:
    return (data.checkout_v2().group == "B").to_numpy()


def users_seen(percent: int) -> int:
    return len(treated()) * percent // 100


@cache
def arms(metric: str, percent: int = 100) -> tuple[stats.Moments, stats.Moments]:
    """The metric and earlier visits in each group, for the first part of the file."""
    users, seen = data.checkout_v2(), users_seen(percent)
    columns = (users[name].to_numpy()[:seen] for name in (metric, "pre_visits"))
    return stats.by_arm(treated()[:seen], *columns)


def plain_and_adjusted(
    a: stats.Moments, b: stats.Moments
) -> tuple[stats.Comparison, stats.Comparison]:
    return stats.compare_moments(a.select(0), b.select(0)), stats.compare_moments(a, b)


@cache
def result(metric: str, adjusted: bool = False, percent: int = 100) -> stats.Comparison:
    return plain_and_adjusted(*arms(metric, percent))[adjusted]


@cache
def replay(metric: str, adjusted: bool) -> stats.Comparison:
    columns = ["treated", metric, "pre_visits"][: 3 if adjusted else 2]
    days = map(checkout.as_of, DAYS)
    return stats.replay([day[column].to_numpy() for column in columns] for day in days)
