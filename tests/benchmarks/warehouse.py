"""The query on a very large table in DuckDB: `make bench PARTS=warehouse`."""

import time

import duckdb

import data


def run(rows=100_000_000):
    connection = duckdb.connect()
    connection.sql(f"""
        CREATE TABLE test AS SELECT range // 4 AS user_id, ['A', 'B'][1 + range // 4 % 2] AS arm,
            hash(range // 4) % 10 AS before, (before * random())::INT AS orders FROM range({int(rows)})
    """)
    for unit, meaning in ((None, "a row a user"), ("user_id", "four rows a user")):
        query, start = (
            data.Query("test", "arm", "orders", unit, covariates=("before",), rule="sum"),
            time.perf_counter(),
        )
        printed = connection.sql(data.write_query(query, "duckdb")).df().to_csv(index=False)
        print(
            f"{meaning}: {time.perf_counter() - start:.1f} s. "
            f"{data.read_paste(printed, query).account}"
        )
