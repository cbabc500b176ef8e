"""What the optimizer and the runtime filters do, as EXPLAIN ANALYZE shows it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 400_000


@pytest.fixture
def explain(spark, tmp_path):
    ids = np.arange(ROWS)
    tables = {
        "sales": {"id": ids, "shop": ids * 7 % 1000, "amount": ids % 13},
        "shops": {"shop": ids[:1000], "town": ids[:1000] % 50},
        "towns": {"town": ids[:50], "name": [f"town {n}" for n in range(50)]},
    }
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), tmp_path / name, row_group_size=20_000)
        spark.read.parquet(str(tmp_path / name)).createOrReplaceTempView(name)

    def run(query):
        lines = spark.sql(f"EXPLAIN ANALYZE {query}").first()[0].splitlines()[1:]
        return [re.sub(r"#\d+|parquet \S*/", "", line).strip() for line in lines if line.strip()]

    return run


def operators(plan):
    return [line.split()[0] for line in plan if not line.startswith("Project")]


def rows_from(plan, start):
    return [int(re.search(r"\{(\d+) rows", line)[1]) for line in plan if line.startswith(start)]


def test_small_tables_join_first_and_their_keys_filter_the_scan(explain):
    plan = explain(
        "SELECT sum(amount) FROM towns t, sales s, shops p "
        "WHERE s.shop = p.shop AND p.town = t.town AND name = 'town 7'"
    )
    assert [line.split()[1] for line in plan if line.startswith("Scan")] == ["sales", "shops", "towns"]
    assert rows_from(plan, "Scan sales [shop, amount]") == [ROWS // 50]


def test_keys_filter_a_decorrelated_aggregate(explain):
    plan = explain(
        "SELECT shop FROM shops p WHERE town = 3 "
        "AND 5 < (SELECT avg(amount) FROM sales s WHERE s.shop = p.shop)"
    )
    assert rows_from(plan, "Scan sales") == [ROWS // 50]


def test_common_terms_of_an_or_become_join_keys(explain):
    plan = explain(
        "SELECT id FROM sales s, shops p WHERE (s.shop = p.shop AND town = 1 AND amount = 2) "
        "OR (s.shop = p.shop AND town = 2 AND amount = 3)"
    )
    assert rows_from(plan, "Filter ((town = 1L) OR (town = 2L))") == [40]


def test_a_filter_turns_an_outer_join_inner(explain):
    plan = explain("SELECT id FROM sales LEFT JOIN shops USING (shop) WHERE town = 1")
    assert any(line.startswith("Join inner") for line in plan)


def test_the_top_rows_so_far_filter_the_scan(explain):
    assert rows_from(explain("SELECT * FROM sales ORDER BY id LIMIT 5"), "Scan")[0] < ROWS / 4


def test_a_rollup_aggregates_before_it_expands(explain):
    plan = explain("SELECT amount, avg(id) FROM sales GROUP BY ROLLUP (amount)")
    assert rows_from(plan, "Expand") == [26]


def test_an_aggregate_moves_below_a_join_that_keeps_its_rows(explain, spark):
    query = (
        "SELECT town, count(id), avg(amount) FROM shops p "
        "LEFT JOIN sales s ON p.shop = s.shop AND s.shop < 990 GROUP BY town"
    )
    assert rows_from(explain(query), "Join") == [1000]
    optimized = sorted(spark.sql(query).collect())
    spark.conf.set("skiff.optimizer", "false")
    assert optimized == sorted(spark.sql(query).collect())


def test_an_aggregate_used_twice_runs_once(explain):
    plan = explain(
        "WITH totals AS (SELECT shop, sum(id) AS total FROM sales GROUP BY shop) "
        "SELECT shop FROM totals WHERE total = (SELECT max(total) FROM totals)"
    )
    assert sum(line.startswith("Scan") and "rows" in line for line in plan) == 1


def test_unobserved_sorts_and_repartitions_go(explain):
    plan = explain("SELECT count(*) FROM (SELECT /*+ REPARTITION(9) */ * FROM sales ORDER BY amount)")
    assert operators(plan) == ["Aggregate", "Scan"]
