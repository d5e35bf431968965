"""The decision and the scorecard in plain words, for the page and the report alike."""

import math
from collections.abc import Sequence
from html import escape

import stats
from pages.parts import formats, markup
from stats import Analysis, Finding

from .verdicts import adjusted_for, deciding, figure, gap_style, level, metric_name

STATUS = {
    "better": "✓ Better",
    "worse": "✗ Worse",
    "no evidence": "– No clear difference",
    "carry on": "… Not clear yet",
    "no verdict": "! No verdict",
    "safe": "✓ Safe",
    "harmed": "✗ Harmed",
    "not known": "? Not known",
}
ROLES = {"primary": "primary", "guardrail": "guardrail", "information": "for information"}
HEADER = [
    "Metric",
    "Arm",
    "Control's mean",
    "Arm's mean",
    "Lift (interval)",
    "",
    "Margin",
    "Status",
]


def decision(analysis: Analysis) -> tuple[str, str]:
    """What to do, and why. With several treatments, it is about the best one."""
    alike = [arm for arm, each in analysis.decisions.items() if each == analysis.decision]
    primaries = [each for each in analysis.findings if each.role == "primary" and each.arm in alike]
    primary = max(
        primaries, key=lambda each: each.difference * (1 if each.higher_is_better else -1)
    )
    arm = primary.arm
    guardrails = [
        each for each in analysis.findings if each.role == "guardrail" and each.arm == arm
    ]
    is_better = primary.outcome == "better"
    lacking = f"without showing that {arm} is safe" if is_better else f"with no case for {arm}"
    lead = {
        "ship": f"Ship {arm}.",
        "do not ship": f"Do not ship {arm}.",
        "give up": f"Give up on {arm}: stop the test, and keep {primary.control}.",
        "carry on": "Carry on: keep the test running, and do not ship yet.",
        "inconclusive": f"Inconclusive: the test has ended {lacking}, so keep {primary.control}.",
        "no verdict": "No verdict: do not decide on these figures.",
    }[analysis.decision]
    others = [f"{name}: {each}" for name, each in analysis.decisions.items() if name != arm]
    rest = f" The other arms: {'; '.join(others)}." if others and not analysis.failed else ""
    return lead, _reason(analysis, primary, guardrails) + rest


def _reason(analysis: Analysis, primary: Finding, guardrails: Sequence[Finding]) -> str:
    look, name = primary.interim, metric_name(primary)
    if analysis.decision == "no verdict":
        return primary.problem + (" Find the cause first." if analysis.failed else "")
    if harmed := [each for each in guardrails if each.outcome == "harmed"]:
        harms = " and ".join(f"{metric_name(each)}, which {_moved(each)}" for each in harmed)
        looks = analysis.options.looks
        earlier = isinstance(looks, stats.Planned) and looks.shown_harmed
        since = " Harm was shown at an earlier look, and that stands." if earlier else ""
        return f"It makes a guardrail worse: {harms}.{since}" + _stop_now(look)
    if primary.outcome in ("better", "worse"):
        found = f"{primary.arm} is {primary.outcome} than {primary.control} on {name}"
        if look and look.decided < len(look.path) - 1:
            found += (
                f". That was shown at look {look.decided + 1}, and it stands. In the latest data, "
                f"{name} {_moved(primary)}."
            )
        else:
            found += f", which {_moved(primary)}."
        if primary.outcome == "worse":
            return found + _stop_now(look)
        found += _of_guardrails(analysis, guardrails) + _not_compared(guardrails)
        return found + _overstates(analysis, look)
    if analysis.decision == "give up" and look and look.chance is not None:
        return (
            f"Even if the true lift in {name} is the planned MDE (the gain that the test was "
            f"sized for), the chance of a win at the end is {formats.chance(look.chance)}."
        )
    if analysis.decision == "inconclusive":
        return _what_is_ruled_out(primary)
    if isinstance(looks := analysis.options.looks, stats.Planned) and looks.between_looks:
        return "This is not a planned look, so it cannot name a winner."
    return f"It is not clear yet whether {primary.arm} is better or worse on {name}."


def _moved(finding: Finding) -> str:
    before, after = (level(finding, mean) for mean in finding.means)
    size = (
        f"a lift of {formats.lift(finding.lift.value)}"
        if finding.lift
        else f"a difference of {gap_style(finding)(finding.difference)}"
    )
    adjusted = "" if finding.adjustment == "Plain" else " after adjustment"
    return f"went from {before} to {after} ({size}{adjusted})"


def _stop_now(look: stats.Interim | None) -> str:
    return " Stop the test now." if look and not look.last else ""


def _overstates(analysis: Analysis, look: stats.Interim | None) -> str:
    is_early = analysis.decision == "ship" and look and not look.last
    return (
        " You can stop the test, but an early win tends to overstate the size." if is_early else ""
    )


def _of_guardrails(analysis: Analysis, guardrails: Sequence[Finding]) -> str:
    """Say what keeps a win from shipping, or else what harm is and is not ruled out."""
    margins, by_name = analysis.options.guardrails, {each.metric: each for each in guardrails}
    safe = [each.metric for each in guardrails if each.outcome == "safe"]
    limits = {name: f"{name} {100 * margin:g}% worse" for name, margin in margins.items() if margin}
    plan = analysis.options.looks
    was_held = isinstance(plan, stats.Planned) and plan.between_looks and plan.held_back
    looked = "At the last look it seemed" if was_held else "It seems"
    obstacles = [
        f"the guardrail {each.metric}, which {_moved(each)}, holds the win back. {looked} worse, "
        "although harm is not proved."
        for each in guardrails
        if each.holds_back
    ]
    if waiting := [words for name, words in limits.items() if name not in safe]:
        obstacles.append(
            f"we cannot rule out that it makes {' or '.join(waiting)}, which is the margin."
        )
    if obstacles:
        return f" But {' And '.join(obstacles)}"
    words = (
        f" It does not make {' or '.join(limits.values())}, which is the margin." if limits else ""
    )
    harms = [_harm_left_open(name, by_name.get(name)) for name in margins if name not in limits]
    if open_ones := list(filter(None, harms)):
        words += (
            f" We cannot rule out {', or '.join(open_ones)}. If that matters, give the guardrail "
            "a margin: a win then waits until more harm than that is ruled out."
        )
    return words


def _harm_left_open(name: str, guardrail: Finding | None) -> str:
    """Name the most harm in the interval of a guardrail with no margin, if it holds any."""
    if guardrail is None:
        return f"harm in {name}, which has no figures"
    if guardrail.tested is None:
        return ""
    if guardrail.higher_is_better and _may_fall_to_zero(guardrail):
        return f"a fall to zero in {name}"
    interval, style = _lift_or_difference(guardrail)
    worst = interval.low if guardrail.higher_is_better else interval.high
    is_harm = (worst < 0) == guardrail.higher_is_better
    return f"a change of {style(worst)} in {name}" if is_harm else ""


def _not_compared(guardrails: Sequence[Finding]) -> str:
    """Say why a guardrail that has figures has no interval."""
    return "".join(
        f" {each.metric} is 0 for every user, so no change in percent can be worked out."
        if each.means == (0, 0)
        else f" {each.metric} could not be compared. {each.problem}"
        for each in guardrails
        if each.tested is None
    )


def _lift_or_difference(finding: Finding) -> tuple[stats.Estimate, formats.Format]:
    """Return the lift, or the difference where only that has an interval, and how to write it."""
    lift, gap = finding.lift, finding.judged_difference or deciding(finding).difference
    if lift and (math.isfinite(lift.low) or not math.isfinite(gap.low)):
        return lift, formats.lift
    return gap, gap_style(finding)


def _may_fall_to_zero(finding: Finding) -> bool:
    """Return whether the lift's interval reaches −100%, which a metric such as revenue cannot pass."""
    return finding.means[0] > 0 and finding.lift is not None and finding.lift.covers(-1)


def _what_is_ruled_out(primary: Finding) -> str:
    name, (shown, style) = metric_name(primary), _lift_or_difference(primary)
    if not shown.covers(0):
        return f"The change in {name} could be chance, once the several arms are allowed for."
    if _may_fall_to_zero(primary):
        return (
            f"It rules out a change in {name} above {style(shown.high)}. A fall to zero is still "
            "possible, and so is no change."
        )
    return (
        f"It rules out a change in {name} below {style(shown.low)} or above {style(shown.high)}. "
        "Anything between is still possible, including no change."
    )


def prospects(analysis: Analysis, time_left: str) -> str:
    """For a test that is still running."""
    if analysis.decision != "carry on":
        return ""
    looks = [(each.arm, each.interim) for each in analysis.findings if each.role == "primary"]
    chances = [
        f"{formats.chance(look.chance)} for {arm}"
        for arm, look in looks
        if look and look.chance is not None
    ]
    winning = f"If the true lift is the planned MDE, the chance of winning is {', '.join(chances)}."
    return f"{time_left} {winning if chances else ''}".strip()


def scorecard(analysis: Analysis) -> str:
    return markup.table("Scorecard", HEADER, map(_row, analysis.findings))


def _row(finding: Finding) -> list[str]:
    lift, way = finding.lift, "" if finding.higher_is_better else ", lower is better"
    limit = finding.margin and (-finding.margin if finding.higher_is_better else finding.margin)
    means = (level(finding, mean) if math.isfinite(mean) else "" for mean in finding.means)
    return [
        f"{metric_name(finding)} ({ROLES[finding.role]}{way})",
        finding.arm,
        *means,
        _change(finding) if finding.tested else "",
        _bar(lift, limit) if lift and math.isfinite(lift.low) else "",
        f"{100 * limit:+g}%".replace("-", "−") if limit else "",
        _status(finding),
    ]


def _change(finding: Finding) -> str:
    shown, style = _lift_or_difference(finding)
    return ("" if shown is finding.lift else "Difference: ") + figure(shown, style)


def _status(finding: Finding) -> str:
    if finding.holds_back:
        return "? Seems worse"
    if finding.role == "information" and finding.outcome in ("better", "worse"):
        # Its direction has a default, which the reader may not have seen.
        way = "higher" if finding.higher_is_better else "lower"
        return f"{STATUS[finding.outcome]}, if {way} is better"
    is_futile = finding.interim and finding.interim.futile
    return "✗ Unlikely to win" if is_futile else STATUS[finding.outcome]


def _bar(lift: stats.Estimate, limit: float | None) -> markup.Html:
    """The interval around a mark for no change, each row on its own scale. The margin is dashed."""
    reach = 1.1 * max(-lift.low, lift.high, abs(limit or 0))

    def piece(start: float, end: float, style: str) -> str:
        left, width = 50 + 50 * start / reach, 50 * (end - start) / reach
        return (
            f'<span style="position:absolute;left:{left:.1f}%;width:{width:.1f}%;{style}"></span>'
        )

    pieces = [
        piece(0, 0, "height:100%;border-left:1px solid"),
        piece(lift.low, lift.high, "top:42%;border-top:3px solid"),
        piece(
            lift.value, lift.value, "top:42%;margin:-3px -5px;border:5px solid;border-radius:50%"
        ),
        piece(limit, limit, "height:100%;border-left:2px dashed") if limit else "",
    ]
    title = escape(
        "The dot is the lift, the solid mark is no change, and a dashed one is the margin"
    )
    box = "display:block;position:relative;width:9rem;height:1.3rem"
    return markup.Html(
        f'<span role="img" aria-label="{title}" title="{title}" style="{box}">{"".join(pieces)}</span>'
    )


def settings_in_words(analysis: Analysis, stage: str) -> str:
    options, primary = analysis.options, analysis.findings[0]
    split = "an equal split" if options.split == "equal" else "no known split"
    if isinstance(options.split, dict):
        split = "a split of " + " : ".join(f"{share:.3g}" for share in options.split.values())
    covariates = adjusted_for(primary)
    looks = ", and allow for the looks" if options.looks else ""
    parts = [
        f"{stage} The control is {options.control}, and the plan had {split}.",
        f"Intervals are {formats.share(1 - options.alpha, 0)}{looks}. In each bar, the solid mark "
        "is no change, and a dashed one is the margin.",
        f"Lifts are adjusted by {primary.adjustment} for {covariates}." if covariates else "",
        f"The {primary.family} treatments share the risk of a false alarm."
        if primary.family > 1
        else "",
        "A guardrail's interval may be wider, because several comparisons share the risk of a false alarm."
        if options.guardrails and (primary.family > 1 or len(options.guardrails) > 1)
        else "",
    ]
    return " ".join(filter(None, parts))
