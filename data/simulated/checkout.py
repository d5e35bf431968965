"""The simulated checkout_v2 test: its users, as they stood on any day, and its known truth."""

import gzip
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

USERS_FILE = Path(__file__).with_name("checkout_v2.csv.gz")
BOTH_ARMS_FILE = Path(__file__).with_name("checkout_v2_both_arms.csv.gz")
DAYS = 14
FIRST_DAY = date(2026, 9, 21)
# The effect that the test was planned to find: 2% of a 66% conversion rate.
MDE = 0.0132


def checkout_v2() -> pd.DataFrame:
    """The simulated test, one row a user. `pre_` columns cover the 14 days before it.

    Example:
        >>> from abplayground import data
        >>> len(data.checkout_v2())
        69738
    """
    return _users().copy(deep=False)


def checkout_v2_csv() -> bytes:
    """The same users, as the bytes of a CSV file.

    Example:
        >>> from abplayground import data
        >>> data.checkout_v2_csv()[:13]
        b'user_id,group'
    """
    return gzip.decompress(USERS_FILE.read_bytes())


def as_of(day: int) -> pd.DataFrame:
    """The users who had joined by the end of a day, with what they had ordered by then."""
    users = _users()
    who, when = _orders()
    orders = np.bincount(who[when <= day], minlength=len(users))
    table = pd.DataFrame(
        {
            "treated": users.group == "B",
            "pre_visits": users.pre_visits,
            "converted": (orders > 0).astype(int),
            "orders": orders,
        }
    )
    return table[users.join_day <= day]


def earlier_data() -> NDArray[np.float64]:
    """Everything known of each user before they joined, as numbers. Earlier visits come first."""
    users = _users()
    tenure = (pd.Timestamp(FIRST_DAY) - users.signup_date).dt.days
    kinds = pd.get_dummies(users[["city", "platform"]], drop_first=True)
    known = [users[["pre_visits", "pre_orders", "pre_spend"]], tenure, tenure <= 0, kinds]
    return np.column_stack(known).astype(float)


def conversion_histories(with_visits: bool) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each kind of user's conversion by day, NaN before joining, and how many are of that kind."""
    users = _users()
    who, when = _orders()
    first_order = np.full(len(users), DAYS + 1)
    np.minimum.at(first_order, who, when)
    traits = ["first_order", "join_day", *(["pre_visits"] if with_visits else [])]
    kinds = users.assign(first_order=first_order)[traits].value_counts()
    converted_on, joined, *visits = np.array(kinds.index.tolist()).T
    days = np.arange(1, DAYS + 1)[:, None]
    histories = np.stack(np.broadcast_arrays(converted_on <= days, *visits), axis=-1)
    return np.where((joined <= days)[..., None], histories, np.nan), kinds.to_numpy()


def everyone_in(group: str) -> pd.DataFrame:
    """What all the users would have done in one arm: distinct rows, counted in `users`."""
    both = _both_arms()
    return both[both.group == group].assign(converted=lambda rows: (rows.orders > 0).astype(int))


def true_lift(metric: str) -> float:
    """The lift in `orders` or `converted`, had every user been seen under both checkouts."""
    a, b = (np.average(arm[metric], weights=arm.users) for arm in map(everyone_in, "AB"))
    return float(b / a - 1)


@cache
def _users() -> pd.DataFrame:
    types = {"order_days": pa.string(), "signup_date": pa.timestamp("s")}
    options = pyarrow.csv.ConvertOptions(column_types=types)
    return pyarrow.csv.read_csv(USERS_FILE, convert_options=options).to_pandas()


@cache
def _both_arms() -> pd.DataFrame:
    return pd.read_csv(BOTH_ARMS_FILE)


@cache
def _orders() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each order's user and day."""
    users = _users()
    days = pc.list_flatten(pc.split_pattern(pa.array(users.order_days[users.orders > 0]), "|"))
    return np.repeat(np.arange(len(users)), users.orders), days.cast(pa.int64()).to_numpy()
