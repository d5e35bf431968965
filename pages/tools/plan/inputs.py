"""The Plan page's settings, and the timetable that they give."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

import stats
from pages.parts.plan_names import ALPHAS, PLANS
from pages.parts.settings import (
    Choice,
    Day,
    Menu,
    Number,
    Rows,
    Scale,
    Slider,
    Switch,
    Text,
    setting,
)
from stats.sequential.timetable import Timetable

from .saved import FUTILITY, MOST_GUARDRAILS, MOST_TREATMENTS, Guard, SavedPlan

CADENCES = {"Every week": 1, "Every 2 weeks": 2, "Every 4 weeks": 4, "Only at the end": 0}
POWERS = {"50%": 0.5, "70%": 0.7, "80%": 0.8, "90%": 0.9, "95%": 0.95}
RHO = Slider(
    "ρ of a covariate, for CUPED",
    "rho",
    0.0,
    0.95,
    0.01,
    "{:.2f}".format,
    [n / 20 for n in range(20)],
)


def next_monday() -> date:
    return date.today() + timedelta(days=7 - date.today().weekday())


@dataclass(frozen=True)
class Settings:
    by_weeks: bool = setting(False, Choice("Find", "find", {"The weeks": False, "The MDE": True}))
    is_rate: bool = setting(
        True, Choice("The metric is", "kind", {"A rate": True, "An amount": False})
    )
    rate: float = setting(
        66.0,
        Number("Baseline, %", "rate", 0.001, 99.999, term="baseline", when=lambda s: s.is_rate),
    )
    mean: float = setting(
        20.0,
        Number("Baseline mean", "mean", 1e-6, 1e12, term="baseline", when=lambda s: not s.is_rate),
    )
    sd: float = setting(
        15.0, Number("SD", "sd", 1e-6, 1e12, term="spread", when=lambda s: not s.is_rate)
    )
    weekly: int = setting(10_250, Number("New users a week", "weekly", 1, 10**10, 250))
    weeks: int = setting(4, Number("Weeks that I have", "weeks", 1, 52, when=lambda s: s.by_weeks))
    mde: float = setting(
        2.0,
        Number("MDE, % lift", "mde", 0.01, 1000.0, 0.5, term="MDE", when=lambda s: not s.by_weeks),
    )
    every: int = setting(1, Menu("Looks", "looks", CADENCES, term="look"))
    rho: float = setting(0.0, RHO)
    alpha: float = setting(0.05, Scale("α, two-sided", "alpha", ALPHAS, term="alpha", folded=True))
    power: float = setting(0.8, Scale("Power", "power", POWERS, term="power", folded=True))
    split: int = setting(
        50,
        Slider(
            "Share of users in B",
            "split",
            5,
            95,
            5,
            "{}%".format,
            folded=True,
            when=lambda s: s.treatments == 1,
        ),
    )
    line: stats.Plan = setting("obf", Menu("Line", "line", PLANS, term="line", folded=True))
    lower: bool = setting(False, Switch("Lower is better", "lower", folded=True))
    start: date | None = setting(None, Day("First day", "start"))
    change: str = setting("A new offer for members", Text("The change", "change"))
    metric: str = setting("Conversion", Text("Primary metric", "metric"))
    covariate: str = setting(
        "Visits in the 14 days before assignment", Text("Covariate, if ρ is above 0", "covariate")
    )
    guardrails: str = setting(
        "Refunds; payment errors",
        Text(f"Guardrails: up to {MOST_GUARDRAILS}, with semicolons between", "guardrails"),
    )
    treatments: int = setting(
        1, Number("Treatments", "treatments", 1, MOST_TREATMENTS, folded=True)
    )
    futility: float | None = setting(
        None,
        Menu(
            "Give up if the chance of winning is",
            "futility",
            FUTILITY,
            term="futility",
            folded=True,
        ),
    )
    details: tuple[Guard, ...] = setting((), Rows("", "guards", Guard(), MOST_GUARDRAILS))

    @property
    def guards(self) -> tuple[Guard, ...]:
        """Each name in `guardrails`, with any details that were given under that name."""
        names = dict.fromkeys(filter(None, map(str.strip, re.split("[;,]", self.guardrails))))
        known = {each.name: each for each in self.details}
        others = [name for name in names if name != self.metric]
        return tuple(known.get(name, Guard(name)) for name in others[:MOST_GUARDRAILS])

    @property
    def signed_mde(self) -> float:
        return -self.mde / 100 if self.lower else self.mde / 100

    def design(self) -> stats.Design:
        """Raises `StatsError` if the numbers give no plan. Several treatments split equally."""
        baseline, sd = (self.rate / 100, None) if self.is_rate else (self.mean, self.sd)
        share = (
            self.split / 100 if self.treatments == 1 else self.treatments / (self.treatments + 1)
        )
        guardrails = tuple(_sized(each) for each in self.guards if each.margin)
        return stats.Design(
            baseline,
            sd,
            self.alpha,
            self.power,
            share,
            self.rho,
            1,
            self.line,
            self.futility,
            self.treatments,
            guardrails,
        )

    def timetable(self) -> Timetable:
        if self.by_weeks:
            return Timetable.for_weeks(
                self.design(), self.weeks, self.weekly, self.every, fall=self.lower
            )
        return Timetable.for_mde(self.design(), self.signed_mde, self.weekly, self.every)

    def saved(self, timetable: Timetable) -> SavedPlan:
        design = timetable.design
        return SavedPlan(
            timetable.users,
            design.looks,
            design.alpha,
            round(100 * design.share_b, 4),
            design.plan,
            name=self.change,
            start=self.start,
            days=7 * timetable.weeks,
            treatments=self.treatments,
            metric=self.metric.strip() or "the metric",
            is_amount=not self.is_rate,
            lower=self.lower,
            covariate=(self.covariate or "a covariate") if self.rho else "",
            mde=round(100 * timetable.mde, 4),
            drift=round(design.drift(timetable.mde, timetable.users), 6),
            futility=self.futility if design.looks > 1 else None,
            guards=self.guards,
        )


def _sized(guard: Guard) -> stats.Guardrail:
    if guard.lower is None or not (guard.share and guard.baseline):
        raise stats.StatsError(
            f"“{guard.name}” has a margin, so give its direction and its baseline below."
        )
    baseline = guard.baseline if guard.sd else guard.baseline / 100
    return stats.Guardrail(guard.name, guard.share, baseline, guard.sd or None, guard.lower)
