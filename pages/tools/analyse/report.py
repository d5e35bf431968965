"""A self-contained HTML report. It holds aggregates only, and needs no Streamlit."""

import re
from collections.abc import Sequence
from html import escape

import stats
from pages.parts import formats, markup
from pages.parts.picture import Picture

from . import charts, verdicts

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2a44; background: #fbf6ec;
  max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
.said { padding: .5rem .8rem; border-left: 4px solid; background: #f2eadb; }
.failed, .caution { border-color: #946600; } .aside { border: 0; padding: 0; background: none; }
table { border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0;
  border-bottom: 1px solid #cfc5b0; }
pre { white-space: pre-wrap; background: #f2eadb; padding: .8rem; } svg { max-width: 40rem; display: block; }
"""


def html(analysis: stats.Analysis, account: Sequence[str], code: str) -> str:
    options, trusted = analysis.options, not analysis.failed
    parts = [
        "<h1>A/B test report</h1>",
        *(markup.sentence(line, "aside") for line in account),
        "<h2>Checks</h2>",
    ]
    parts += [
        markup.sentence(verdicts.check_text(check), "failed", f"{check.name} failed.")
        for check in analysis.failed
    ]
    parts += [
        markup.table("Checks", ["Check", "Result", "Why"], verdicts.check_rows(analysis)),
        "<h2>Answer</h2>",
    ]
    for finding in analysis.findings:
        parts.append(markup.sentence(verdicts.sentence(finding), lead=verdicts.lead(finding)))
        if trusted:
            parts += [
                _intervals(finding),
                markup.sentence(verdicts.bayesian(finding), "aside"),
            ]
    if rows := verdicts.result_rows(analysis):
        parts += [] if trusted else ["<h3>Figures that cannot be trusted</h3>"]
        parts += [
            markup.table("Results", verdicts.RESULT_HEADER, rows),
            markup.sentence(verdicts.interval_caption(analysis), "aside"),
        ]
    parts += [markup.sentence(note, "aside") for note in verdicts.notes(analysis)]
    settings = [(name, repr(value)) for name, value in vars(options).items()]
    settings += [
        (
            f"θ for {each.metric} in {each.arm}",
            ", ".join(
                f"{name}: {formats.number(theta, 6)}"
                for name, theta in each.adjusted.slopes.items()
            ),
        )
        for each in analysis.findings
        if each.adjusted
    ]
    parts += ["<h2>Settings</h2>", markup.table("Settings", ["Setting", "Value"], settings)]
    parts += ["<h2>Python that reproduces this</h2>", f"<pre>{escape(code)}</pre>"]
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head += f"<title>A/B test report</title><style>{STYLE}</style>"
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(parts)}</body></html>'


def _intervals(finding: stats.Finding) -> str:
    if (chart := charts.intervals([finding])) is None:
        return ""
    # HTML needs no namespaces, and without them the report names no outside address.
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", Picture.of([chart]).svg())
