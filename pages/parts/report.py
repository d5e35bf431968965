"""A self-contained HTML report. It holds aggregates only, and needs no Streamlit."""

from collections.abc import Sequence
from html import escape

import stats

from . import formats, markup, verdicts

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
    results = {name: each.difference for name, each in verdicts.intervals(finding).items()}
    if not results:
        return ""
    ends = [0.0, *(end for each in results.values() for end in (each.low, each.high))]

    def x(value: float) -> float:
        return 20 + 560 * (value - min(ends)) / (max(ends) - min(ends))

    height = 46 * len(results) + 20
    marks = [
        f'<path d="M{x(0):.1f} 0V{height - 16}" stroke="#1c2a44" stroke-dasharray="2 3"/>'
        f'<text x="{x(0):.1f}" y="{height - 2}" text-anchor="middle">0</text>'
    ]
    for row, ((name, each), colour) in enumerate(
        zip(results.items(), ("#666b73", "#c63d24"), strict=False)
    ):
        y, label = 34 + 46 * row, f"{name}: {formats.estimate(each, verdicts.gap_style(finding))}"
        marks.append(
            f'<g fill="{colour}"><text x="26" y="{y - 14}">{escape(label)}</text>'
            f'<circle cx="{x(each.value):.1f}" cy="{y}" r="7"/>'
            f'<path d="M{x(each.low):.1f} {y}H{x(each.high):.1f}" stroke="{colour}" stroke-width="5"/></g>'
        )
    about = 'font-size="14" role="img" aria-label="Intervals of the difference"'
    return f'<svg viewBox="0 0 600 {height}" {about}>{"".join(marks)}</svg>'
