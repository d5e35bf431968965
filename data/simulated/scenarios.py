"""Simulated experiments with a known effect, one for each way that CUPED goes wrong.

Every column has shape (2 arms, reruns, users). A seed fixes the luck whatever the setting.
"""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.special import expit, roots_hermitenorm

RERUNS, USERS = 500, 500
SHAPE = (2, RERUNS, USERS)
IN_B = np.array([0.0, 1.0])[:, None, None]
type Column = NDArray[np.float64]


@dataclass(frozen=True)
class Scenario:
    """Unless a scenario says otherwise, its metric averages 1 in A, so a difference is a lift."""

    columns: dict[str, Column]
    truth: float

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]


def sporadic(habit: float, seed: int) -> Scenario:
    """Buying, with four times the usual users; and visits, which are always habitual."""
    rng, rate, lift = np.random.default_rng(seed), 0.2, 0.25
    earlier, fresh, repeats = rng.random((3, 2, RERUNS, 4 * USERS), dtype=np.float32)
    bought = np.where(repeats < habit, earlier, fresh) < (rate * (1 + lift * IN_B)).astype(
        np.float32
    )
    keenness, before, during = rng.standard_normal((3, *SHAPE), dtype=np.float32)

    def visits(luck: Column) -> Column:
        return np.exp(0.7 * keenness + 0.4 * luck - (0.7**2 + 0.4**2) / 2)

    columns = {"bought": bought / np.float32(rate), "bought_before": earlier < rate}
    return Scenario(
        columns | {"visits": visits(during) * (1 + lift * IN_B), "visits_before": visits(before)},
        lift,
    )


def whales(heaviness: float, seed: int) -> Scenario:
    """Log-normal spend whose log has this SD. The change helps big spenders most."""
    habit, luck = np.random.default_rng(seed).standard_normal((2, *SHAPE))
    size, lift, tilt = 0.8 * habit + 0.6 * luck, 0.3, 0.08
    boost = np.log1p(lift) + tilt * (size - heaviness) - tilt**2 / 2
    spend = np.exp(heaviness * size - heaviness**2 / 2 + boost * IN_B)
    before = np.exp(heaviness * habit - heaviness**2 / 2)
    return Scenario({"spend": spend, "spend_before": before}, lift)


def new_users(share: float, seed: int) -> Scenario:
    """Returning users have a past. New ones have only what they said at signup."""
    rng, lift = np.random.default_rng(seed), 0.05
    known, luck = rng.standard_normal((2, *SHAPE))
    new = rng.random(SHAPE) < share
    minutes = (
        1 + lift * IN_B + 0.3 * np.where(new, 0.6 * known + 0.8 * luck, 0.85 * known + 0.53 * luck)
    )
    return Scenario(
        {
            "minutes": minutes,
            "before": (1 + 0.3 * known) * ~new,
            "new": new.astype(float),
            "signup": known * new,
        },
        lift,
    )


def season(drift: float, seed: int) -> Scenario:
    """Each fortnight, a user's habit keeps 1 - drift of its correlation with the last."""
    fortnights, lift = np.arange(7), 0.05
    covariance = (1 - drift) ** np.abs(fortnights[:, None] - fortnights) + 0.7 * np.eye(7)
    # The test itself, the last fortnight, and the mean of the last six.
    windows = np.array([fortnights == 0, fortnights == 1, (fortnights > 0) / 6], float)
    mixing = 0.25 * np.linalg.cholesky(windows @ covariance @ windows.T)
    y, short, long = 1 + np.tensordot(
        mixing, np.random.default_rng(seed).standard_normal((3, *SHAPE)), 1
    )
    return Scenario({"y": y + lift * IN_B, "2 weeks": short, "12 weeks": long}, lift)


def clicks(variety: float, seed: int) -> Scenario:
    """Clicks per visit: 30% in A, plus or minus `variety` for a user. The truth is in points."""
    rng, effect = np.random.default_rng(seed), 0.03
    visits, visits_before = rng.geometric(0.1, (2, *SHAPE))
    rate = 0.3 + variety * rng.uniform(-1, 1, SHAPE)
    columns = {"clicks": rng.binomial(visits, rate + effect * IN_B), "visits": visits}
    columns |= {"clicks_before": rng.binomial(visits_before, rate), "visits_before": visits_before}
    return Scenario({name: column.astype(float) for name, column in columns.items()}, effect)


def triggers(share: float, hidden_intent: bool, seed: int) -> Scenario:
    """Active users trigger more. Hidden intent gives those who would a quarter of an SD, in both arms."""
    rng, effect, shape = np.random.default_rng(seed), 0.2, (2, RERUNS, 2 * USERS)
    activity, luck = rng.standard_normal((2, *shape), dtype=np.float32)
    levels, weights = roots_hermitenorm(40)
    start = scipy.optimize.brentq(
        lambda odds: np.average(expit(odds + levels), weights=weights) - share, -10, 10
    )
    would = rng.random(shape, dtype=np.float32) < expit(start + activity)
    untreated = 1 + 0.4 * (
        0.5 * activity
        + 0.866 * luck
        + np.float32(0.25 * hidden_intent) * (would - np.float32(share))
    )
    return Scenario(
        {"y": untreated + effect * would * IN_B, "activity": activity, "triggered": would * IN_B},
        effect * share,
    )


def customers(rho: float, seed: int, users: int = 200) -> tuple[Column, Column]:
    """Spend before and during a test. Each has a mean of 50 and an SD of 15, and rho is exact."""
    noise = np.random.default_rng(seed).standard_normal((users, 2))
    habit, luck = np.linalg.qr(noise - noise.mean(axis=0))[0].T * np.sqrt(users - 1)
    return 50 + 15 * habit, 50 + 15 * (rho * habit + np.sqrt(1 - rho**2) * luck)


def audit_users(seed: int, users: int = 1000) -> tuple[Column, NDArray[np.bool_], Column]:
    """One experiment with rho near 0.7: the metric, the arms and the covariate."""
    before, luck = np.random.default_rng(seed).standard_normal((2, users))
    return 10 + 2 * before + 2 * luck, np.arange(users) % 2 == 1, before
