"""One aggregate query that turns a warehouse table of any size into a few rows."""

import csv
import hashlib
import re
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Literal

lazy from sqlglot import exp, parse_one  # It is slow to import, and most visits never need it.
lazy from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from ..cells import MISSING
from ..errors import DataError
from ..identifiers import NO_ID
from ..numerals import NO, YES
from ..tables.grouping import Rule
from ..tables.values import Blanks

type Dialect = Literal["duckdb", "postgres", "spark", "bigquery", "snowflake"]
DIALECTS: dict[str, Dialect] = {
    "DuckDB": "duckdb",
    "PostgreSQL": "postgres",
    "Spark": "spark",
    "BigQuery": "bigquery",
    "Snowflake": "snowflake",
}
MOST_COVARIATES = 5
# The longest run of zeros that a filter expects after a whole number.
MOST_DECIMALS = 18
# A number whose digits are known, to tell whether a console has rounded the others.
PROBE = 3000


@dataclass(frozen=True)
class Query:
    """The names of a table and its columns. A name in double quotes keeps its case.

    A nested field is `"parent"."field"`. On BigQuery, whose names hold no dots, the quotes may go.

    `per` makes the metric a ratio, and `yes_or_no` lists the columns that hold booleans. `rule`
    ("any", "sum" or "mean") and `blanks` ("zero" or "unmeasured") are as for a file: if one is left
    None and turns out to matter, `read_paste` refuses.
    """

    table: str
    arm: str
    metric: str
    unit: str | None = None
    per: str | None = None
    covariates: tuple[str, ...] = ()
    yes_or_no: tuple[str, ...] = ()
    rule: Rule | None = None
    blanks: Blanks | None = None
    keep: tuple[str, str] | None = None

    @property
    def outcomes(self) -> list[str]:
        return ["y", "d"] if self.per else ["y"]

    @property
    def variables(self) -> list[str]:
        """The metric, any denominator, each covariate, and each one's was-missing flag."""
        numbers = range(1, len(self.covariates) + 1)
        return [*self.outcomes, *(f"x{n}" for n in numbers), *(f"m{n}" for n in numbers)]

    @property
    def stamp(self) -> str:
        """Ends every result row, so that a cut row or another query's rows are noticed."""
        computed = replace(self, rule=self.applied_rule, blanks=self.blanks or "unmeasured")
        return "q" + hashlib.sha256(repr(computed).encode()).hexdigest()[:6]

    @property
    def applied_rule(self) -> Rule:
        return (
            "sum" if self.per else self.rule or ("any" if self.metric in self.yes_or_no else "sum")
        )


def write_query(query: Query, dialect: Dialect) -> str:
    """The SQL that summarises a table. Users' names enter it only as quoted identifiers.

    Args:
        query: The table, and what its columns are for.
        dialect: The engine.

    Example:
        >>> from abplayground import data
        >>> "COVAR_SAMP" in data.write_query(data.Query("test", "arm", "orders"), "postgres")
        True
    """
    _check(query, dialect)

    def identifier(name: str) -> exp.Identifier:
        exact = len(name) > 2 and name[0] == name[-1] and name[0] in '"`'
        return exp.to_identifier(
            name[1:-1].replace(name[0] * 2, name[0]) if exact else name, quoted=exact or None
        )

    def column(name: str) -> exp.Expr:
        first, *fields = map(identifier, _field_path(name, dialect))
        found: exp.Expr = exp.column(first, table="source")
        for field in fields:
            if dialect == "snowflake":
                found = exp.Bracket(this=found, expressions=[exp.Literal.string(field.name)])
            else:
                parent = exp.Paren(this=found) if dialect == "postgres" else found
                found = exp.Dot(this=parent, expression=field)
        return found

    columns = {
        "arm": query.arm,
        "y": query.metric,
        "unit": query.unit,
        "d": query.per,
        "kept": query.keep and query.keep[0],
    }
    columns |= {f"x{n}": name for n, name in enumerate(query.covariates, 1)}
    tree = parse_one(_template(query))
    for place in list(tree.find_all(exp.Placeholder)):
        if place.name == "value" and query.keep:
            place.replace([exp.Literal.string(each) for each in _spellings(query.keep[1])])
        else:
            place.replace(column(columns[place.name] or ""))
    source = next(table for table in tree.find_all(exp.Table) if table.name == "users_table")
    for part, name in zip(
        ("this", "db", "catalog"), reversed(_table_parts(query.table)), strict=False
    ):
        # BigQuery alone tells tables apart by their case.
        source.set(part, named := identifier(name))
        named.meta["case_sensitive"] = dialect == "bigquery"
    return normalize_identifiers(tree, dialect=dialect).sql(dialect, identify=True, pretty=True)


def _spellings(value: str) -> list[str]:
    """A filter's value, in each way that an engine may print it: 1 is also 1.00, and true."""
    text = value.strip().lower()
    if whole := re.fullmatch(r"(\d+)(\.0+)?", text):
        text = whole[1]
    decimals = [f"{text}.{'0' * digits}" for digits in range(1, MOST_DECIMALS + 1)] if whole else []
    boolean = {"1": ["true"], "t": ["true"], "0": ["false"], "f": ["false"]}.get(text, [])
    return [text, *boolean, *decimals]


def _field_path(name: str, dialect: Dialect) -> list[str]:
    """A column's name, then those of any fields within it."""
    if re.fullmatch(r'"[^"]+"(\."[^"]+")+', name):
        return re.findall(r'"[^"]+"', name)
    return name.split(".") if dialect == "bigquery" and name[0] not in '"`' else [name]


def _table_parts(table: str) -> list[str]:
    """Split at the dots, except within double quotes. BigQuery puts one pair of backticks around all."""
    parts = next(csv.reader([table.replace("`", "")], delimiter="."))
    if not 1 <= len(parts) <= 3 or not all(parts):
        raise DataError("Give the table as name, schema.name or catalog.schema.name.")
    return [f'"{part}"' if f'"{part}"' in table else part for part in parts]


def _check(query: Query, dialect: Dialect) -> None:
    if dialect not in DIALECTS.values():
        raise DataError(
            f"The dialect must be one of {', '.join(DIALECTS.values())}, not {dialect!r}."
        )
    if query.rule not in (None, "any", "sum", "mean") or query.blanks not in (
        None,
        "zero",
        "unmeasured",
    ):
        raise DataError("The rule must be any, sum or mean, and blanks must be zero or unmeasured.")
    if not (query.table and query.arm and query.metric):
        raise DataError("Name the table, its arm column and its metric column.")
    if len(query.covariates) > MOST_COVARIATES:
        raise DataError(f"The query takes at most {MOST_COVARIATES} covariates.")
    names = [
        name for name in (query.arm, query.metric, query.unit, query.per, *query.covariates) if name
    ]
    if len(set(names)) < len(names):
        raise DataError("A column can have only one role.")
    for name in (query.table, *names, *(query.keep or ())):
        # Some engines read these as escapes or variables even inside quotes.
        if "\\" in name or "${" in name or not name.isprintable():
            raise DataError(
                f"“{name}” holds a backslash, a control character or ${{, which a name cannot."
            )


def _template(query: Query) -> str:
    """The query with a placeholder for each name. Nothing that a user typed is in this text."""

    def words(column: str) -> str:
        return f"LOWER(TRIM(CAST(:{column} AS TEXT)))"

    yes, no, missing, no_id = (
        tuple(word for word in each if word.isascii() and "\\" not in word)
        for each in (YES, NO, MISSING, NO_ID)
    )

    def number(column: str, name: str | None) -> str:
        if name not in query.yes_or_no:
            return f"CAST(:{column} AS DOUBLE) AS raw_{column}"
        # Any other value must be a number, such as 1.00, or the engine stops with an error.
        text = words(column)
        return (
            f"CAST(CASE WHEN {text} IN {yes} THEN '1' WHEN {text} IN {no} THEN '0' "
            f"WHEN {text} NOT IN {missing} THEN {text} END AS DOUBLE) AS raw_{column}"
        )

    outcomes, xs = query.outcomes, [f"x{n}" for n in range(1, len(query.covariates) + 1)]
    names = [query.metric, *([query.per] if query.per else []), *query.covariates]
    blank = " OR ".join(f"raw_{each} IS NULL" for each in outcomes)
    settled = (
        "COALESCE(raw_{}, 0)"
        if query.blanks == "zero"
        else f"CASE WHEN NOT ({blank}) THEN raw_{{}} END"
    )
    row = {
        "label": "raw_label",
        "row_count": "1",
        "blank_count": f"CASE WHEN {blank} THEN 1 ELSE 0 END",
    }
    row |= {each: settled.format(each) for each in outcomes} | {x: f"raw_{x}" for x in xs}
    unit_id = grouping = ""
    if query.unit:
        combine = {
            "any": "MAX(CASE WHEN {0} <> 0 THEN 1 WHEN {0} = 0 THEN 0 END)",
            "sum": "SUM({})",
            "mean": "AVG({})",
        }
        ways = (
            {"label": "MIN({})"}
            | dict.fromkeys(outcomes, combine[query.applied_rule])
            | dict.fromkeys(xs, "AVG({})")
        )
        row = {name: ways.get(name, "SUM({})").format(value) for name, value in row.items()}
        row["arm_key"] = (
            "CASE WHEN raw_id IS NOT NULL AND MIN(raw_arm) = MAX(raw_arm) THEN MIN(raw_arm) END"
        )
        row["in_several_arms"] = (
            "CASE WHEN raw_id IS NOT NULL AND MIN(raw_arm) <> MAX(raw_arm) THEN 1 ELSE 0 END"
        )
        unit_id = (
            f", CASE WHEN {words('unit')} NOT IN {no_id} THEN "
            "TRIM(CAST(:unit AS TEXT)) END AS raw_id"
        )
        grouping = "GROUP BY raw_id"
    else:
        row |= {"arm_key": "raw_arm", "in_several_arms": "0"}

    # A covariate counts only where the metric does, so that every aggregate covers the same users.
    # Centring it keeps its digits, and makes 0 the mean that fills a NULL.
    filled = {each: each for each in outcomes} | {x: f"COALESCE({x} - fill_{x}, 0)" for x in xs}
    filled |= {f"m{x[1:]}": f"CASE WHEN {x} IS NULL THEN 1 ELSE 0 END" for x in xs}
    values = ", ".join(
        f"CAST(CASE WHEN y IS NOT NULL THEN {value} END AS DOUBLE) AS v_{name}"
        for name, value in filled.items()
    )
    means = ", ".join(f"AVG(v_{each}) AS mean_{each}" for each in query.variables)
    pairs = combinations_with_replacement(query.variables, 2)
    covariances = ", ".join(
        f"COVAR_SAMP(v_{one}, v_{other}) AS cov_{one}_{other}" for one, other in pairs
    )
    return f"""
        WITH ab_rows AS (
            SELECT NULLIF(TRIM(CAST(:arm AS TEXT)), '') AS raw_label,
                NULLIF({words("arm")}, '') AS raw_arm,
                {", ".join(map(number, outcomes + xs, names, strict=True))} {unit_id}
            FROM users_table AS source {f"WHERE {words('kept')} IN (:value)" if query.keep else ""}
        ), ab_units AS (
            SELECT {", ".join(f"{value} AS {name}" for name, value in row.items())} FROM ab_rows {grouping}
        ), ab_whole AS (
            SELECT SUM(row_count) AS all_rows, SUM(in_several_arms) AS all_in_several_arms,
                COUNT(DISTINCT arm_key) AS all_arms
                {"".join(f", AVG({x}) AS fill_{x}" for x in xs)}
            FROM ab_units
        ), ab_filled AS (
            SELECT arm_key, label, row_count, blank_count, all_rows, all_in_several_arms, all_arms, {values}
            FROM ab_units CROSS JOIN ab_whole WHERE arm_key IS NOT NULL
        )
        SELECT MIN(label) AS arm, COUNT(*) AS units, COUNT(v_y) AS measured, SUM(row_count) AS rows_used,
            SUM(blank_count) AS blank_rows, SUM(CASE WHEN v_y NOT IN (0, 1) THEN 1 ELSE 0 END) AS not_0_or_1,
            AVG(ABS(v_y)) AS size_y, {means}, {covariances},
            MAX(all_rows) AS rows_in, MAX(all_in_several_arms) AS in_two_arms,
            MAX(all_arms) AS arms, CAST(1 AS DOUBLE) / {PROBE} AS probe, '{query.stamp}' AS stamp
        FROM ab_filled GROUP BY arm_key ORDER BY arm_key
    """
