"""The query, run on real engines, against the file route on the same table."""

import contextlib
import io
import os
import subprocess
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from pytest import approx

import data
import stats
from data import Metric, Query, Roles

POSTGRES = os.environ.get("TEST_POSTGRES")
TYPES = {
    "user": "TEXT",
    "x:y": "TEXT",
    "=1+1": "BIGINT",
    "a[0]": "BOOLEAN",
    "pre.spend": "FLOAT8",
    "Seen Twice": "INT",
    'it"s': "TEXT",
}
BASE = Query("test results", "x:y", "=1+1", unit="user", covariates=("pre.spend",))
QUERIES = [
    replace(BASE, rule="sum", blanks="zero"),
    replace(
        BASE,
        rule="mean",
        blanks="unmeasured",
        covariates=("pre.spend", "a[0]"),
        yes_or_no=("a[0]",),
    ),
    replace(BASE, metric="a[0]", yes_or_no=("a[0]",), blanks="unmeasured"),
    replace(BASE, per="Seen Twice", blanks="unmeasured"),
    replace(BASE, unit=None, blanks="zero", keep=('it"s', "O'Brien")),
]


@pytest.fixture(scope="module")
def table():
    """Repeats, users in two arms, NULLs everywhere, booleans, huge numbers and awkward names."""
    rng = np.random.default_rng(0)
    user, habit = rng.integers(0, 900, 3000), rng.normal(size=900)
    arm = np.array(["Control", "new | page, v2"])[(user + (rng.random(3000) < 0.004)) % 2]
    columns = [
        pd.array([f"u{n}" for n in user], "string"),
        pd.array(
            [name.upper() + " " if n % 97 == 96 else name for n, name in enumerate(arm)], "string"
        ),
        pd.array(
            (1e9 * (4 + habit[user] + rng.normal(size=3000) + user % 2)).astype(np.int64), "Int64"
        ),
        pd.array(rng.random(3000) < 0.2, "boolean"),
        pd.array(np.where(user % 9, 1e6 + habit[user], np.nan), "Float64"),
        pd.array(rng.integers(1, 5, 3000), "Int32"),
        pd.array(rng.choice(["O'Brien", "other"], 3000), "string"),
    ]
    frame = pd.DataFrame(dict(zip(TYPES, columns, strict=True)))
    return frame.mask((rng.random(frame.shape) < 0.03) & (np.arange(3000) > 5)[:, None])


def on_duckdb(table, query):
    connection = duckdb.connect()
    connection.register(query.table, table)
    result = connection.sql(data.write_query(query, "duckdb"))
    with contextlib.redirect_stdout(io.StringIO()) as box:
        result.show(max_width=10_000, max_col_width=100)
    return [
        result.df().to_csv(index=False),
        result.df().to_csv(index=False, sep="\t"),
        box.getvalue(),
    ]


def on_postgres(table, query):
    columns = ", ".join(
        f'"{name.replace(chr(34), chr(34) * 2)}" {kind}' for name, kind in TYPES.items()
    )
    load = f'CREATE TEMP TABLE "{query.table}" ({columns});\nCOPY "{query.table}" FROM STDIN CSV;\n'
    script = (
        load
        + table.to_csv(index=False, header=False)
        + "\\.\n"
        + data.write_query(query, "postgres")
    )
    psql = ["psql", POSTGRES, "-qX", "-v", "ON_ERROR_STOP=1"]
    return [
        subprocess.run(
            psql + flags, input=script, text=True, stdout=subprocess.PIPE, check=True
        ).stdout
        for flags in ([], ["--csv"])
    ]


def on_spark(table, query):
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    spark = (
        builder.config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .getOrCreate()
    )
    kinds = {"TEXT": "STRING", "FLOAT8": "DOUBLE"}
    schema = ", ".join(f"`{name}` {kinds.get(kind, kind)}" for name, kind in TYPES.items())
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    spark.createDataFrame(rows, schema).createOrReplaceTempView(f"`{query.table}`")
    with contextlib.redirect_stdout(io.StringIO()) as grid:
        spark.sql(data.write_query(query, "spark")).show(100, truncate=False)
    return [grid.getvalue()]


def through_the_file(table, query):
    metric = Metric(query.metric, per=query.per)
    roles = Roles(query.arm, (metric,), query.covariates, query.unit, keep=query.keep)
    answers = {
        f"rule:{metric.name}": query.applied_rule,
        f"blanks:{metric.name}": query.blanks,
        "unit": "",
        "exposure": "",
        "event time": "",
        "covariate:a[0]": "mean",
    }
    prepared = data.prepare(
        data.read_text({"t.csv": table.to_csv(index=False).encode()}), roles, answers
    )
    control = next(arm for arm in prepared.arrays["arms"] if arm.lower() == "control")
    return prepared, stats.analyse(
        stats.Sample(**prepared.arrays), stats.Options(control)
    ).findings[0]


@pytest.mark.parametrize("query", QUERIES)
@pytest.mark.parametrize(
    "engine",
    [
        on_duckdb,
        pytest.param(
            on_postgres,
            marks=pytest.mark.skipif(not POSTGRES, reason="Set TEST_POSTGRES to a server's URL."),
        ),
        pytest.param(on_spark, marks=pytest.mark.spark),
    ],
)
def test_each_engine_gives_the_file_routes_answers_to_nine_digits(table, engine, query):
    prepared, expected = through_the_file(table, query)
    for printed in engine(table, query):
        pasted = data.read_paste(printed, query)
        control, treatment = (
            stats.linearise(stats.Moments(*arm), len(query.outcomes) - 1)
            for arm in pasted.moments.values()
        )
        plain, cuped = (
            stats.compare_moments(control.select(0), treatment.select(0)),
            stats.compare_moments(control, treatment),
        )
        for ours, theirs in ((plain, expected.plain), (cuped, expected.adjusted)):
            assert (ours.users_a, ours.users_b) == expected.users
            for name in ("value", "se", "low", "high"):
                assert getattr(ours.difference, name) == approx(
                    getattr(theirs.difference, name), rel=1e-9, abs=1e-9 * theirs.difference.se
                )
        assert (pasted.binary, pasted.in_two_arms) == (
            expected.binary,
            prepared.arrays["in_two_arms"],
        )
        assert pasted.account.startswith(prepared.account.split(" Left")[0]) or query.keep


@pytest.mark.parametrize("dialect", data.DIALECTS.values())
def test_a_name_is_only_ever_a_name(dialect):
    odd = ["x); DROP TABLE t; --", 'a"b`c', "read_csv('f')", "user"]
    query = Query("my schema.f(1)", *odd[:3], covariates=(odd[3],), keep=("k", "' OR 1=1 --"))
    (tree,) = sqlglot.parse(data.write_query(query, dialect), dialect)
    names = {
        column.name.lower()
        for column in tree.find_all(sqlglot.exp.Column)
        if column.table.lower() == "source"
    }
    assert names == {name.lower() for name in odd} | {"k"}
    assert all(identifier.quoted for identifier in tree.find_all(sqlglot.exp.Identifier))
    assert ("my schema", "f(1)") in {
        (each.db, each.name) for each in tree.find_all(sqlglot.exp.Table)
    }
    assert "' or 1=1 --" in {literal.name for literal in tree.find_all(sqlglot.exp.Literal)}


def test_a_plain_name_follows_the_engines_case_unless_quoted():
    sql = data.write_query(Query('Sales."Test 1"', "Arm", '"Orders"'), "postgres")
    assert '"sales"."Test 1"' in sql and '"source"."arm"' in sql and '"source"."Orders"' in sql


def test_a_cut_paste_is_refused(table):
    query = QUERIES[0]
    whole, _, _ = on_duckdb(table, query)
    frame = pd.read_csv(io.StringIO(whole))
    connection = duckdb.connect()
    connection.register(query.table, table)
    with contextlib.redirect_stdout(io.StringIO()) as narrow:
        connection.sql(data.write_query(query, "duckdb")).show(max_width=100)
    for paste in (
        frame.assign(mean_y="-1.23456789012345...").to_csv(index=False),
        frame.drop(columns="cov_y_x1").to_csv(index=False),
        frame.round(6).to_csv(index=False),
        frame.head(1).to_csv(index=False),
        frame.to_csv(index=False, header=False),
        whole[:-12],
        narrow.getvalue(),
    ):
        with pytest.raises(data.DataError, match="in full"):
            data.read_paste(paste, query)
    with pytest.raises(data.DataError, match="other settings"):
        data.read_paste(whole, QUERIES[1])


@pytest.mark.parametrize(
    ("query", "cause"),
    [(replace(BASE, rule="sum"), "NULL in"), (replace(BASE, blanks="zero"), "several rows")],
)
def test_a_rule_that_matters_must_be_chosen(table, query, cause):
    with pytest.raises(data.DataError, match=cause):
        data.read_paste(on_duckdb(table, query)[0], query)


@pytest.mark.parametrize(("kind", "typed"), [(float, "1"), (int, "1.0"), (int, "1")])
def test_a_filter_matches_a_whole_number_however_it_is_stored(kind, typed):
    wave = np.array([1, 1, 1, 1, 2, 10], kind)
    table = pd.DataFrame({"arm": list("aabbab"), "y": [1, 2, 3, 5, 8, 13], "wave": wave})
    query = Query("t", "arm", "y", keep=("wave", typed))
    assert data.read_paste(on_duckdb(table, query)[0], query).users == {"a": 2, "b": 2}


def run(select, query):
    connection = duckdb.connect()
    connection.sql(f"CREATE TABLE t AS SELECT 'arm ' || range % 2 AS arm, {select} FROM range(40)")
    return connection.sql(data.write_query(query, "duckdb")).df()


def means(select, query):
    pasted = data.read_paste(run(select, query).to_csv(index=False), query)
    return [(users, mean) for users, (mean, *_), _ in pasted.moments.values()]


@pytest.mark.parametrize("kind", ["DOUBLE", "DECIMAL(5, 2)", "INT", "BOOLEAN"])
def test_a_yes_or_no_column_is_read_however_it_is_stored(kind):
    query = Query("t", "arm", "y", yes_or_no=("y",))
    assert means(f"(range < 10)::INT::{kind} AS y", query) == [(20, 0.25)] * 2


@pytest.mark.parametrize(
    ("kind", "typed"),
    [("BOOLEAN", "t"), ("BOOLEAN", "1"), ("BOOLEAN", "TRUE"), ("DECIMAL(5, 2)", "1")],
)
def test_a_filter_matches_a_flag_however_it_is_stored(kind, typed):
    query = Query("t", "arm", "y", keep=("flag", typed))
    assert means(f"range AS y, (range < 4)::INT::{kind} AS flag", query) == [(2, 1), (2, 2)]


@pytest.mark.parametrize("select", ["NULL::INT AS y, range AS x", "range AS y, NULL::INT AS x"])
def test_a_column_that_is_all_null_is_refused(select):
    with pytest.raises(data.DataError, match="NULL in every row"):
        means(select, Query("t", "arm", "y", covariates=("x",), blanks="zero"))


def test_a_nested_field_and_a_bigquery_tables_case():
    sql = data.write_query(Query("Events", "arm", "ecommerce.revenue"), "bigquery")
    assert "`source`.`ecommerce`.`revenue`" in sql and "FROM `Events`" in sql
    query = Query("t", "arm", '"ecommerce"."revenue"')
    assert means("{'revenue': range} AS ecommerce", query) == [(20, 19), (20, 20)]


def test_a_paste_may_have_an_index_column_or_a_byte_order_mark():
    query = Query("t", "arm", "y")
    rows = run("range AS y", query)
    numbered = rows.set_axis(pd.RangeIndex(1, 3, name="Row"))
    for paste in (
        rows.to_csv(),
        rows.to_csv(sep="\t"),
        numbered.to_csv(sep="\t"),
        rows.to_string(float_format="{:.17g}".format),
        "\ufeff" + rows.to_csv(index=False),
    ):
        assert data.read_paste(paste, query).users == {"arm 0": 20, "arm 1": 20}
    with pytest.raises(data.DataError, match=r"rounded.* with a CSV download"):
        data.read_paste(rows.to_string(), query, "bigquery")


def test_the_query_says_how_much_of_an_amount_has_each_sign():
    query = Query("t", "arm", "y")
    rows = run("range - 10 AS y", query)
    assert data.read_paste(rows.to_csv(), query).totals == approx((380, 490))
    assert data.read_paste(rows.drop(columns="size_y").to_csv(), query).totals is None
