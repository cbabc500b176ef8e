"""What scans leave unread, and tables of many small files."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.errors import PySparkException
from servers import Server


def spoil_column(file, path):
    """Overwrites the pages of a leaf, so that reading it fails."""
    group = pq.read_metadata(file).row_group(0)
    chunk = next(c for c in map(group.column, range(group.num_columns)) if c.path_in_schema == path)
    with open(file, "r+b") as stored:
        stored.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
        stored.write(b"\xff" * chunk.total_compressed_size)


def test_fields_that_no_one_reads_stay_unread(spark, tmp_path):
    file = tmp_path / "f.parquet"
    rows = [{"a": 1, "b": {"c": "x", "d": [1]}, "e": 5}, {"a": 2, "b": None, "e": 6}, None]
    pq.write_table(pa.table({"id": [0, 1, 2], "s": rows}), file)
    spoil_column(file, "s.b.d.list.element")
    spark.read.parquet(str(file)).createOrReplaceTempView("t")
    for query, answer in {
        "SELECT s.b.c, s IS NULL FROM t ORDER BY s.a": [(None, True), ("x", False), (None, False)],
        "SELECT sum(t.s.e) FROM t JOIN t AS u ON t.s.a = u.id WHERE u.s.b IS NULL": [(11,)],
        "SELECT count(*) FROM t WHERE s IS NOT NULL": [(2,)],
    }.items():
        assert [tuple(row) for row in spark.sql(query).collect()] == answer
    for query in ["SELECT s.a, s.b FROM t", "SELECT s FROM t WHERE s.a = 1 UNION ALL SELECT s FROM t"]:
        with pytest.raises(PySparkException, match="FAILED_READ_FILE"):
            spark.sql(query).collect()


@pytest.mark.parametrize("kind", ["int", "long", "string"])
def test_a_bloom_filter_spares_a_row_group(spark, tmp_path, kind):
    out = str(tmp_path / "out")
    even = spark.range(0, 2000, 2, 1).selectExpr(f"cast(id AS {kind}) AS k")
    even.write.option("parquet.bloom.filter.enabled#k", "true").parquet(out)
    present, absent = (f"k IN (cast({n} AS {kind}), cast(501 AS {kind}))" for n in (1998, 1001))
    assert spark.read.parquet(out).where(present).count() == 1
    spoil_column(next((tmp_path / "out").glob("part-*")), "k")
    assert spark.read.parquet(out).where(absent).count() == 0
    with pytest.raises(PySparkException, match="FAILED_READ_FILE"):
        spark.read.parquet(out).where(present).count()


def test_many_small_files_may_differ_and_change(spark, tmp_path):
    for n in range(50):
        columns = {"a": [n] * 4, "b": ["x"] * 4} if n % 3 else {"c": [1.5] * 4, "a": [n] * 4}
        pq.write_table(pa.table(columns), tmp_path / f"{n}.parquet", row_group_size=3)
    table = spark.read.parquet(str(tmp_path), mergeSchema=True)
    totals = table.selectExpr("sum(a)", "count(b)", "count(c)", "count(DISTINCT _metadata.file_name)")
    assert tuple(totals.first()) == (4900, 132, 68, 50)
    pq.write_table(pa.table({"a": [-1]}), tmp_path / "0.parquet")
    assert tuple(totals.first()) == (4899, 132, 64, 50)
    (tmp_path / "1.parquet").write_text("no Parquet at all")
    with pytest.raises(PySparkException, match=r"FAILED_READ_FILE.*/1\.parquet"):
        totals.first()
    assert spark.read.option("ignoreCorruptFiles", True).parquet(str(tmp_path)).count() == 193


@pytest.mark.parametrize("source", ["parquet", "orc"])
def test_a_write_to_many_folders_holds_its_rows_in_little_memory(tmp_path, source):
    with Server("--memory-limit", "64m") as server, server.session() as spark:
        rows = spark.range(0, 200_000, 1, 1).selectExpr("id", "repeat('x', 50) AS s", "id % 70 AS p")
        rows.write.save(str(tmp_path / "out"), source, partitionBy="p")
        assert spark.read.load(str(tmp_path / "out"), source).exceptAll(rows).count() == 0
        assert spark.read.load(str(tmp_path / "out"), source).count() == 200_000
