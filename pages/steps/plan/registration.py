"""The plan as one page of Markdown, to be filed before the test starts."""

import re
from datetime import timedelta

from pages.parts import formats, rules

from .inputs import Schedule, Words

LOOK_HEADER = ["Look", "At the end of", "Users so far", "Stop if z is beyond ±", "That is"]


def look_rows(schedule: Schedule, words: Words) -> list[list[str]]:
    line = schedule.design.line
    return [
        [
            str(look),
            f"{words.start + timedelta(days=7 * week - 1):%a %Y-%m-%d}",
            formats.count(week * schedule.weekly),
            *rules.line_cells(z, p),
        ]
        for look, (week, z, p) in enumerate(
            zip(schedule.look_weeks(), line.z, line.pvalue, strict=True), 1
        )
    ]


def markdown(schedule: Schedule, words: Words, link: str) -> str:
    design = schedule.design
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
        for row in [LOOK_HEADER, ["---"] * len(LOOK_HEADER), *look_rows(schedule, words)]
    )
    line = rules.PLAN_NAMES[design.plan] if design.looks > 1 else "One look, at the end"
    return f"""# Pre-registration: {_plain(words.change)}

- **Primary metric:** {_plain(words.metric)}; {"lower" if schedule.mde < 0 else "higher"} is
  better. Baseline {baseline}.
- **MDE:** a lift of {formats.lift(schedule.mde)}, with at least {formats.share(design.power, 0)}
  power at a two-sided α of {formats.share(design.alpha, 0)}.
- **Size:** {formats.plural(schedule.weeks, "whole week")} from {words.start}, for about
  {schedule.users:,} users, {formats.share(design.share_b, 0)} of them in B.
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
