"""A breakdown by segment, in words, a picture and a table. It never changes the decision."""

import stats
from pages.parts import formats, markup, plots
from pages.parts.colours import INK, PLAIN
from pages.parts.plots import Row
from pages.parts.scene import Scene, Table
from stats.analysis.segments import is_large_enough

from . import charts, verdicts

HEADER = ["Segment", "Users", "Baseline", "Difference", "Lift", "p-value, after Holm's correction"]


def scene(
    found: stats.Segments, finding: stats.Finding, name: str, alpha: float, *, is_week: bool
) -> Scene:
    if found.balance == "failed":
        return Scene(
            sentence=(
                f"The arms differ in “{name}” by more than a coin allows, so the test may have "
                "changed it. A segment must date from before assignment."
            ),
            lead="There is no breakdown.",
        )
    style = verdicts.gap_style(finding)
    rows = [Row("Everyone", found.overall.difference, INK)]
    rows += [
        Row(markup.shorten(str(label), 30), each.difference, PLAIN)
        for label, each in found.by_segment.items()
    ]
    # The few users in a small "other" would squeeze every other row into a dot.
    large = [each.difference for each in found.by_segment.values() if is_large_enough(each)]
    ends = [0, *(end for each in (rows[0].estimate, *large) for end in (each.low, each.high))]
    chart = plots.intervals(rows, charts.difference_axis(finding, ends), style=style)
    table = [
        (
            label,
            formats.count(each.users_a + each.users_b),
            verdicts.level(finding, each.mean_a),
            formats.estimate(each.difference, style),
            formats.lift(each.lift.value) if each.lift else "",
            formats.p(found.corrected[label]),
        )
        for label, each in found.by_segment.items()
    ]
    lead, meaning = _meaning(found, name, alpha)
    meaning += (
        f" This is arm {finding.arm} on {verdicts.metric_name(finding)}, and it does not change "
        "the decision."
    )
    cautions = {
        "Late joiners are other people, watched for less time. So this cannot show that an "
        "effect fades.": is_week,
        "These figures are for one look, and do not allow for the test's other looks.": finding.interim,
        f"The arms differ in “{name}” more than usual. Check that it dates from before assignment.": found.balance
        == "caution",
    }
    shown = [caution for caution, applies in cautions.items() if applies]
    return Scene(
        [chart], meaning, lead=lead, table=Table("Segments", HEADER, table), cautions=shown
    )


def _meaning(found: stats.Segments, name: str, alpha: float) -> tuple[str, str]:
    test = f"Q = {found.q:.1f}, {formats.p(found.pvalue)}"
    if found.pvalue >= alpha:
        return (
            f"The segments of “{name}” do not differ by more than chance ({test}).",
            "Use the result for everyone, even if one segment stands out.",
        )
    lead = f"The segments of “{name}” differ by more than chance ({test})."
    if found.lift_pvalue >= alpha:
        return (
            lead,
            "But the effect is about the same in percent, and larger where the baseline is larger.",
        )
    return lead, "If you tried several breakdowns, confirm this one in a new test."
