"""An analysis as a spreadsheet."""

import csv
import io
import math

import stats

from . import verdicts

COLUMNS = [
    "metric",
    "arm",
    "control",
    "verdict",
    "analysis",
    "users_control",
    "users_arm",
    "mean_control",
    "mean_arm",
    "difference",
    "difference_low",
    "difference_high",
    "lift",
    "lift_low",
    "lift_high",
    "pvalue",
    "holm_pvalue",
    "variance_cut",
    "chance_arm_better",
    "z",
    "line",
    "cap",
]


def results_csv(analysis: stats.Analysis) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for finding in analysis.findings:
        for row in _rows(finding, analysis):
            writer.writerow({name: _cell(value) for name, value in row.items()})
    return text.getvalue().encode("utf-8-sig")


def _rows(finding: stats.Finding, analysis: stats.Analysis) -> list[dict[str, object]]:
    about = [
        finding.metric,
        finding.arm,
        finding.control,
        "",
        finding.method,
        *finding.users,
        *finding.means,
    ]
    common = dict[str, object](zip(COLUMNS, about, strict=False), cap=finding.cap)
    verdict: dict[str, object] = {
        "verdict": "no verdict: a check failed" if analysis.failed else finding.outcome
    }
    if look := finding.interim:
        interval = {
            "difference": finding.difference,
            "difference_low": look.low,
            "difference_high": look.high,
        }
        return [
            common
            | verdict
            | interval
            | {
                "analysis": "sequential" if look.boundary else "always-valid",
                "z": look.z,
                "line": look.line,
            }
        ]
    verdict |= {"pvalue": finding.pvalue, "holm_pvalue": finding.corrected}
    verdict["chance_arm_better"] = finding.posterior.chance_b_better if finding.posterior else ""
    rows = []
    for name, result in verdicts.comparisons(finding, analysis.options).items():
        row = common | {
            "analysis": name,
            "pvalue": result.difference.pvalue,
            "variance_cut": result.variance_reduction,
        }
        for column, each in (("difference", result.difference), ("lift", result.lift)):
            row |= (
                {column: each.value, f"{column}_low": each.low, f"{column}_high": each.high}
                if each
                else {}
            )
        rows.append(row | verdict if result is finding.decisive else row)
    return rows or [common | verdict]


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if isinstance(value, float) and not math.isfinite(value) else value
