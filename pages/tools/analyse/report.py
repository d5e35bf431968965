"""A readout as HTML, for the page and for a self-contained report. It holds aggregates only."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

import stats
from pages.parts import markup
from pages.parts.chart import Chart
from pages.parts.picture import Picture
from pages.parts.scene import Scene
from pages.tools.plan.saved import SavedPlan

from . import charts, readout, verdicts

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2a44; max-width: 60rem; margin: 1.5rem auto;
  padding: 0 1rem; }
h1 { font-size: 1.4em; } h2 { font-size: 1.05em; margin-bottom: .2em; }
.said { padding: .5rem .8rem; border-left: 4px solid; background: #f2eadb; margin: .5em 0; }
.decision { font-size: 1.15em; } .failed, .caution { border-color: #946600; }
.aside { border: 0; padding: 0; background: none; font-size: .9em; }
table { border-collapse: collapse; font-size: .9em; }
th, td { text-align: left; padding: .25rem .7rem .25rem 0; border-bottom: 1px solid #cfc5b0; }
pre { white-space: pre-wrap; } svg { max-width: 34rem; height: auto; display: block; }
@media print { body { font-size: 11px; margin: 0; } details:not([open]) { display: none; } }
"""


@dataclass(frozen=True)
class Readout:
    """`account` says how the data were read, `stage` which look this is, and `code` reproduces it."""

    analysis: stats.Analysis
    account: Sequence[str] = ()
    code: str = ""
    stage: str = ""
    time_left: str = ""
    departures: Sequence[str] = ()
    plan: SavedPlan | None = None
    breakdown: Scene | None = None

    def decision(self) -> str:
        """With every warning that should be read before acting on it."""
        lead, reason = readout.decision(self.analysis)
        reason += f" {readout.prospects(self.analysis, self.time_left)}"
        kind = "decision failed" if self.analysis.decision == "no verdict" else "decision"
        parts = [markup.sentence(reason.strip(), kind, lead)]
        for status in ("failed", "caution"):
            parts += [
                markup.sentence(verdicts.check_text(check), "caution", f"{check.name}: {status}.")
                for check in self.analysis.checks
                if check.status == status
            ]
        if self.departures:
            lead = "This analysis departs from the plan:"
            parts.append(markup.sentence("; ".join(self.departures) + ".", "caution", lead))
        return "".join(parts)

    def scorecard(self) -> str:
        words = readout.settings_in_words(self.analysis, self.stage)
        return readout.scorecard(self.analysis) + markup.sentence(words, "aside")

    def path(self) -> Chart | None:
        return None if self.analysis.failed else charts.path(self.analysis)


def html(result: Readout) -> str:
    analysis, plan = result.analysis, result.plan
    title = escape(plan.name if plan and plan.name else "A/B test report")
    passed = dict.fromkeys(each.name for each in analysis.checks if each.status == "passed")
    not_run = dict.fromkeys(each.name for each in analysis.checks if each.status == "not checked")
    checks = f"Passed: {', '.join(passed) or 'none'}. Not checked: {', '.join(not_run) or 'none'}."
    parts = [
        f"<h1>{title}</h1>",
        result.decision(),
        "<h2>Figures that cannot be trusted</h2>" if analysis.failed else "",
        result.scorecard(),
        _svg(result.path()),
        _breakdown(result.breakdown) if result.breakdown else "",
        markup.sentence(plan.words, "aside", "The plan:") if plan else "",
        markup.sentence(" ".join(result.account), "aside", "The data:"),
        markup.sentence(checks, "aside", "Checks."),
        markup.fold("Under the hood", _hood(result)),
    ]
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head += f"<title>{title}</title><style>{STYLE}</style>"
    page = f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(parts)}</body></html>'
    return markup.without_control_characters(page)


def _breakdown(scene: Scene) -> str:
    return (
        "<h2>By segment</h2>"
        + breakdown_words(scene)
        + "".join(map(_svg, scene.charts))
        + breakdown_table(scene)
    )


def breakdown_words(scene: Scene) -> str:
    return markup.answer(replace(scene, table=None))


def breakdown_table(scene: Scene) -> str:
    return markup.table(*scene.table) if scene.table else ""


def _hood(result: Readout) -> str:
    analysis, parts = result.analysis, []
    for finding in analysis.findings:
        parts.append(markup.sentence(verdicts.sentence(finding), "aside", verdicts.lead(finding)))
        if not analysis.failed:
            parts += [
                _svg(charts.intervals([finding])),
                markup.sentence(verdicts.bayesian(finding), "aside"),
            ]
    if rows := verdicts.result_rows(analysis):
        parts.append(markup.table("Results", verdicts.RESULT_HEADER, rows))
    parts += [
        markup.sentence(note, "aside")
        for note in (*verdicts.notes(analysis), *verdicts.slopes(analysis))
    ]
    parts.append(markup.table("Checks", ["Check", "Result", "Why"], verdicts.check_rows(analysis)))
    return "".join(parts) + f"<pre>{escape(result.code)}</pre>"


def _svg(chart: Chart | None) -> str:
    # HTML needs no namespaces, and without them the report names no outside address.
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", Picture.of([chart]).svg()) if chart else ""
