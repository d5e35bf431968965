"""The plan as one page of Markdown, to be filed before the test starts."""

import re

import stats
from pages.parts import formats
from pages.parts.plan_names import PLAN_NAMES, line_cells
from stats.sequential.timetable import Timetable

from .inputs import Settings


def looks(timetable: Timetable, words: Settings) -> tuple[list[str], list[list[str]]]:
    """A table's header and rows."""
    plan, line = words.saved(timetable), timetable.design.line
    header = ["Look", "At the end of", "Users so far", "Stop if z is beyond ±", "That is"]
    rows = [
        [
            str(look),
            f"{plan.date_of(look):%a %Y-%m-%d}",
            formats.count(week * timetable.weekly),
            *line_cells(z, p),
        ]
        for look, (week, z, p) in enumerate(
            zip(timetable.look_weeks, line.z, line.pvalue, strict=True), 1
        )
    ]
    if plan.futility:
        floors = stats.with_futility(line, plan.drift, plan.futility).futility
        assert floors is not None
        header.append("Give up if z, in B's favour, is under")
        for row, floor in zip(rows, [*map(formats.decimal, floors), ""], strict=True):
            row.append(floor)
    return header, rows


def markdown(timetable: Timetable, words: Settings, link: str) -> str:
    design = timetable.design
    baseline = (
        f"{formats.number(100 * design.baseline)}%"
        if design.sd is None
        else f"{formats.number(design.baseline)}, with an SD of {formats.number(design.sd)}"
    )
    adjustment = (
        f"CUPED on {_plain(words.covariate)}, measured before assignment (planned rho "
        f"{design.rho:g})"
        if design.rho
        else "None: the plain test decides"
    )
    header, rows = looks(timetable, words)
    table = "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    guardrails = _plain("; ".join(each.words for each in words.guards)) or "None named"
    arms = "B" if design.treatments == 1 else f"{design.treatments} treatments, which share α"
    line = PLAN_NAMES[design.plan] if design.looks > 1 else "One look, at the end"
    return f"""# Pre-registration: {_plain(words.change)}

- **Primary metric:** {_plain(words.metric)}; {"lower" if timetable.mde < 0 else "higher"} is
  better. Baseline {baseline}.
- **MDE:** a lift of {formats.lift(timetable.mde)}, with at least {formats.share(design.power, 0)}
  power at a two-sided α of {formats.share(design.alpha, 0)}.
- **Size:** {formats.plural(timetable.weeks, "whole week")} from {words.start}, for about
  {timetable.users:,} users, {formats.share(design.share_b, 0)} of them in {arms}.
- **Covariate:** {adjustment}.
- **Guardrails:** {guardrails}. Watch them daily against an
  always-valid line, and stop at once for clear harm.

## Looks

{line}. The primary metric is read on these days only, after the sample ratio has passed its check.

{table}

## Decision

- A guardrail is harmed, or z is beyond the line against B: keep A.
- Beyond the line in B's favour, every guardrail that has a margin is safe, and no other is worse on
  the one-look line: ship B.
- Under a futility line, if the table has one: give up.
- Otherwise: carry on. At the last look, report no evidence of a difference, with the interval.
- After an early stop: report the median-unbiased estimate beside the naive one, say that the size
  is probably overstated, and keep a holdout to measure it again.

[Analyse this test with the same plan]({link})
"""


def _plain(text: str) -> str:
    """A user's words stay words, and never become a link, an image or a heading."""
    return re.sub(r"([\\`*_{}\[\]<>#|!&~$])", r"\\\1", " ".join(text.split()))
