"""The benchmark's queries at a small scale, against DuckDB."""

import pytest

from bench import workload
from bench.answers import difference
from bench.dataframe_queries import DATAFRAME_QUERIES
from bench.engines import open_sql

TEXTS = workload.query_texts(None)
SETTINGS = {
    "default": {},
    "cramped": {"skiff.batchRows": "100", "skiff.forceSpill": "true"},
}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return workload.make_tables(tmp_path_factory.mktemp("tpch"), 0.05)


@pytest.fixture(scope="module")
def answers(tables):
    with open_sql("duckdb", tables, threads=1) as run:
        return {query: run(text) for query, text in TEXTS.items()}


@pytest.fixture(params=SETTINGS)
def tpch(request, spark, tables):
    for key, value in SETTINGS[request.param].items():
        spark.conf.set(key, value)
    for name, file in tables.items():
        spark.read.parquet(str(file)).createTempView(name)
    return spark


@pytest.mark.parametrize("query", TEXTS)
def test_sql(tpch, answers, query):
    assert answers[query].num_rows > 0
    assert difference("skiff", query, tpch.sql(TEXTS[query]).toArrow(), answers[query]) is None


@pytest.mark.parametrize("query", DATAFRAME_QUERIES)
def test_dataframe(tpch, answers, query):
    assert difference("skiff", query, DATAFRAME_QUERIES[query](tpch).toArrow(), answers[query]) is None
