"""What a data engineer would do instead: read a log, and only add up each model's cost and passes.

Usage: group_by.py DuckDB|Polars|pandas FILE
"""

import sys


def duckdb_sums(path):
    import duckdb

    duckdb.sql("SET enable_progress_bar = false")
    query = "SELECT model, sum(cost_usd) / sum(passed::INT) AS each FROM '{}' GROUP BY model ORDER BY each"
    return duckdb.sql(query.format(path.replace("'", "''"))).fetchall()


def polars_sums(path):
    import polars

    rows = polars.scan_csv(path) if path.endswith(".csv") else polars.scan_ndjson(path)
    each = polars.col("cost_usd").sum() / polars.col("passed").sum()
    return rows.group_by("model").agg(each=each).sort("each").collect(engine="streaming").rows()


def pandas_sums(path):
    import pandas

    frame = pandas.read_csv(path) if path.endswith(".csv") else pandas.read_json(path, lines=True)
    sums = frame.groupby("model")[["cost_usd", "passed"]].sum()
    return (sums.cost_usd / sums.passed).sort_values()


if __name__ == "__main__":
    print({"DuckDB": duckdb_sums, "Polars": polars_sums, "pandas": pandas_sums}[sys.argv[1]](sys.argv[2]))
