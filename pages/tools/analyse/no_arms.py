"""A file with no test in it can still say what CUPED would give."""

import math
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import data
import stats
from pages.parts import formats, markup, plots, show
from pages.parts.axis import PERCENT, Axis
from pages.parts.colours import ADJUSTED
from pages.tools.plan.step import STEP as PLAN

TOGETHER = "All of them together"


def draw(prepared: data.Prepared) -> None:
    name, y = next(iter(prepared.arrays["metrics"].items()))
    covariates: dict[str, NDArray[np.float64]] = dict(prepared.arrays["covariates"])
    if not covariates or y.ndim > 1:
        if y.ndim == 1 and np.isfinite(y).any():
            st.html(_plan_link(prepared, name, y, 0))
        show.say(
            "Choose a metric from a later period, not a ratio, and covariates from an earlier one.",
            "caution",
        )
        return
    if len(covariates) > 1:
        covariates[TOGETHER] = np.column_stack(list(covariates.values()))
    try:
        cuts = {each: stats.explained(y, values) for each, values in covariates.items()}
    except stats.StatsError:
        show.say(
            f"“{name}” needs more users than covariates, and must vary between them.", "failed"
        )
        return
    users, best = int(np.isfinite(y).sum()), max(cuts, key=cuts.__getitem__)

    def saved(cut: float) -> str:
        return formats.count(users - stats.users_needed(users, cut))

    st.subheader("What CUPED would give you", anchor=False)
    show.say(
        f"With {'all of these covariates' if best == TOGETHER else best}, CUPED would cut the "
        f"variance of {name} by about {formats.share(cuts[best], 0)}: a test on these {users:,} "
        f"users would be as precise with {saved(cuts[best])} fewer. That holds only if the "
        "covariates come from before the metric's period."
    )
    st.html(_plan_link(prepared, name, y, cuts[best]))
    rows = [(markup.shorten(each, 30), cut, ADJUSTED) for each, cut in cuts.items()]
    x = Axis("Variance cut", 0, 1, PERCENT)
    show.chart(plots.bars(rows, x, formats.share, height=80 + 46 * len(rows)))
    show.table(
        "Each covariate",
        ["Covariate", "Rho", "Rho with both capped at P99", "Variance cut", "Users saved"],
        [
            (each, *_rhos(y, covariates[each]), formats.share(cut), saved(cut))
            for each, cut in cuts.items()
        ],
    )
    show.aside(
        "Where the two rhos differ, a few very large users decide the first, and the gain will "
        "vary from test to test."
    )


def _plan_link(prepared: data.Prepared, name: str, y: NDArray[np.float64], cut: float) -> str:
    """Plan, with this file's baseline, SD, rho and traffic."""
    known, is_rate = y[np.isfinite(y)], bool(np.isin(y[np.isfinite(y)], (0, 1)).all())
    mean, sd = (float(f"{each:.5g}") for each in (known.mean(), known.std()))
    figures: dict[str, Any] = (
        {"rate": round(100 * mean, 5)} if is_rate else {"mean": mean, "sd": sd}
    )
    if prepared.dates:
        weeks = ((prepared.dates[1] - prepared.dates[0]).days + 1) / 7
        figures["weekly"] = max(round(len(known) / weeks), 1)
    if covariates := list(prepared.arrays["covariates"]):
        figures |= {
            "rho": min(math.floor(100 * max(cut, 0) ** 0.5) / 100, 0.95),
            "covariate": ", ".join(covariates),
        }
    return markup.link(
        PLAN.link(is_rate=is_rate, metric=name, **figures),
        "Plan a test with these figures",
        "button",
    )


def _rhos(y: NDArray[np.float64], x: NDArray[np.float64]) -> list[str]:
    """A category, or a set of covariates, has no single rho."""
    if x.ndim > 1:
        return ["", ""]
    both = np.isfinite(y + x)
    try:
        pairs = [(y, x), (stats.cap(y[both]).values, stats.cap(x[both]).values)]
        return [formats.decimal(stats.correlation(*pair), 3) for pair in pairs]
    except stats.StatsError:
        return ["", ""]
