"""A model's predictions as the covariate: CUPAC, and MLRATE (Guo and others, 2021)."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..inputs import Floats, Seed, StatsError, arm_flags, finite, flags, floats
from ..results import Comparison
from .comparing import compare_columns
from .covariates import Covariates


class Learner(Protocol):
    """Any model with scikit-learn's `fit` and `predict`."""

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
    """Predict each user with a copy of the model that never saw them (Guo and others, 2021).

    Pass the result to `compare` for CUPAC, or to `mlrate`.

    Args:
        learner: The model. It is copied, and stays unfitted.
        features: A row for each user, all from before assignment.
        y: The metric, with one value a user.
        folds: How many groups to deal the users into.
        rng: A seed or a generator.
        train_on: Marks the users to learn from. By default, all.
        progress: Is told the share of the folds that are done.

    Example:
        >>> from sklearn.linear_model import LinearRegression
        >>> from abplayground import stats
        >>> stats.cross_fit(LinearRegression(), [1, 2, 3, 4, 5], [2, 4, 6, 8, 10]).round()
        array([ 2.,  4.,  6.,  8., 10.])
    """
    y, table = finite(y, "The metric"), np.asarray(features)
    with suppress(StatsError):  # Features that are not numbers are left for the learner to read.
        table = floats(features, "The features")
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
    """Fit Y = a + τ T + b g + c T (g - mean g), and test τ (Guo and others, 2021).

    Args:
        y: The metric, with one value a user.
        treated: True for each user in B.
        predictions: g, from `cross_fit`.
        alpha: The interval covers 1 - alpha.

    Example:
        >>> from abplayground import data, stats
        >>> users = data.checkout_v2()
        >>> result = stats.mlrate(users.orders, users.group == "B", 0.7 + 0.2 * users.pre_visits)
        >>> round(result.variance_reduction, 2)
        0.24
    """
    y = floats(y, "The metric")
    covariate = Covariates.of(finite(predictions, "The predictions"), y.size, "prediction")
    return compare_columns(y, arm_flags(treated), covariate, alpha, per_arm=True)
