"""Joins, subqueries, aggregates, sorts and windows on random tables, against DuckDB as the model."""

import os

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from random_queries import TABLES, Queries, make_table

EFFORT = int(os.environ.get("SKIFF_TEST_EFFORT", "1"))
CRAMPED = {"skiff.batchRows": "3", "skiff.forceSpill": "true"}


def comparable(table, ordered):
    table = pa.table(table.columns, names=[str(n) for n in range(table.num_columns)])
    if not ordered:
        table = table.sort_by([(name, "ascending") for name in table.column_names])
    return [column.cast(pa.string()).combine_chunks() for column in table.columns]


@pytest.mark.parametrize(
    ("sizes", "settings", "count"),
    [
        pytest.param((9, 30, 0), {}, 100, id="empty"),
        pytest.param((12, 40, 25), {}, 300, id="small"),
        pytest.param((12, 40, 25), CRAMPED, 200, id="cramped"),
        pytest.param((12, 40, 25), {"skiff.optimizer": "false"}, 100, id="unoptimized"),
        pytest.param((3000, 150_000, 70_000), {}, 60, id="threaded"),
        pytest.param((3000, 150_000, 70_000), {"skiff.forceSpill": "true"}, 20, id="threaded-spilled"),
    ],
)
def test_random_queries(spark, tmp_path, sizes, settings, count):
    for key, value in settings.items():
        spark.conf.set(key, value)
    model = duckdb.connect()
    for seed, (name, rows) in enumerate(zip(TABLES, sizes, strict=True)):
        table = make_table(seed, rows)
        pq.write_table(table, tmp_path / name, row_group_size=max(rows // 4, 5))
        spark.read.parquet(str(tmp_path / name)).createOrReplaceTempView(name)
        model.from_arrow(table).create(name)
    for seed in range(count * EFFORT):
        text, ordered = Queries(f"{count} {seed}", large=max(sizes) > 1000).query()
        expected = comparable(model.sql(text).to_arrow_table(), ordered)
        assert comparable(spark.sql(text).toArrow(), ordered) == expected, text
