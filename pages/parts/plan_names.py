"""The names of the stopping lines, and their table. The lessons, Plan and Analyse share them."""

import math

import stats

from . import formats
from .scene import Table

PLAN_NAMES: dict[stats.Plan, str] = {
    "obf_spending": "O'Brien–Fleming-type spending, as in gsDesign",
    "obf": "O'Brien–Fleming's classic line",
    "obf_spending_total": "O'Brien–Fleming-type spending, over both sides",
    "pocock_spending": "Pocock-type spending",
    "pocock": "Pocock's constant line",
    "peeking": "Peeking at the one-look line",
}
# The valid plans by name, the usual one first. Links hold these names.
PLANS = {name: plan for plan, name in PLAN_NAMES.items() if plan != "peeking"}
ALPHAS = {"1%": 0.01, "5%": 0.05, "10%": 0.1}


def line_cells(z: float, pvalue: float) -> tuple[str, str]:
    if math.isinf(z):
        return "Cannot stop at this look", ""
    return formats.decimal(z, 3), formats.p_line(pvalue)


def line_table(line: stats.Boundary) -> Table:
    looks = zip(line.information, line.z, line.pvalue, line.spent, strict=True)
    return Table(
        "The line at each look",
        ["Look", "Information", "Line for z", "Line for p", "False alarms so far"],
        [
            (look, formats.share(t), *line_cells(z, p), formats.share(spent, 3))
            for look, (t, z, p, spent) in enumerate(looks, 1)
        ],
    )
