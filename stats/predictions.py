"""A model's predictions as the covariate: CUPAC, and MLRATE (Guo and others, 2021)."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._inputs import Floats, Seed, StatsError, finite, flags
from .cuped import by_arm
from .estimator import compare_moments
from .results import Comparison


class Learner(Protocol):
    def fit(self, features: Any, y: Any, /) -> Any: ...
    def predict(self, features: Any, /) -> Any: ...


def deal_folds(users: int, folds: int = 5, *, rng: Seed = None) -> NDArray[np.int64]:
    """Each user's fold, as `cross_fit` deals them from the same seed."""
    if not 2 <= folds <= users:
        raise StatsError(f"Give from 2 folds to one a user ({users:,}), not {folds}.")
    return np.random.default_rng(rng).permutation(users) % folds


def cross_fit(
    learner: Learner,
    features: ArrayLike,
    y: ArrayLike,
    *,
    folds: int = 5,
    rng: Seed = None,
    train_on: ArrayLike | None = None,
    progress: Callable[[float], object] | None = None,
) -> Floats:
    """Predict each user with a copy of the learner that never saw them.

    Pass the result to `compare` for CUPAC, or to `mlrate`. `train_on` marks the users to learn
    from, all by default, and `progress` is told the share of folds done.
    """
    y, table = finite(y, "The metric"), np.asarray(features)
    if y.ndim != 1 or table.shape[:1] != y.shape:
        raise StatsError(f"The features need a row a user: found {table.shape} for {y.shape}.")
    table = table.reshape(len(y), -1)
    allowed = True if train_on is None else flags(train_on, "train_on")
    fold, predictions = deal_folds(len(y), folds, rng=rng), np.empty(len(y))
    for number in range(folds):
        held_out, model = fold == number, deepcopy(learner)
        model.fit(table[~held_out & allowed], y[~held_out & allowed])
        predictions[held_out] = np.ravel(model.predict(table[held_out]))
        if progress:
            progress((number + 1) / folds)
    return predictions


def mlrate(
    y: ArrayLike, treated: ArrayLike, predictions: ArrayLike, *, alpha: float = 0.05
) -> Comparison:
    """Regress on the arm, the prediction, and the arm times the centred prediction."""
    arms = by_arm(treated, finite(y, "The metric"), finite(predictions, "The predictions"))
    return compare_moments(*arms, alpha=alpha, per_arm=True)
