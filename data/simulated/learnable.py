"""Single experiments with several features, for a model to learn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import checkout


@dataclass(frozen=True)
class Experiment:
    """The first feature is the strongest on its own. `truth` is the true lift."""

    y: NDArray[np.float64]
    treated: NDArray[np.bool_]
    features: NDArray[np.float64]
    truth: float

    def bands(self) -> NDArray[np.intp]:
        """Light, medium and heavy users, by the first feature."""
        return np.digitize(self.features[:, 0], np.quantile(self.features[:, 0], [1 / 3, 2 / 3]))


def checkout_orders() -> Experiment:
    users = checkout.checkout_v2()
    treated = (users.group == "B").to_numpy()
    return Experiment(
        users.orders.to_numpy(float), treated, checkout.earlier_data(), checkout.true_lift("orders")
    )


def tangled(tangle: float, seed: int, users: int = 4000) -> Experiment:
    """Six features explain 70% of the variance: at 0 the first alone, and at 1 mostly curves and pairs."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((users, 6))
    luck = rng.standard_normal(users)
    treated = rng.random(users) < 0.5
    curve = (np.abs(x[:, 2]) - np.sqrt(2 / np.pi)) / np.sqrt(1 - 2 / np.pi)
    others = 0.5 * x[:, 1] + 0.62 * curve + 0.6 * x[:, 3] * np.sign(x[:, 0])
    moved = 0.8 * tangle
    signal = np.sqrt(1 - moved) * x[:, 0] + np.sqrt(moved) * others
    return Experiment(
        20 + 5 * (np.sqrt(0.7) * signal + np.sqrt(0.3) * luck) + treated, treated, x, 1 / 20
    )


def spoil(predictions: NDArray[np.float64], damage: float, seed: int) -> NDArray[np.float64]:
    """Trade the predictions' signal for noise of twice its size."""
    noise = (
        2 * predictions.std() * np.random.default_rng([seed, 1]).standard_normal(len(predictions))
    )
    return predictions + damage * (predictions.mean() - predictions + noise)
