"""What a whole analysis returns. Pages, reports and the CSV show this, and decide nothing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..bayesian.posterior import Posterior
from ..display import Records, Result
from ..inputs import Floats
from ..results import Comparison, Estimate, Lift, interval_columns, with_lift_in_words
from ..sequential.boundaries import Boundary
from ..sequential.early_stop import AfterStopping
from .checks import Check
from .options import Options

type Outcome = Literal[
    "better", "worse", "no evidence", "carry on", "no verdict", "safe", "harmed", "not known"
]
# From the best for an arm to the worst.
type Decision = Literal["ship", "carry on", "inconclusive", "give up", "do not ship", "no verdict"]
type Role = Literal["primary", "guardrail", "information"]
type Adjustment = Literal["Plain", "CUPED", "MLRATE"]


@dataclass(frozen=True, repr=False)
class Interim(Result):
    """This look's z against its line, and the difference's interval that allows for the looks.

    `last` says that the test ends here. `after` is the median-unbiased difference, once a planned
    line is crossed. An always-valid test has no `boundary`. `path` has the z at each look, where it
    is known, and `decided` indexes the first that `crossed`. With a planned MDE, `plan` has the lines
    to the end, `chance` is the conditional power, and `futile` says that it is too low.
    """

    z: float
    line: float
    low: float
    high: float
    crossed: bool
    last: bool
    boundary: Boundary | None
    after: AfterStopping | None
    notes: tuple[str, ...]
    lift: Lift | None = None
    path: Floats = field(default_factory=lambda: np.empty(0), repr=False)
    decided: int = field(default=0, repr=False)
    plan: Boundary | None = field(default=None, repr=False)
    chance: float | None = None
    futile: bool = False


class Reading(NamedTuple):
    """One estimate that may be reported. The one that `decides` agrees with the outcome."""

    kind: Literal["one look", "sequential", "always-valid", "median-unbiased"]
    adjustment: Adjustment
    difference: Estimate
    lift: Lift | None = None
    variance_cut: float = math.nan
    decides: bool = True


@dataclass(frozen=True, repr=False)
class Finding(Result):
    """One metric in one arm, against the control. Pairs hold the control first.

    `tested` is the comparison that decides, under the `adjustment` that the options chose. `plain`
    and `adjusted` are those without and with covariates. `corrected` is Holm's p-value, within
    a `family` of that many comparisons. `problem` says why the outcome is "no verdict". `cap` is
    the value that the metric was cut down to, if any user was above it. The `posterior` is of the
    lift. A guardrail's outcome is "safe", "harmed" or "not known", against its `margin`. One with
    no margin `holds_back` a win while it seems worse. The `judged` intervals decided its outcome.
    """

    metric: str
    arm: str
    control: str
    users: tuple[int, int]
    means: tuple[float, float]
    binary: bool
    higher_is_better: bool
    cap: float | None = None
    notes: tuple[str, ...] = ()
    tested: Comparison | None = None
    adjustment: Adjustment = "Plain"
    adjusted_by: Adjustment = "CUPED"
    plain: Comparison | None = None
    adjusted: Comparison | None = None
    corrected: float = math.nan
    family: int = 1
    posterior: Posterior | None = None
    prior: str = ""
    interim: Interim | None = None
    outcome: Outcome = "no verdict"
    problem: str = ""
    role: Role = "primary"
    margin: float | None = None
    judged_difference: Estimate | None = None
    judged_lift: Lift | None = None
    holds_back: bool = False

    @property
    def lift(self) -> Lift | None:
        """With the interval that goes with the outcome, allowing for any looks."""
        if self.role == "guardrail":
            return self.judged_lift
        source = self.interim or self.tested
        return source.lift if source else None

    @property
    def is_plain_rate(self) -> bool:
        """Return whether the metric is 0 or 1 for each user, and is tested with no covariate."""
        return self.binary and self.adjustment == "Plain"

    @property
    def difference(self) -> float:
        return self.tested.difference.value if self.tested else self.means[1] - self.means[0]

    @property
    def pvalue(self) -> float:
        """For one look and one comparison."""
        return self.tested.difference.pvalue if self.tested else math.nan

    @property
    def readings(self) -> list[Reading]:
        """A test with several looks has no one-look interval among them."""
        if look := self.interim:
            now = Estimate(self.difference, math.nan, look.low, look.high, math.nan)
            found = [
                Reading(
                    "sequential" if look.boundary else "always-valid",
                    self.adjustment,
                    now,
                    look.lift,
                )
            ]
            if after := look.after:
                unbiased = Estimate(after.value, math.nan, after.low, after.high, after.pvalue)
                found.append(Reading("median-unbiased", self.adjustment, unbiased, decides=False))
            return found
        named = {"Plain": self.plain, self.adjusted_by: self.adjusted, self.adjustment: self.tested}
        return [
            Reading(
                "one look",
                name,
                each.difference,
                each.lift,
                each.variance_reduction,
                each is self.tested,
            )
            for name, each in named.items()
            if each
        ]

    def to_dicts(self) -> Records:
        """One row for each reading. The verdict stands in the row that decides."""
        untested = Reading("one look", "Plain", Estimate.unknown())
        return [self._row(reading) for reading in self.readings or [untested]]

    def _row(self, reading: Reading) -> dict[str, object]:
        def if_it_decides(value: object) -> object:
            return value if reading.decides else None

        look = self.interim
        return {
            "metric": self.metric,
            "arm": self.arm,
            "control": self.control,
            "verdict": if_it_decides(self.outcome),
            "analysis": reading.adjustment if reading.kind == "one look" else reading.kind,
            "users_control": self.users[0],
            "users_arm": self.users[1],
            "mean_control": self.means[0],
            "mean_arm": self.means[1],
            **interval_columns("difference", reading.difference),
            **interval_columns("lift", reading.lift),
            "pvalue": reading.difference.pvalue,
            "holm_pvalue": if_it_decides(self.corrected),
            "variance_cut": reading.variance_cut,
            "chance_arm_better": if_it_decides(self.posterior and self.posterior.chance_b_better),
            "z": if_it_decides(look and look.z),
            "line": if_it_decides(look and look.line),
            "cap": self.cap,
            "adjustment": reading.adjustment,
            "reason": if_it_decides(self.problem or None),
            "role": self.role,
            "margin": self.margin,
        }

    def _tables(self) -> list[Records]:
        return _printed([self])

    def _remarks(self) -> Sequence[str]:
        return [self.problem] * bool(self.problem) + list(self.notes)


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    """The findings come by metric, the primary one first. After a failed check, none has a verdict.

    `notes` says how the table was read: which rows were left out, and why.
    """

    checks: tuple[Check, ...]
    findings: tuple[Finding, ...]
    options: Options
    decisions: Mapping[str, Decision]
    notes: tuple[str, ...] = ()

    @property
    def decision(self) -> Decision:
        """The test's decision, which is that of its best arm."""
        return min(self.decisions.values(), key=get_args(Decision.__value__).index)

    @property
    def failed(self) -> list[Check]:
        """Return the failed checks that leave the whole test with no verdict."""
        return [check for check in self.checks if check.status == "failed" and not check.only_for]

    def to_dicts(self) -> Records:
        """The rows of every finding, which are also the page's CSV."""
        rows = [row for finding in self.findings for row in finding.to_dicts()]
        return [row | {"decision": self.decisions[str(row["arm"])]} for row in rows]

    def _tables(self) -> list[Records]:
        return _printed(self.findings)

    def _remarks(self) -> Sequence[str]:
        alarms = [
            f"{check.name}: {check.status}. {check.message}"
            for check in self.checks
            if check.status in ("failed", "caution")
        ]
        problems = [
            f"{each.metric}, {each.arm}: {each.problem}" for each in self.findings if each.problem
        ]
        decisions = [f"Decision on {arm}: {each}." for arm, each in self.decisions.items()]
        return [*self.notes, *alarms, *problems, *self._open_guardrails(), *decisions]

    def _open_guardrails(self) -> list[str]:
        """Say which guardrails hold a win back, and which leave harm open in an arm that ships."""
        winners = {
            each.arm for each in self.findings if (each.role, each.outcome) == ("primary", "better")
        }
        remarks = []
        for each in self.findings:
            if each.holds_back and each.arm in winners:
                remarks.append(f"{each.metric} seems worse in {each.arm}, and holds the win back.")
            elif each.outcome == "not known" and self.decisions[each.arm] == "ship":
                remarks.append(
                    f"{each.metric} has no margin, so any harm within its interval for {each.arm} is "
                    "not ruled out."
                )
        return remarks


def _printed(findings: Sequence[Finding]) -> list[Records]:
    """The main columns of the rows, and the slopes."""
    rows = [with_lift_in_words(row) for finding in findings for row in finding.to_dicts()]
    names = ["metric", "arm", "verdict", "analysis", "difference"]
    names += ["difference_low", "difference_high", "lift"]
    names += ["z", "line"] if any(each.interim for each in findings) else ["pvalue"]
    names += ["holm_pvalue"] * any(each.family > 1 and not each.interim for each in findings)
    if any(each.margin for each in findings):
        names.append("margin")
        rows = [row | {"margin": row["margin"] and f"{100 * row['margin']:g}%"} for row in rows]
    slopes = [
        {"metric": each.metric, "arm": each.arm, "covariate": name, "θ": slope}
        for each in findings
        if each.adjusted
        for name, slope in each.adjusted.slopes.items()
    ]
    return [
        [{name.removeprefix("difference_"): row[name] for name in names} for row in rows],
        slopes,
    ]
