"""The plan as one page of Markdown, to be filed before the test starts."""

import re
from datetime import timedelta

from pages.parts import formats
from pages.parts.plan_names import PLAN_NAMES, line_cells
from stats.sequential.timetable import Timetable

from .inputs import Settings

LOOK_HEADER = ["Look", "At the end of", "Users so far", "Stop if z is beyond ±", "That is"]


def look_rows(timetable: Timetable, words: Settings) -> list[list[str]]:
    assert words.start
    line = timetable.design.line
    return [
        [
            str(look),
            f"{words.start + timedelta(days=7 * week - 1):%a %Y-%m-%d}",
            formats.count(week * timetable.weekly),
            *line_cells(z, p),
        ]
        for look, (week, z, p) in enumerate(
            zip(timetable.look_weeks, line.z, line.pvalue, strict=True), 1
        )
    ]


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
    table = "\n".join(
        f"| {' | '.join(row)} |"
        for row in [LOOK_HEADER, ["---"] * len(LOOK_HEADER), *look_rows(timetable, words)]
    )
    line = PLAN_NAMES[design.plan] if design.looks > 1 else "One look, at the end"
    return f"""# Pre-registration: {_plain(words.change)}

- **Primary metric:** {_plain(words.metric)}; {"lower" if timetable.mde < 0 else "higher"} is
  better. Baseline {baseline}.
- **MDE:** a lift of {formats.lift(timetable.mde)}, with at least {formats.share(design.power, 0)}
  power at a two-sided α of {formats.share(design.alpha, 0)}.
- **Size:** {formats.plural(timetable.weeks, "whole week")} from {words.start}, for about
  {timetable.users:,} users, {formats.share(design.share_b, 0)} of them in B.
- **Covariate:** {adjustment}.
- **Guardrails:** {_plain(words.guardrails) or "None named"}. Watch them daily against an
  always-valid line, and stop at once for clear harm.

## Looks

{line}. The primary metric is read on these days only, after the sample ratio has passed its check.

{table}

## Decision

- Beyond the line in B's favour: ship B. Beyond it the other way: keep A.
- Within the line: carry on. At the last look, report no evidence of a difference, with the interval.
- After an early stop: report the median-unbiased estimate beside the naive one, say that the size
  is probably overstated, and keep a holdout to measure it again.

[Analyse this test with the same plan]({link})
"""


def _plain(text: str) -> str:
    """A user's words stay words, and never become a link, an image or a heading."""
    return re.sub(r"([\\`*_{}\[\]<>#|!&~$])", r"\\\1", " ".join(text.split()))
