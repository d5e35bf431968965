"""The four stopping rules: their names, their looks on a chart, and their settings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import stats

from . import controls, formats, lesson, show
from .chart import SAMPLES, Chart
from .theme import MISLEADING, PLANNED

PEEKING, POCOCK, OBF, ALWAYS_VALID = "Peeking", "Pocock", "O'Brien–Fleming", "Always-valid"
DASHES = {PEEKING: "dashed", POCOCK: "dash-dot", OBF: "solid", ALWAYS_VALID: "dotted"}
RULES = list(DASHES)
# Each variant's plan for Pocock, and for O'Brien–Fleming.
VARIANTS: dict[str, tuple[stats.Plan, stats.Plan]] = {
    "Classic shapes": ("pocock", "obf"),
    "Spending, over both sides": ("pocock_spending", "obf_spending_total"),
    "Spending, as in gsDesign": ("pocock_spending", "obf_spending"),
}
PLAN_NAMES = {
    "peeking": "Peeking at the one-look line",
    "pocock": "Pocock's constant line",
    "pocock_spending": "Pocock-type spending",
    "obf": "O'Brien–Fleming's classic line",
    "obf_spending_total": "O'Brien–Fleming-type spending, over both sides",
    "obf_spending": "O'Brien–Fleming-type spending, as in gsDesign",
}
# The valid plans by name, the usual one first.
VALID: list[stats.Plan] = ["obf_spending", "obf", "obf_spending_total", "pocock_spending", "pocock"]
PLANS = {PLAN_NAMES[plan]: plan for plan in VALID}
ALPHAS = {"1%": 0.01, "5%": 0.05, "10%": 0.1}


@dataclass(frozen=True)
class Settings:
    """`tau` counts MDEs."""

    plans: tuple[stats.Plan, stats.Plan] = VARIANTS["Classic shapes"]
    alpha: float = 0.05
    tau: float = 1.0

    @property
    def mde(self) -> float:
        return stats.mde_drift(alpha=self.alpha)

    def plan(self, rule: str) -> stats.Plan:
        return "peeking" if rule == PEEKING else self.plans[rule == OBF]

    def name(self, rule: str) -> str:
        return (
            f"Always-valid, with τ = {self.tau:g} × the MDE"
            if rule == ALWAYS_VALID
            else PLAN_NAMES[self.plan(rule)]
        )

    def line(self, rule: str, looks: int | tuple[float, ...]) -> stats.Boundary:
        if rule == ALWAYS_VALID:
            return _always_valid(looks, self.tau * self.mde, self.alpha)
        return _boundary(looks, self.plan(rule), self.alpha)

    def code(self, rule: str, looks: int) -> str:
        if rule == ALWAYS_VALID:
            return (
                f"stats.always_valid_boundary({looks}, {self.tau * self.mde:.6f}, "
                f"alpha={self.alpha})"
            )
        return f'stats.boundary({looks}, "{self.plan(rule)}", alpha={self.alpha})'


def choose(key: str = "rule", default: str = PEEKING) -> str:
    options = {rule: rule for rule in RULES}
    return controls.choice(
        "Rule", key, options, default=RULES.index(default), term="sequential testing"
    )


def settings(key: str = "variant", default: int = 0) -> Settings:
    """The controls that fold away."""
    if controls.folded_and_unset(key, "alpha", "tau"):
        return Settings(list(VARIANTS.values())[default])
    return Settings(
        controls.choice(
            "Pocock and O'Brien–Fleming lines",
            key,
            VARIANTS,
            default=default,
            term="alpha spending",
        ),
        controls.scale("α", "alpha", ALPHAS, "5%", term="alpha (α)"),
        controls.slider("Always-valid τ, in MDEs", "tau", 0.25, 3.0, 1.0, 0.25, term="tau (τ)"),
    )


def colour(rule: str) -> str:
    return MISLEADING if rule == PEEKING else PLANNED


def keyed(rule: str) -> str:
    """A rule's name after a sample of its dashes, since three rules share a colour."""
    return f"{SAMPLES[DASHES[rule]]} {rule}"


def draw_line(
    chart: Chart,
    x: ArrayLike,
    z: ArrayLike,
    rule: str,
    *,
    width: float = 2.5,
    both: bool = True,
    tip: str = "",
) -> None:
    """A stopping line, and its mirror below zero. A lone look is drawn as a short bar."""
    places, line = np.asarray(x, dtype=float), np.minimum(z, 100.0)
    if len(places) == 1:
        places, line = places - [(chart.x.high - chart.x.low) / 20, 0], line.repeat(2)
    elif np.ptp(line) == 0:  # The browser pays for every point, and a level line needs two.
        places, line = places[[0, -1]], line[:2]
    chart.line(
        places,
        [line, -line] if both else line,
        colour(rule),
        dash=DASHES[rule],
        width=width,
        tip=tip or rule,
    )


def line_cells(z: float, pvalue: float) -> tuple[str, str]:
    return (
        (formats.decimal(z, 3), formats.p_line(pvalue))
        if np.isfinite(z)
        else ("Cannot stop at this look", "")
    )


def table(line: stats.Boundary) -> None:
    looks = zip(line.information, line.z, line.pvalue, line.spent, strict=True)
    show.table(
        "The line at each look",
        ["Look", "Information", "Line for z", "Line for p", "False alarms so far"],
        [
            (look, formats.share(t), *line_cells(z, p), formats.share(spent, 3))
            for look, (t, z, p, spent) in enumerate(looks, 1)
        ],
    )


@lesson.shared
def _boundary(looks: int | tuple[float, ...], plan: stats.Plan, alpha: float) -> stats.Boundary:
    return stats.boundary(looks, plan, alpha=alpha)


@lesson.shared
def _always_valid(looks: int | tuple[float, ...], tau: float, alpha: float) -> stats.Boundary:
    return stats.always_valid_boundary(looks, tau, alpha=alpha)
