"""Write the simulated checkout_v2 files.

Each user's fortnight is drawn under both checkouts, from shared luck. A coin then picks the arm,
and a few hundred users are moved so that the file has the story of the chapter that it follows.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .checkout import BOTH_ARMS_FILE, DAYS, FIRST_DAY, USERS_FILE

SEED = 33
CUSTOMERS = 98_300
VISITS_SHAPE, VISITS_MEAN, TEST_PACE = 1.04, 2.7, 0.89
ORDER_CHANCE, ORDER_HABIT = 0.372, 28
NEW_SIGNUPS = 0.018
B_ORDER_CHANCE, B_RETURN_VISITS = 1.012, 0.04
# Each city's and platform's share of the customers, and its effect on the chance of ordering.
CITIES = {
    "Harbour": (0.4, 1.06),
    "Hillside": (0.3, 1.0),
    "Old Town": (0.2, 0.95),
    "Riverside": (0.1, 0.86),
}
PLATFORMS = {"Android": (0.5, 0.97), "iOS": (0.38, 1.08), "Web": (0.12, 0.87)}

# The luck that the assignment is steered to: lifts in conversion by day, then in orders and
# in earlier visits.
DAILY_LIFTS = [3.2, 3.6, 5.15, 3.2, 2.0, 1.8, 1.7, 1.62, 1.55, 1.5, 1.62, 1.58, 1.57, 1.57]
TARGET_LIFTS = np.array([*DAILY_LIFTS, 4.9, 1.2]) / 100


@dataclass(frozen=True)
class Visits:
    """One entry a visit under one checkout: whose it is, its day, and whether it ordered."""

    user: NDArray[np.int64]
    day: NDArray[np.int64]
    ordered: NDArray[np.bool_]

    def totals(self, users: int, day: int = DAYS) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        so_far = self.day <= day
        return (
            np.bincount(self.user[so_far], minlength=users),
            np.bincount(self.user[so_far & self.ordered], minlength=users),
        )

    def order_days(self, users: int) -> pd.Series:
        days = pd.Series(self.day[self.ordered], index=self.user[self.ordered]).sort_values()
        listed = days.astype(str).groupby(level=0).agg("|".join)
        return listed.reindex(range(users), fill_value="")


def generate(seed: int = SEED) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The user file, and the counted rows that the same users would give under each arm."""
    rng = np.random.default_rng(seed)
    users, a, b = _fortnight(_customers(rng), rng)
    count = len(users)
    treated = _assign(users, a, b, rng)
    (visits_a, orders_a), (visits_b, orders_b) = a.totals(count), b.totals(count)
    orders = np.where(treated, orders_b, orders_a)
    file = pd.DataFrame(
        {
            "user_id": [f"u{number:05d}" for number in range(1, count + 1)],
            "group": np.where(treated, "B", "A"),
            **users[["city", "platform", "signup_date", "pre_visits", "pre_orders", "pre_spend"]],
            "join_day": users.join_day,
            "visits": np.where(treated, visits_b, visits_a),
            "converted": (orders > 0).astype(int),
            "orders": orders,
            "order_days": np.where(treated, b.order_days(count), a.order_days(count)),
        }
    )
    both = pd.concat(
        pd.DataFrame(
            {"group": arm, "orders": orders, "pre_visits": users.pre_visits, "visits": visits}
        )
        for arm, visits, orders in (("A", visits_a, orders_a), ("B", visits_b, orders_b))
    )
    return file, both.groupby(list(both.columns)).size().reset_index(name="users")


def _customers(rng: np.random.Generator) -> pd.DataFrame:
    def draw(kinds: dict[str, tuple[float, float]]) -> tuple[NDArray[Any], NDArray[Any]]:
        shares, effects = np.array(list(kinds.values())).T
        kind = rng.choice(len(kinds), CUSTOMERS, p=shares)
        return np.array(list(kinds))[kind], effects[kind]

    (city, city_effect), (platform, platform_effect) = draw(CITIES), draw(PLATFORMS)
    usual = ORDER_CHANCE * city_effect * platform_effect
    chance = rng.beta(usual * ORDER_HABIT, (1 - usual) * ORDER_HABIT)
    rate = rng.gamma(VISITS_SHAPE, VISITS_MEAN / VISITS_SHAPE, CUSTOMERS)
    pre_visits = rng.poisson(rate)
    pre_orders = rng.binomial(pre_visits, chance)
    return pd.DataFrame(
        {
            "city": city,
            "platform": platform,
            "rate": rate * TEST_PACE,
            "chance": chance,
            "pre_visits": pre_visits,
            "pre_orders": pre_orders,
            "pre_spend": (pre_orders * rng.lognormal(2.1, 0.3, CUSTOMERS)).round(2),
            "days_a_customer": 15 + rng.exponential(200 + 25 * rate).astype(int),
        }
    )


def _fortnight(
    customers: pd.DataFrame, rng: np.random.Generator
) -> tuple[pd.DataFrame, Visits, Visits]:
    """The customers who visit, and so join the test, with their visits under A and under B."""
    first = rng.exponential(1 / customers.rate)  # In fortnights.
    users, first = customers[first < 1].reset_index(drop=True), first[first < 1]
    everyone = np.arange(len(users))
    returns = users.rate.to_numpy() * (1 - first)
    usual = np.repeat(everyone, rng.poisson(returns))
    extra = np.repeat(everyone, rng.poisson(returns * B_RETURN_VISITS))
    later = np.append(usual, extra)
    user = np.append(everyone, later)
    day = (np.append(first, rng.uniform(first[later], 1)) * DAYS).astype(int) + 1
    reluctance = rng.random(len(user)) / users.chance.to_numpy()[user]

    users["join_day"] = day[: len(users)]
    no_history = users.pre_visits == 0
    new = no_history & (rng.random(len(users)) < NEW_SIGNUPS / no_history.mean())
    signup = np.where(new, users.join_day - 1, -users.days_a_customer)
    users["signup_date"] = (np.datetime64(FIRST_DAY) + signup.astype("timedelta64[D]")).astype(str)
    shared = slice(len(users) + len(usual))
    under_a = Visits(user[shared], day[shared], reluctance[shared] < 1)
    return users, under_a, Visits(user, day, reluctance < B_ORDER_CHANCE)


def _assign(
    users: pd.DataFrame, a: Visits, b: Visits, rng: np.random.Generator
) -> NDArray[np.bool_]:
    """Toss a coin, then move one user at a time towards the target lifts."""
    count = len(users)

    def outcomes(visits: Visits) -> NDArray[np.float64]:
        converted = [visits.totals(count, day)[1] > 0 for day in range(1, DAYS + 1)]
        return np.column_stack([*converted, visits.totals(count)[1], users.pre_visits]).astype(
            float
        )

    under_a, under_b = outcomes(a), outcomes(b)
    joined = users.join_day.to_numpy()[:, None] <= np.append(np.arange(1, DAYS + 1), [DAYS, DAYS])
    treated = rng.random(count) < 0.5
    sums = [
        under_a[~treated].sum(0),
        joined[~treated].sum(0),
        under_b[treated].sum(0),
        joined[treated].sum(0),
    ]
    while True:
        tried = rng.choice(count, 40, replace=False)
        to_b = np.where(treated[tried], -1, 1)[:, None]
        moves = [-under_a[tried], -1 * joined[tried], under_b[tried], joined[tried]]
        after = [total + to_b * move for total, move in zip(sums, moves, strict=True)]
        miss = (after[2] / after[3]) / (after[0] / after[1]) - 1 - TARGET_LIFTS
        best = (miss**2).sum(axis=1).argmin()
        treated[tried[best]] ^= True
        sums = [total[best] for total in after]
        if np.abs(miss[best]).max() < 1e-4:
            return treated


def write(folder: Path = USERS_FILE.parent) -> None:
    for table, file in zip(generate(), (USERS_FILE, BOTH_ARMS_FILE), strict=True):
        table.to_csv(folder / file.name, index=False, compression={"method": "gzip", "mtime": 0})
