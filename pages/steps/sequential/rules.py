"""The four stopping rules: their names, their settings, and their lines."""

from dataclasses import dataclass, replace
from functools import lru_cache

import stats
from pages.parts import formats
from pages.parts.colours import MISLEADING, PLANNED
from pages.parts.plan_names import ALPHAS, PLAN_NAMES
from pages.parts.settings import Choice, Scale, Slider, setting

PEEKING, POCOCK, OBF, ALWAYS_VALID = "Peeking", "Pocock", "O'Brien–Fleming", "Always-valid"
DASHES = {PEEKING: "dashed", POCOCK: "dash-dot", OBF: "solid", ALWAYS_VALID: "dotted"}
RULES = list(DASHES)
# The simulated tests are sized to find this lift, so an effect in MDEs can be shown as a lift.
MDE = 0.02
type Plans = tuple[stats.Plan, stats.Plan]
# Each variant's plan for Pocock, and for O'Brien–Fleming.
VARIANTS: dict[str, Plans] = {
    "Classic shapes": ("pocock", "obf"),
    "Spending, over both sides": ("pocock_spending", "obf_spending_total"),
    "Spending, as in gsDesign": ("pocock_spending", "obf_spending"),
}
VARIANT = Choice("Kind of line", "variant", VARIANTS, term="alpha spending", folded=True)
RULE = Choice("Rule", "rule", {rule: rule for rule in RULES}, term="line")
LOOKS = Slider(
    "Looks", "looks", 1, 100, term="look", live_stops=(*range(1, 9), 10, 12, 14, 20, 28, 50, 100)
)


def as_lift(mdes: float) -> str:
    return f"{100 * MDE * mdes:+g}%" + " (the MDE)" * (mdes == 1) if mdes else "No real effect"


def true_lift(link: str, lowest: float) -> Slider:
    return Slider("True lift", link, lowest, 2.0, 0.25, as_lift, term="MDE")


def rule_choice(link: str, label: str = "Rule", *, folded: bool = False) -> Choice:
    return replace(RULE, link=link, label=label, folded=folded)


@dataclass(frozen=True, kw_only=True)
class Lines:
    """The folded settings that several steps have. `tau` counts MDEs."""

    plans: Plans = setting(VARIANTS["Classic shapes"], VARIANT)
    alpha: float = setting(
        0.05, Scale("False alarms allowed, α", "alpha", ALPHAS, term="alpha", folded=True)
    )
    tau: float = setting(
        1.0,
        Slider(
            "Lift that always-valid finds best, τ",
            "tau",
            0.25,
            3.0,
            0.25,
            as_lift,
            term="tau",
            folded=True,
        ),
    )

    @property
    def mde_drift(self) -> float:
        return stats.mde_drift(alpha=self.alpha)

    def plan(self, rule: str) -> stats.Plan:
        return "peeking" if rule == PEEKING else self.plans[rule == OBF]

    def name(self, rule: str) -> str:
        if rule == ALWAYS_VALID:
            return f"Always-valid, with τ = {formats.lift(MDE * self.tau)}"
        return PLAN_NAMES[self.plan(rule)]

    def line(self, rule: str, looks: int) -> stats.Boundary:
        if rule == ALWAYS_VALID:
            return _always_valid(looks, self.tau * self.mde_drift, alpha=self.alpha)
        return _boundary(looks, self.plan(rule), alpha=self.alpha)

    def code(self, rule: str, looks: int) -> str:
        if rule == ALWAYS_VALID:
            return (
                f"stats.always_valid_boundary({looks}, {self.tau * self.mde_drift:.6f}, "
                f"alpha={self.alpha})"
            )
        return f'stats.boundary({looks}, "{self.plan(rule)}", alpha={self.alpha})'


def colour(rule: str) -> str:
    return MISLEADING if rule == PEEKING else PLANNED


_boundary = lru_cache(maxsize=512)(stats.boundary)
_always_valid = lru_cache(maxsize=512)(stats.always_valid_boundary)
