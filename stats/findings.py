"""The options of a whole analysis, and what it returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from .checks import Check
from .monitoring import Interim, Planned, Unplanned
from .posterior import Posterior
from .predictions import Learner
from .results import Comparison

Method = Literal["normal", "fisher", "reshuffle"]
Outcome = Literal["better", "worse", "no evidence", "carry on", "no verdict"]


@dataclass(frozen=True)
class Options:
    """How to read a test. Choose these before seeing the result.

    `treatments` is all the other arms unless given. `split` has each arm's planned share, or is None
    if unknown. Covariates decide by CUPED, by MLRATE if there is a `learner`, or not at all without
    `adjust`. `cap` is a quantile, and `prior_sd` the SD of a prior on the lift that is centred on 0.
    `looks` is None only if this is the test's one look, at its planned end.
    """

    control: str
    treatments: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()
    split: Mapping[str, float] | Literal["equal"] | None = "equal"
    adjust: bool = True
    learner: Learner | None = None
    cap: float | None = None
    prior_sd: float = math.inf
    alpha: float = 0.05
    looks: Planned | Unplanned | None = None


@dataclass(frozen=True)
class Finding:
    """One metric in one arm, against the control. Pairs hold the control first.

    `decisive` is whichever of `plain` and `adjusted` the options chose. With too few events there
    is neither, and `pvalue` is from an exact `method`. `corrected` is Holm's, within a `family` of
    that many comparisons. A `problem` says why there is no verdict. `cap` is the value that
    the metric was cut down to, if any user was above it.
    """

    metric: str
    arm: str
    control: str
    users: tuple[int, int]
    means: tuple[float, float]
    binary: bool
    higher_is_better: bool
    method: Method = "normal"
    plain: Comparison | None = None
    adjusted: Comparison | None = None
    decisive: Comparison | None = None
    pvalue: float = math.nan
    corrected: float = math.nan
    family: int = 1
    posterior: Posterior | None = None
    prior: str = ""
    interim: Interim | None = None
    outcome: Outcome = "no verdict"
    problem: str = ""
    notes: tuple[str, ...] = ()
    cap: float | None = None

    @property
    def difference(self) -> float:
        return self.decisive.difference.value if self.decisive else self.means[1] - self.means[0]


@dataclass(frozen=True)
class Analysis:
    """The findings come by metric, the primary one first. Read the checks before them."""

    checks: tuple[Check, ...]
    findings: tuple[Finding, ...]
    options: Options

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]
