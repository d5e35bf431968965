"""Read the warehouse query's result rows, as a console printed them."""

import csv
import math
import re
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from .. import limits
from ..cells import MISSING
from ..errors import DataError
from .query import PROBE, Dialect, Query

IN_FULL: dict[Dialect | None, str] = {
    "duckdb": "duckdb -csv",
    "postgres": "psql --csv",
    "spark": ".show(100, truncate=False)",
}
MOST_CHARACTERS = 200_000
HEADER = re.compile(r'\barm(?P<separator>[" ]*[|│\t,; ][" ]*)units\b', re.IGNORECASE)


class _NotInFull(DataError):
    """The cure is to print the result again, in a way that depends on the engine."""


@dataclass(frozen=True)
class Pasted:
    """`moments` has each arm's count, means and covariance: the metric, any denominator, then `covariates`.

    `totals` are the metric's Σy and Σ|y| over all arms, which tell whether it keeps its sign. A
    query that was saved without that column gives None.
    """

    moments: dict[str, tuple[int, list[float], list[list[float]]]]
    covariates: list[str]
    users: dict[str, int]
    binary: bool
    in_two_arms: int | None
    account: str
    totals: tuple[float, float] | None


def read_paste(text: str, query: Query, dialect: Dialect | None = None) -> Pasted:
    """Each arm's moments, from the query's result. A paste that was cut or rounded is refused.

    Args:
        text: The rows with their header: CSV, TSV, or a console's grid. An index column may lead.
        query: The query that gave them.
        dialect: The engine, so that a refusal can say how to print in full.

    Example:
        >>> from abplayground import data
        >>> import duckdb
        >>> _ = duckdb.sql("CREATE OR REPLACE TABLE test AS SELECT range % 2 AS arm, range AS y FROM range(9)")
        >>> query = data.Query("test", "arm", "y")
        >>> rows = duckdb.sql(data.write_query(query, "duckdb")).df().to_csv()
        >>> data.read_paste(rows, query).users
        {'0': 5, '1': 4}
    """
    try:
        return _summaries(_rows(text, query), query)
    except _NotInFull as error:
        raise DataError(
            f"{error} Print the result in full, with {how_to_print(dialect)}, and paste it again."
        ) from None


def how_to_print(dialect: Dialect | None) -> str:
    return IN_FULL.get(dialect, "a CSV download or pandas' to_csv()")


def _summaries(rows: list[dict[str, str]], query: Query) -> Pasted:
    if not math.isclose(_number(rows[0], "probe"), 1 / PROBE, rel_tol=1e-9):
        raise _NotInFull("The console has rounded the numbers.")

    def counts(column: str) -> dict[str, int]:
        return {row["arm"]: int(_number(row, column)) for row in rows}

    def total(column: str) -> float:
        return sum(_number(row, "measured") * _number(row, column) for row in rows)

    users, used, blanks = counts("units"), counts("rows_used"), counts("blank_rows")
    if blanks == used:
        names = " or ".join(f"“{name}”" for name in (query.metric, query.per) if name)
        raise DataError(f"{names} is NULL in every row. Check the name, and what the column holds.")
    for number, name in enumerate(query.covariates, 1):
        if all(_number(row, f"mean_m{number}") == 1 for row in rows):
            raise DataError(
                f"The covariate “{name}” is NULL in every row. Check it, or take it out."
            )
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

    rows_in, in_several_arms = (
        int(_number(rows[0], "rows_in")),
        int(_number(rows[0], "in_two_arms")),
    )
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
        in_two_arms=in_several_arms if query.unit else None,
        account=account,
        totals=(total("mean_y"), total("size_y")) if "size_y" in rows[0] else None,
    )


def _rows(text: str, query: Query) -> list[dict[str, str]]:
    if len(text) > MOST_CHARACTERS:
        raise DataError(
            "That is far more than this query returns. Paste its few result rows, and not the "
            "table's."
        )
    lines = [line.strip(" ") for line in text.replace("\ufeff", "").splitlines()]
    at, found = next(
        ((n, m) for n, line in enumerate(lines) if (m := HEADER.search(line))), (0, None)
    )
    if found is None:
        raise _NotInFull("The paste has no header row with “arm” and then “units”.")
    rows = _under_the_header(lines[at:], found["separator"].strip(' "') or " ")
    if any(row["stamp"] != query.stamp for row in rows):
        raise DataError(
            "These rows come from a query with other settings. Run the query shown now."
        )
    if rows and _number(rows[0], "arms") > limits.ARMS:
        raise DataError(
            f"The arm column has over {limits.ARMS} different values, which is the limit for arms."
        )
    if any(re.fullmatch(r".*…|.{17}\.\.\.", cell) for row in rows for cell in row.values()):
        raise _NotInFull("The console has cut a cell short, and may have cut an exponent.")
    if not rows and not any(re.search(r"\d\.\d", line) for line in lines[at + 1 :]):
        raise DataError(
            "The query returned no rows. Check the filter's value, and that the arm and id "
            "columns are filled."
        )
    if not rows or not len(rows) == len({row["arm"] for row in rows}) == _number(rows[0], "arms"):
        raise _NotInFull("The paste does not have exactly one whole row for each arm.")
    return rows


def _under_the_header(lines: list[str], separator: str) -> list[dict[str, str]]:
    def split(line: str) -> list[str]:
        if separator in "│|":
            return line.strip(separator).split(separator)
        return (
            line.split() if separator == " " else next(csv.reader([line], delimiter=separator), [])
        )

    header = [cell.strip().lower() for cell in split(lines[0])]
    if header[-1] != "stamp" or any("…" in cell or "..." in cell for cell in header):
        raise _NotInFull("Some columns are hidden or cut off.")
    body = [
        cells
        for cells in map(split, lines[1:])
        if cells and re.fullmatch(r"q[0-9a-f]{6}", cells[-1].strip())
    ]
    # pandas and some consoles number the rows, with or without a name for that column.
    arm_at = header.index("arm") if "arm" in header else 0
    header = header[arm_at:]
    numbered = all(
        cells[0].strip() in (str(n), str(n + 1)) and len(cells) > len(header)
        for n, cells in enumerate(body)
    )
    rows = []
    for cells in (cells[arm_at or numbered :] for cells in body):
        # In a grid nothing is quoted, so an arm's name may hold the separator.
        if (extra := len(cells) - len(header) + 1) > 0:
            values = [separator.join(cells[:extra]), *cells[extra:]]
            rows.append(dict(zip(header, map(str.strip, values), strict=True)))
    return rows


def _number(row: dict[str, str], column: str) -> float:
    if column not in row:
        raise _NotInFull(f"The column {column} is missing.")
    # An arm with under two users has no covariance, and `stats` says so.
    if row[column].lower() in MISSING and row.get("measured") in ("0", "1"):
        return 0.0
    try:
        value = float(row[column])
    except ValueError:
        raise _NotInFull(
            f"The cell {column} holds “{row[column][:40]}”, which is not a whole printed number. "
        ) from None
    if not math.isfinite(value):
        raise DataError(
            f"The cell {column} is not finite. The table holds a NaN or an infinity: make those "
            "NULL."
        )
    return value
