"""An analysis in words and table cells, for the page and the report alike."""

import math
from collections.abc import Sequence

import stats
from stats import Analysis, Finding

from . import formats
from .formats import Format

STATUS = {
    "passed": "Passed",
    "caution": "Caution",
    "failed": "Failed",
    "not checked": "Not checked",
}
METHODS = {"fisher": "Fisher's exact test", "reshuffle": "reshuffling the arms"}
RESULT_HEADER = ["Metric", "Arm", "Analysis", "Difference", "Lift", "p-value"]


def metric_name(finding: Finding) -> str:
    """A cap changes what is estimated, so it is part of the name."""
    if finding.cap is None:
        return finding.metric
    return f"{finding.metric} capped at {formats.number(finding.cap)}"


def gap_style(finding: Finding) -> Format:
    """One count of decimals for a finding's differences, wherever they are shown."""
    scale, unit = (100, " points") if finding.binary else (1, "")
    gap = finding.decisive.difference if finding.decisive else None
    # Four figures for the interval's far end, and two at least for its width.
    size = (
        min(max(-gap.low, gap.high), 100 * (gap.high - gap.low)) if gap else abs(finding.difference)
    )
    digits = 3 - math.floor(math.log10(scale * size or 1))
    if not -12 < digits < 12:
        return lambda value: formats.change(scale * value) + unit
    return lambda value: formats.decimal(scale * value, max(digits, 0), signed=True) + unit


def level(finding: Finding, mean: float) -> str:
    return f"{formats.number(100 * mean)}%" if finding.binary else formats.number(mean)


def adjustment(options: stats.Options) -> str:
    return "MLRATE" if options.learner else "CUPED"


def lead(finding: Finding, analysis: Analysis) -> str:
    if analysis.failed or finding.problem:
        return f"No verdict on {metric_name(finding)}."
    if finding.outcome == "carry on":
        return f"Carry on: nothing is decided on {metric_name(finding)}."
    if finding.outcome == "no evidence":
        return f"No evidence that arms {finding.arm} and {finding.control} differ on {metric_name(finding)}."
    opening = "Stop: arm" if finding.interim and not finding.interim.last else "Arm"
    return (
        f"{opening} {finding.arm} is {finding.outcome} than arm {finding.control} on "
        f"{metric_name(finding)}."
    )


def sentence(finding: Finding, analysis: Analysis) -> str:
    """What was seen, and how sure it is."""
    if finding.problem:
        return f"Arm {finding.arm} against arm {finding.control}: {finding.problem}"
    if analysis.failed:
        names = " and ".join(dict.fromkeys(check.name.lower() for check in analysis.failed))
        return (
            f"The check on {names} failed, so a gap between arms {finding.arm} and "
            f"{finding.control} need not be the change's doing."
        )
    control, treatment = (level(finding, mean) for mean in finding.means)
    seen = f"Arm {finding.arm} has {treatment}, against {control} for arm {finding.control}"
    seen += "." if finding.higher_is_better else ", and lower is better."
    if finding.interim:
        return f"{seen} {_at_a_look(finding, finding.interim)}"
    p = formats.p(finding.pvalue)
    if finding.family > 1:
        p += (
            f"; after Holm's correction for {finding.family} comparisons, "
            f"{formats.p(finding.corrected)}"
        )
    if not finding.decisive:
        return f"{seen} By {METHODS[finding.method]}, {p}."
    result = finding.decisive
    opening = "The" if result is finding.plain else f"With {adjustment(analysis.options)}, the"
    lift = f", a lift of {formats.estimate(result.lift)}" if result.lift else ""
    doubt = (
        " An effect anywhere in that interval is still possible."
        if finding.outcome == "no evidence"
        else ""
    )
    return (
        f"{seen} {opening} difference is "
        f"{formats.estimate(result.difference, gap_style(finding))}{lift}; {p}.{doubt}"
    )


def _at_a_look(finding: Finding, look: stats.Interim) -> str:
    style = gap_style(finding)
    kind = "this look's line" if look.boundary else "the always-valid line"
    if math.isinf(look.line):
        return "The test cannot stop at this look."
    text = (
        f"z = {formats.decimal(look.z, 3)} is {'beyond' if look.crossed else 'within'} {kind} of "
        f"±{look.line:.3f}."
    )
    if finding.family > 1:
        text += f" The line shares α between {finding.family} comparisons."
    if look.after:
        after = look.after
        text += (
            f" The naive difference is {style(after.naive)}. Allowing for the looks, the "
            f"median-unbiased one is {style(after.value)} "
            f"({formats.interval(after.low, after.high, style)}; {formats.p(after.pvalue)})."
        )
    elif math.isfinite(look.low):
        name = "Allowing for the looks," if look.boundary else "By the always-valid interval,"
        text += f" {name} the difference lies in {formats.interval(look.low, look.high, style)}."
    if look.crossed and not look.last:
        text += (
            " An early stop tends to overstate the size, and only a holdout can measure it afresh."
        )
    return text


def bayesian(finding: Finding) -> str:
    """Only a finished test has a reading: stopping on the chance would be peeking too."""
    belief = finding.posterior
    if belief is None or finding.interim:
        return ""
    stake = max(belief.loss_a, belief.loss_b)

    def loss(value: float) -> str:
        if value < 1e-6 * stake:
            return "next to nothing"
        return formats.loss(value) if finding.binary else formats.number(value, 3)

    return (
        f"With {finding.prior}, the chance that arm {finding.arm} is better than arm "
        f"{finding.control} on {metric_name(finding)} is {formats.chance(belief.chance_b_better)}. The "
        f"expected loss is {loss(belief.loss_b)} for choosing arm {finding.arm}, and "
        f"{loss(belief.loss_a)} for choosing arm {finding.control}. {' '.join(belief.notes)}"
    ).strip()


def comparisons(finding: Finding, options: stats.Options) -> dict[str, stats.Comparison]:
    """The one-look intervals, which a test with several looks must not show."""
    named = {"Plain": finding.plain, adjustment(options): finding.adjusted}
    return {} if finding.interim else {name: result for name, result in named.items() if result}


def result_rows(analysis: Analysis) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = []
    for finding in analysis.findings:
        style = gap_style(finding)
        for name, result in comparisons(finding, analysis.options).items():
            if result is finding.adjusted:
                name += f", variance cut {formats.share(result.variance_reduction)}"
            lift = formats.estimate(result.lift) if result.lift else "none"
            rows.append(
                [
                    metric_name(finding),
                    finding.arm,
                    name,
                    formats.estimate(result.difference, style),
                    lift,
                    formats.p(result.difference.pvalue),
                ]
            )
    return rows


def interval_caption(analysis: Analysis) -> str:
    several = any(finding.family > 1 for finding in analysis.findings)
    return f"Intervals are {formats.share(1 - analysis.options.alpha, 0)}" + (
        ", and are not corrected for the number of comparisons." if several else "."
    )


def check_text(check: stats.Check) -> str:
    return check.message + ("" if check.pvalue is None else f" ({formats.p(check.pvalue)})")


def check_rows(analysis: Analysis) -> list[Sequence[str]]:
    return [(check.name, STATUS[check.status], check_text(check)) for check in analysis.checks]


def notes(analysis: Analysis) -> list[str]:
    found = [
        (each.metric, note)
        for each in analysis.findings
        for note in (*each.notes, *(each.interim.notes if each.interim else ()))
    ]
    return [f"{metric}: {note}" for metric, note in dict.fromkeys(found)]
