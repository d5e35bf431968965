"""The data and the model, which every step of this page shares."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import stats
from data import learnable
from pages.parts import controls, learners, lesson
from stats import mistakes

CROSS_FITTED = "Cross-fitted"
IN_SAMPLE = "Not cross-fitted"
CONTROL_ONLY = "Cross-fitted on control alone"
LEARNERS = {name: name for name in learners.MODELS}
FOLDS = 5
FITTING = "Fitting the model"


@dataclass(frozen=True)
class Setup:
    """`tangle` is None for checkout_v2."""

    tangle: float | None
    seed: int
    learner: str

    @property
    def experiment(self) -> learnable.Experiment:
        return _experiment(self.tangle, 0 if self.tangle is None else self.seed)

    def predictions(self, training: str = CROSS_FITTED) -> NDArray[np.float64]:
        fit = _fit(self.tangle, self.seed, self.learner, training)
        with fit.lock:  # A class that asks for the same fit waits for one.
            if fit.predictions is None:
                bar = st.progress(0.0, FITTING)
                fit.predictions = self._predict(training, lambda done: bar.progress(done, FITTING))
                bar.empty()
            return fit.predictions

    def _predict(self, training: str, progress: Callable[[float], object]) -> NDArray[np.float64]:
        users = self.experiment
        with learners.fitting(self.learner) as learner:
            if training == IN_SAMPLE:
                return mistakes.fit_in_sample(learner, users.features, users.y)
            return stats.cross_fit(
                learner,
                users.features,
                users.y,
                folds=FOLDS,
                rng=self.seed,
                train_on=~users.treated if training == CONTROL_ONLY else None,
                progress=progress,
            )

    def code(self) -> str:
        source = (
            "checkout_orders()"
            if self.tangle is None
            else f"tangled({self.tangle}, seed={self.seed})"
        )
        return (
            f"from sklearn import ensemble, linear_model, tree\n\nusers = data.learnable.{source}\n"
            f"model = {learners.code(self.learner)}\n"
            f"g = stats.cross_fit(model, users.features, users.y, rng={self.seed})\n"
        )


@dataclass
class _Fit:
    predictions: NDArray[np.float64] | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@lesson.shared
def _fit(tangle: float | None, seed: int, learner: str, training: str) -> _Fit:
    return _Fit()


@lesson.shared
def _experiment(tangle: float | None, seed: int) -> learnable.Experiment:
    return learnable.checkout_orders() if tangle is None else learnable.tangled(tangle, seed)


def choose_data() -> float | None:
    if controls.choice("Data (both simulated)", "data", {"A scenario": False, "checkout_v2": True}):
        return None
    return controls.slider(
        "Signal: from one feature to curves and interactions", "tangle", 0.0, 1.0, 0.75, 0.25
    )


def choose_learner() -> str:
    return controls.choice("Model", "model", LEARNERS, default=1)
