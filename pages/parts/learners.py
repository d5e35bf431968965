"""The models on offer. scikit-learn is slow to import, so it waits until one is fitted."""

import importlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from stats import Learner

LINEAR, BOOSTING, MEMORISER = "Linear", "Gradient boosting", "Memoriser"
MODELS: dict[str, tuple[str, str, dict[str, float]]] = {
    LINEAR: ("linear_model", "LinearRegression", {}),
    BOOSTING: (
        "ensemble",
        "HistGradientBoostingRegressor",
        {
            "max_iter": 40,
            "learning_rate": 0.2,
            "max_leaf_nodes": 12,
            "max_bins": 63,
            "early_stopping": False,
            "random_state": 0,
        },
    ),
    MEMORISER: ("tree", "ExtraTreeRegressor", {"random_state": 0}),
}
# One fit at a time, on one core, leaves the other core for everyone else's sliders.
# Visitors' own files queue apart, so that a large one never holds up a lesson.
_QUEUES = {"lesson": threading.Lock(), "file": threading.Lock()}


@contextmanager
def fitting(name: str, queue: str = "lesson") -> Iterator[Learner]:
    """A fresh learner, once it is this visitor's turn to fit one."""
    module, model, options = MODELS[name]
    learner = getattr(importlib.import_module(f"sklearn.{module}"), model)(**options)
    with _QUEUES[queue], threadpool_limits(1, "openmp"):
        yield learner


def code(name: str) -> str:
    """The Python that builds the same learner."""
    module, model, options = MODELS[name]
    return f"{module}.{model}({', '.join(f'{key}={value}' for key, value in options.items())})"
