"""Operators whose state outgrows the memory limit."""

import pytest
from pyspark.errors import PySparkException
from servers import Server

ROWS = 2_000_000
# Every key is distinct, as the multiplier is prime, and takes some 50 bytes.
WIDE = f"(SELECT id, concat('a key that is too long to inline ', id * 7919 % {ROWS}) AS k FROM range({ROWS}))"


@pytest.fixture(scope="module")
def cramped():
    with Server("--memory-limit", "64MiB", "--threads", "2") as server, server.session() as spark:
        yield spark


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (f"SELECT count(*) FROM (SELECT k FROM {WIDE} GROUP BY k)", ROWS),
        (f"SELECT count(*) FROM {WIDE} a JOIN {WIDE} b ON a.k = b.k AND a.id <= b.id", ROWS),
        (f"SELECT sum(n) FROM (SELECT row_number() OVER (PARTITION BY k ORDER BY id) n FROM {WIDE})", ROWS),
        (f"SELECT id * 7919 % {ROWS} FROM {WIDE} ORDER BY k LIMIT 1 OFFSET {ROWS - 1}", 999_999),
    ],
    ids=["aggregate", "join", "window", "sort"],
)
def test_spills_and_finishes(cramped, query, expected):
    assert cramped.sql(query).first()[0] == expected
    assert "spilled" in cramped.sql(f"EXPLAIN ANALYZE {query}").first()[0]


def test_state_that_cannot_spill_fails_one_query(cramped):
    with pytest.raises(PySparkException, match="UNABLE_TO_ACQUIRE_MEMORY.*--memory-limit"):
        cramped.sql(f"SELECT max(n) FROM (SELECT rank() OVER (ORDER BY k) n FROM {WIDE})").collect()
    assert cramped.sql("SELECT count(*) FROM (SELECT DISTINCT id FROM range(100000))").first()[0] == 100_000
