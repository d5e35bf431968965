"""The Plan page's controls, and the schedule that they give."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta

import streamlit as st

import stats
from pages.parts import controls, rules

CADENCES = {"Every week": 1, "Every 2 weeks": 2, "Every 4 weeks": 4, "Only at the end": 0}
POWERS = {"50%": 0.5, "70%": 0.7, "80%": 0.8, "90%": 0.9, "95%": 0.95}
MOST_WEEKS = 520


@dataclass(frozen=True)
class Schedule:
    """A design that runs for whole weeks. `solved_for_mde` is true if the weeks were given."""

    design: stats.Design
    mde: float
    weekly: int
    weeks: int
    solved_for_mde: bool

    @property
    def users(self) -> int:
        return self.weekly * self.weeks

    def look_weeks(self) -> list[int]:
        return list(
            range(self.weeks // self.design.looks, self.weeks + 1, self.weeks // self.design.looks)
        )

    def variants(self) -> dict[str, stats.Design]:
        """The plan, built up a step at a time."""
        designs = {"Plain, one look": replace(self.design, rho=0, looks=1)}
        if self.design.rho:
            designs["With CUPED"] = replace(self.design, looks=1)
        if self.design.looks > 1:
            designs[f"With {'CUPED and ' * bool(self.design.rho)}{self.design.looks} looks"] = (
                self.design
            )
        return designs


def ask() -> Schedule:
    """Raises `StatsError`, once every control is drawn, if the numbers give no plan."""
    left, right = st.columns(2)
    with left:
        by_weeks = controls.choice("Find", "find", {"The weeks": False, "The MDE": True})
    with right:
        rate = controls.choice("The metric is", "kind", {"A rate": True, "An amount": False})
    left, right = st.columns(2)
    with left:
        if rate:
            baseline = (
                controls.number("Baseline, %", "rate", 0.001, 99.999, 66.0, 1.0, term="baseline")
                / 100
            )
            sd = None
        else:
            baseline = controls.number(
                "Baseline mean", "mean", 1e-6, 1e12, 20.0, 1.0, term="baseline"
            )
            sd = controls.number("SD", "sd", 1e-6, 1e12, 15.0, 1.0)
        weekly = controls.number("New users a week", "weekly", 1, 10**10, 10_250, 250)
    with right:
        if by_weeks:
            weeks = controls.number("Weeks that I have", "weeks", 1, 52, 4)
        else:
            mde = controls.number("MDE, % lift", "mde", 0.01, 1000.0, 2.0, 0.5, term="MDE") / 100
        every = controls.menu("Looks", "looks", CADENCES, term="look")
    rho = controls.slider(
        "Rho of a covariate, for CUPED", "rho", 0.0, 0.95, 0.0, 0.01, term="correlation (rho, ρ)"
    )
    with controls.more():
        alpha = controls.scale("α, two-sided", "alpha", rules.ALPHAS, "5%", term="alpha (α)")
        power = controls.scale("Power", "power", POWERS, "80%", term="power")
        share = controls.percent("Share of users in B", "split", 5, 95, 50, 5)
        plan = controls.menu(
            "Line", "line", rules.PLANS, default=1, term="O'Brien–Fleming boundary"
        )
        fall = controls.switch("Lower is better", "lower")

    design = stats.Design(baseline, sd, alpha, power, share, rho, plan=plan)
    if by_weeks:
        if every and weeks % every:
            raise stats.StatsError(f"{weeks} week(s) do not divide into looks every {every} weeks.")
        design = replace(design, looks=weeks // every if every else 1)
        return Schedule(design, design.mde(weeks * weekly, fall=fall), weekly, weeks, True)
    mde = -mde if fall else mde
    if every:
        design = design.with_looks_every(every * weekly, mde)
    weeks = design.looks * every or math.ceil(design.users(mde) / weekly)
    if weeks > MOST_WEEKS:
        raise stats.StatsError(
            f"That needs {design.users(mde):,} users, or {weeks:,} weeks. Plan for a larger "
            "effect, or find more users."
        )
    return Schedule(design, mde, weekly, weeks, False)


@dataclass(frozen=True)
class Words:
    start: date
    change: str
    metric: str
    covariate: str
    guardrails: str


def ask_words() -> Words:
    def text(label: str, key: str, default: str) -> str:
        return st.text_input(label, default, max_chars=200, key=key, bind=controls.LINK) or ""

    today = date.today()
    # The default moves with the calendar, so it enters the link with the first other setting.
    if "start" not in st.query_params:
        monday = today + timedelta(days=7 - today.weekday())
        st.session_state["start"] = st.session_state.get("start") or monday
    first, second, third = st.columns(3)
    with first:
        start = st.date_input(
            "First day",
            None,
            date(2000, 1, 1),
            date(2099, 1, 1),
            key="start",
            format="YYYY-MM-DD",
            bind=controls.LINK,
        )
        change = text("The change", "change", "A new offer for members")
    with second:
        metric = text("Primary metric", "metric", "Conversion")
        covariate = text(
            "Covariate, if rho is above 0", "covariate", "Visits in the 14 days before assignment"
        )
    with third:
        guardrails = text("Guardrails", "guardrails", "Refunds; payment errors")
    return Words(start if isinstance(start, date) else today, change, metric, covariate, guardrails)
