"""An analysis in words and table cells, for the page and the report alike."""

import math
from collections.abc import Sequence

import stats
from pages.parts import formats
from pages.parts.formats import Format
from stats import Analysis, Finding
from stats.analysis.findings import Reading

STATUS = {
    "passed": "Passed",
    "caution": "Caution",
    "failed": "Failed",
    "not checked": "Not checked",
}
READINGS = {
    "sequential": "at this look",
    "always-valid": "always-valid",
    "median-unbiased": "median-unbiased",
}
RESULT_HEADER = ["Metric", "Arm", "Analysis", "Difference", "Lift", "p-value"]


def metric_name(finding: Finding) -> str:
    """A cap changes what is estimated, so it is part of the name."""
    if finding.cap is None:
        return finding.metric
    return f"{finding.metric} capped at {formats.number(finding.cap)}"


def gap_style(finding: Finding) -> Format:
    """One count of decimals for a finding's differences, wherever they are shown."""
    scale, unit = (100, " points") if finding.binary else (1, "")
    gap = finding.tested.difference if finding.tested else None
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


def lead(finding: Finding) -> str:
    arms, name = f"arms {finding.arm} and {finding.control}", metric_name(finding)
    return {
        "no verdict": f"No verdict on {name}.",
        "carry on": f"Nothing is decided on {name}.",
        "no evidence": f"No evidence that {arms} differ on {name}.",
        "safe": f"The guardrail {name} is safe in arm {finding.arm}.",
        "harmed": f"The guardrail {name} is harmed in arm {finding.arm}.",
        "not known": f"It is not known whether arm {finding.arm} harms {name}.",
    }.get(
        finding.outcome,
        f"Arm {finding.arm} is {finding.outcome} than arm {finding.control} on {name}.",
    )


def sentence(finding: Finding) -> str:
    """What was seen, and how sure it is."""
    if finding.problem:
        return f"Arm {finding.arm} against arm {finding.control}: {finding.problem}"
    control, treatment = (level(finding, mean) for mean in finding.means)
    seen = f"Arm {finding.arm} has {treatment}, against {control} for arm {finding.control}"
    seen += "." if finding.higher_is_better else ", and lower is better."
    reading = deciding(finding)
    opening = "The" if finding.adjustment == "Plain" else f"With {finding.adjustment}, the"
    gap = f"{opening} difference is {figure(reading.difference, gap_style(finding))}"
    if finding.interim:
        return f"{seen} {gap}. {_at_a_look(finding, finding.interim)}{_condition(finding)}"
    p = formats.p(finding.pvalue)
    if finding.family > 1:
        p += (
            f"; after Holm's correction for {finding.family} comparisons, "
            f"{formats.p(finding.corrected)}"
        )
    lift = f", a lift of {figure(reading.lift, formats.lift)}" if reading.lift else ""
    in_doubt = finding.outcome == "no evidence"
    doubt = " An effect anywhere in that interval is still possible." if in_doubt else ""
    return f"{seen} {gap}{lift}; {p}.{doubt}{_condition(finding)}"


def figure(estimate: stats.Estimate, style: Format) -> str:
    """Write an estimate with its interval. A look that cannot stop the test gives none."""
    return (
        formats.estimate(estimate, style) if math.isfinite(estimate.low) else style(estimate.value)
    )


def deciding(finding: Finding) -> Reading:
    """Return the reading that agrees with the outcome."""
    return next(each for each in finding.readings if each.decides)


def adjusted_for(finding: Finding) -> str:
    """The covariates with their condition, or nothing for a plain comparison."""
    if finding.adjustment == "Plain" or not finding.tested:
        return ""
    names = list(finding.tested.slopes)
    named = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
    return f"{named}, which must date from before assignment"


def _condition(finding: Finding) -> str:
    return f" It is adjusted for {covariates}." if (covariates := adjusted_for(finding)) else ""


def _at_a_look(finding: Finding, look: stats.Interim) -> str:
    if math.isinf(look.line):
        return "It cannot be decided at this look."
    if finding.role == "guardrail":
        return (
            f"That interval reaches {look.line:.3f} standard errors each way, to allow for the "
            "looks."
        )
    if look.decided < len(look.path) - 1:
        return f"z crossed its line at look {look.decided + 1}, and that verdict stands."
    kind = "this look's line" if look.boundary else "the always-valid line"
    text = "That interval allows for the looks. " if math.isfinite(look.low) else ""
    text += (
        f"z = {formats.decimal(look.z, 3)} is {'beyond' if look.crossed else 'within'} {kind} of "
        f"±{formats.number(look.line) if look.line > 100 else f'{look.line:.3f}'}."
    )
    if finding.family > 1:
        text += f" The line shares α between {finding.family} comparisons."
    if look.after:
        unbiased = finding.readings[-1].difference
        text += (
            " Allowing for the stop, the median-unbiased difference is "
            f"{formats.estimate(unbiased, gap_style(finding))}; {formats.p(unbiased.pvalue)}."
        )
    if look.crossed and not look.last:
        text += (
            " An early stop tends to overstate the size, and only a holdout can measure it afresh."
        )
    return text


def bayesian(finding: Finding) -> str:
    belief = finding.posterior
    if belief is None:
        return ""
    stake = max(belief.loss_a, belief.loss_b)

    def loss(value: float) -> str:
        if value < 1e-6 * stake:
            return "next to nothing"
        return formats.loss(value) if finding.binary else formats.number(value, 3)

    shrunk = (
        f"The lift is {formats.lift(belief.median)} ({formats.interval(belief.low, belief.high)})."
        if finding.lift and math.isfinite(belief.median)
        else ""
    )
    return (
        f"With {finding.prior}, the chance that arm {finding.arm} is better than arm "
        f"{finding.control} on {metric_name(finding)} is "
        f"{formats.chance(belief.chance_b_better)}. The expected loss is {loss(belief.loss_b)} "
        f"for choosing arm {finding.arm}, and {loss(belief.loss_a)} for choosing arm "
        f"{finding.control}. {shrunk} {' '.join(belief.notes)}"
    ).strip()


def intervals(finding: Finding) -> dict[str, Reading]:
    """The readings that have an interval, by name."""
    return {
        ", ".join(filter(None, [each.adjustment, READINGS.get(each.kind)])): each
        for each in finding.readings
        if math.isfinite(each.difference.low)
    }


def result_rows(analysis: Analysis) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = []
    for finding in analysis.findings:
        for name, each in intervals(finding).items():
            if each.kind == "one look" and each.adjustment != "Plain":
                name += f", variance cut {formats.share(each.variance_cut)}"
            gap, pvalue = (
                formats.estimate(each.difference, gap_style(finding)),
                each.difference.pvalue,
            )
            lift = figure(each.lift, formats.lift) if each.lift else ""
            p = "" if math.isnan(pvalue) else formats.p(pvalue)
            rows.append([metric_name(finding), finding.arm, name, gap, lift, p])
    return rows


def slopes(analysis: Analysis) -> list[str]:
    return [
        f"θ for {each.metric} in {each.arm}: "
        + ", ".join(
            f"{name}: {formats.number(theta, 6)}" for name, theta in each.adjusted.slopes.items()
        )
        for each in analysis.findings
        if each.adjusted
    ]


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
