"""What an analysis is given: each metric's summaries, and the choices made before the test."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..choice_of_test import Rows
from ..cuped.predictions import Learner
from ..inputs import Flags, Floats, StatsError, fraction, positive
from ..moments import Moments
from ..sequential.looks import Planned, Unplanned


@dataclass(frozen=True)
class Options:
    """How to read a test. Choose these before seeing the result.

    Args:
        control: The arm that the others are compared with.
        treatments: The arms to compare with it. By default, all the others.
        lower_is_better: The metrics in which a fall is good.
        split: Each arm's planned share, "equal", or None if unknown.
        adjust: Whether the covariates decide. If not, the adjusted result is only shown.
        learner: A model. With one, the adjustment is MLRATE, and not CUPED.
        cap: A quantile at which to cap amounts, such as 0.99. A guardrail is never capped.
        prior_sd: The SD of a prior on the lift that is centred on 0. The default is flat.
        alpha: The chance of a false alarm that you accept.
        looks: A `Planned` or an `Unplanned`. None only if this is the test's one look, at its end.
        guardrails: Metrics that must not get worse, each with the harm that you can accept, as a
            share of the baseline, or None. One with a margin must be shown safe before shipping.
            Each must be named in `lower_is_better` or in `higher_is_better`.
        planned_treatments: How many the test began with. They share α, even if some were dropped.
        higher_is_better: The metrics in which a rise is good. Only a guardrail needs it said.

    Example:
        >>> from abplayground import stats
        >>> options = stats.Options("old page", lower_is_better=["errors"], alpha=0.01)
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
    guardrails: Mapping[str, float | None] = field(default_factory=dict)
    planned_treatments: int = 1
    higher_is_better: Sequence[str] = ()

    def __post_init__(self) -> None:
        fraction(self.alpha, "alpha")
        if not self.prior_sd > 0:
            raise StatsError(f"prior_sd must be above 0, not {self.prior_sd}.")
        if not isinstance(self.looks, Planned | Unplanned | None):
            raise StatsError(
                f"looks cannot be a {type(self.looks).__name__}. For a test with a planned size, "
                "pass stats.Planned(users, earlier, plan=..., scheduled=...), where a Design gives "
                "design.users(mde), design.plan and design.looks. With no planned size, pass "
                "stats.Unplanned(mde)."
            )
        if not isinstance(self.guardrails, Mapping):
            raise StatsError(
                "guardrails must map each metric to its margin, or to None for no margin, as in "
                '{"errors": 0.1, "revenue": None}.'
            )
        for name, margin in self.guardrails.items():
            if margin is not None:
                positive(margin, f"The margin of “{name}”")
        for name in ("treatments", "lower_is_better", "higher_is_better"):
            if isinstance(lone := getattr(self, name), str):  # One name, and not its letters.
                object.__setattr__(self, name, (lone,))

    def compared(self, arms: Sequence[str]) -> list[str]:
        """The treatments among these arms."""
        treatments = list(self.treatments) or [arm for arm in arms if arm != self.control]
        for arm in (self.control, *treatments):
            if arm not in arms:
                raise StatsError(f"There is no arm “{arm}”. The arms are {', '.join(arms)}.")
        if not treatments or self.control in treatments:
            raise StatsError(
                "A test needs a control, and at least one other arm to compare with it."
            )
        return treatments

    def check_metrics(self, metrics: Sequence[str]) -> None:
        if not metrics:
            raise StatsError("Give at least one metric.")
        if metrics[0] in self.guardrails:
            raise StatsError(f"“{metrics[0]}” is the primary metric, so it cannot be a guardrail.")
        for option in ("lower_is_better", "higher_is_better"):
            for name in getattr(self, option):
                if name not in metrics and name not in self.guardrails:
                    raise StatsError(
                        f"{option} names “{name}”, but the metrics are {', '.join(metrics)}."
                    )
        for name in metrics:
            directions = (name in self.lower_is_better) + (name in self.higher_is_better)
            if directions == 2:
                raise StatsError(f"“{name}” is in both lower_is_better and higher_is_better.")
            if directions == 0 and name in self.guardrails:
                raise StatsError(
                    f"Say which direction is better for the guardrail “{name}”: pass "
                    f"lower_is_better=[{name!r}] or higher_is_better=[{name!r}]."
                )


@dataclass(frozen=True)
class Measured:
    """One metric's summaries.

    Args:
        arms: Each arm's moments of the metric, with any covariates after it.
        binary: Whether the metric is 0 or 1 for each user.
        keeps_sign: Whether an amount stays on one side of 0, as revenue does and profit does not.
            It matters when the arms differ in size. If None, it does where the figures allow that.

    The other fields are filled by `analyse`, which has the users' rows.

    Example:
        >>> from abplayground import stats
        >>> arms = {"A": stats.Moments.of_rate(100, 1000), "B": stats.Moments.of_rate(120, 1000)}
        >>> conversion = stats.Measured(arms, binary=True)
    """

    arms: Mapping[str, Moments]
    binary: bool = False
    keeps_sign: bool | None = None
    columns: Sequence[Floats] = field(default=(), repr=False)
    members: Mapping[str, Flags] | None = field(default=None, repr=False)
    covariates: Sequence[str] = ()
    per_arm: bool = False
    notes: tuple[str, ...] = ()
    cap: float | None = None

    def rows(self, control: str, treatment: str) -> Rows | None:
        if self.members is None:
            return None
        return Rows(self.columns, self.members[control], self.members[treatment])
