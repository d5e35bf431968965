"""The data and the model, which every step of this page has among its settings."""

from dataclasses import dataclass, replace
from textwrap import dedent

import numpy as np
from numpy.typing import NDArray

import stats
from data import learnable
from pages.parts import learners
from pages.parts.cache import shared
from pages.parts.settings import Choice, Seed, Slider, setting
from stats import mistakes

CROSS_FITTED, IN_SAMPLE, CONTROL_ONLY = (
    "Cross-fitted",
    "Not cross-fitted",
    "Cross-fitted on control alone",
)
FOLDS = 5
MODEL_LABELS = {
    learners.LINEAR: "Straight lines",
    learners.BOOSTING: "Flexible (gradient boosting)",
    learners.MEMORISER: "One that memorises",
}
DATA = Choice(
    "Data (both are simulated)", "data", {"A scenario": False, "checkout_v2": True}, folded=True
)
TANGLE = Slider(
    "How much of the pattern is not a straight line", "tangle", 0.0, 1.0, 0.25, "{:.0%}".format,
    folded=True, when=lambda s: not s.checkout,
)  # fmt: skip
UNFOLDED_TANGLE = replace(TANGLE, folded=False)


@dataclass(frozen=True, kw_only=True)
class Setup:
    learner: str = setting(
        learners.BOOSTING,
        Choice("Model", "model", {name: name for name in learners.MODELS}, MODEL_LABELS),
    )
    checkout: bool = setting(False, DATA)
    tangle: float = setting(0.75, TANGLE)
    seed: int = setting(1, Seed())

    @property
    def experiment(self) -> learnable.Experiment:
        return _experiment(*((None, 0) if self.checkout else (self.tangle, self.seed)))

    def predictions(self, training: str = CROSS_FITTED) -> NDArray[np.float64]:
        return _predictions(
            None if self.checkout else self.tangle, self.seed, self.learner, training
        )

    def code(self, ending: str, training: str = CROSS_FITTED) -> str:
        source = (
            "checkout_orders()" if self.checkout else f"tangled({self.tangle}, seed={self.seed})"
        )
        only = ", train_on=~users.treated" if training == CONTROL_ONLY else ""
        fit = f"stats.cross_fit(model, users.features, users.y, rng={self.seed}{only})"
        if training == IN_SAMPLE:
            fit = "stats.mistakes.fit_in_sample(model, users.features, users.y)"
        return (
            f"from sklearn import ensemble, linear_model, tree\n\nusers = data.learnable.{source}\n"
            f"model = {learners.code(self.learner)}\ng = {fit}\n{dedent(ending).strip()}"
        )


@shared(most=16)
def _experiment(tangle: float | None, seed: int) -> learnable.Experiment:
    return learnable.checkout_orders() if tangle is None else learnable.tangled(tangle, seed)


@shared(most=64)
def _predictions(tangle: float | None, seed: int, name: str, training: str) -> NDArray[np.float64]:
    users = _experiment(tangle, 0 if tangle is None else seed)
    with learners.fitting(name) as learner:
        if training == IN_SAMPLE:
            return mistakes.fit_in_sample(learner, users.features, users.y)
        train_on = ~users.treated if training == CONTROL_ONLY else None
        return stats.cross_fit(
            learner, users.features, users.y, folds=FOLDS, rng=seed, train_on=train_on
        )
