"""Read the warehouse query's result rows, as a console printed them."""

import csv
import math
import re
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from . import limits
from .cells import MISSING
from .errors import DataError
from .query import PROBE, Query

IN_FULL = (
    "Print the result in full, with duckdb -csv, psql --csv or .show(100, truncate=False), and "
    "paste it again."
)
MOST_CHARACTERS = 200_000


@dataclass(frozen=True)
class Pasted:
    """`moments` has each arm's count, means and covariance: the metric, any denominator, then `covariates`."""

    moments: dict[str, tuple[int, list[float], list[list[float]]]]
    covariates: list[str]
    users: dict[str, int]
    binary: bool
    in_two_arms: int | None
    account: str


def read_paste(text: str, query: Query) -> Pasted:
    """Accepts CSV, TSV, psql's table, Spark's grid and DuckDB's box, and refuses any that was cut."""
    rows = _rows(text, query)
    if not math.isclose(_number(rows[0], "probe"), 1 / PROBE, rel_tol=1e-9):
        raise DataError(f"The console has rounded the numbers. {IN_FULL}")

    def counts(column: str) -> dict[str, int]:
        return {row["arm"]: int(_number(row, column)) for row in rows}

    users, used, blanks = counts("units"), counts("rows_used"), counts("blank_rows")
    if query.blanks is None and any(blanks.values()):
        shares = ", ".join(f"{blanks[arm] / used[arm]:.1%} of the rows in {arm}" for arm in used)
        raise DataError(
            f"The metric is NULL in {shares}. Say what a NULL means; if it is zero, run the new "
            "query."
        )
    repeats = sum(used.values()) > sum(users.values())
    if repeats and not (query.rule or query.per or query.metric in query.yes_or_no):
        raise DataError(
            "Some units have several rows. Choose how they become one value; unless it is their "
            "sum, run the new query."
        )

    # A was-missing flag that is never raised is no covariate.
    variables = [
        v for v in query.variables if v[0] != "m" or any(_number(row, f"mean_{v}") for row in rows)
    ]
    moments = {}
    for row in rows:
        covariance = np.zeros((len(variables), len(variables)))
        for i, j in combinations_with_replacement(range(len(variables)), 2):
            covariance[i, j] = covariance[j, i] = _number(row, f"cov_{variables[i]}_{variables[j]}")
        means = [_number(row, f"mean_{each}") for each in variables]
        moments[row["arm"]] = int(_number(row, "measured")), means, covariance.tolist()

    rows_in, torn = int(_number(rows[0], "rows_in")), int(_number(rows[0], "in_two_arms"))
    account = f"{rows_in:,} rows came in, and {sum(used.values()):,} were used."
    if rows_in > sum(used.values()):
        account += " The others had no arm or no id, or their id was in more than one arm."
    account += (
        f" A unit's rows were combined by the rule “{query.applied_rule}”."
        if repeats
        else " Each row is taken as one user."
    )
    if any(blanks.values()):
        account += f" {sum(blanks.values()):,} NULL metrics count as {query.blanks}."
    return Pasted(
        moments,
        [query.covariates[int(each[1:]) - 1] for each in variables[len(query.outcomes) :]],
        users,
        binary=not query.per and not any(counts("not_0_or_1").values()),
        in_two_arms=torn if query.unit else None,
        account=account,
    )


def _rows(text: str, query: Query) -> list[dict[str, str]]:
    if len(text) > MOST_CHARACTERS:
        raise DataError(
            "That is far more than this query returns. Paste its few result rows, and not the "
            "table's."
        )
    lines = [line.strip() for line in text.splitlines()]
    at = next(
        (
            n
            for n, line in enumerate(lines)
            if re.match(r'[\s|│"]*arm["\s]*[|│\t,;]', line, re.IGNORECASE)
        ),
        None,
    )
    if at is None:
        raise DataError(f"The paste has no header row that starts with “arm”. {IN_FULL}")
    separator = next(each for each in "│|\t,;" if each in lines[at])

    def split(line: str) -> list[str]:
        return (
            line.strip(separator).split(separator)
            if separator in "│|"
            else next(csv.reader([line], delimiter=separator), [])
        )

    header = [cell.strip().lower() for cell in split(lines[at])]
    if header[-1] != "stamp" or any("…" in cell or "..." in cell for cell in header):
        raise DataError(f"Some columns are hidden or cut off. {IN_FULL}")
    rows = []
    for cells in map(split, lines[at + 1 :]):
        if cells and re.fullmatch(r"q[0-9a-f]{6}", cells[-1].strip()) and len(cells) >= len(header):
            # In a grid nothing is quoted, so an arm's name may hold the separator.
            extra = len(cells) - len(header) + 1
            rows.append(
                dict(
                    zip(
                        header,
                        map(str.strip, [separator.join(cells[:extra]), *cells[extra:]]),
                        strict=True,
                    )
                )
            )
    if any(row["stamp"] != query.stamp for row in rows):
        raise DataError(
            "These rows come from a query with other settings. Run the query shown now."
        )
    if rows and _number(rows[0], "arms") > limits.ARMS:
        raise DataError(
            f"The arm column has over {limits.ARMS} different values, which is the limit for arms."
        )
    if any(re.fullmatch(r".*…|.{17}\.\.\.", cell) for row in rows for cell in row.values()):
        raise DataError(
            f"The console has cut a cell short, and may have cut an exponent. {IN_FULL}"
        )
    if not rows and not any(re.search(r"\d\.\d", line) for line in lines[at + 1 :]):
        raise DataError(
            "The query returned no rows. Check the filter's value, and that the arm and id "
            "columns are filled."
        )
    if not rows or not len(rows) == len({row["arm"] for row in rows}) == _number(rows[0], "arms"):
        raise DataError(f"The paste does not have exactly one whole row for each arm. {IN_FULL}")
    return rows


def _number(row: dict[str, str], column: str) -> float:
    if column not in row:
        raise DataError(f"The column {column} is missing. {IN_FULL}")
    # An arm with under two users has no covariance, and `stats` says so.
    if row[column].lower() in MISSING and row.get("measured") in ("0", "1"):
        return 0.0
    try:
        value = float(row[column])
    except ValueError:
        raise DataError(
            f"The cell {column} holds “{row[column][:40]}”, which is not a whole printed number. "
            f"{IN_FULL}"
        ) from None
    if not math.isfinite(value):
        raise DataError(
            f"The cell {column} is not finite. The table holds a NaN or an infinity: make those "
            "NULL."
        )
    return value
