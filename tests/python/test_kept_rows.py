"""What Spark cannot answer for us about caches and checkpoints: when they are read, and that they spill."""

from pyspark.sql import functions as F
from servers import Server


def plan_of(frame):
    return frame._explain_string()


def test_checkpoint_needs_no_folder(spark, tmp_path):
    path = tmp_path / "rows"
    spark.range(5).write.parquet(str(path))
    kept = spark.read.parquet(str(path)).checkpoint()
    path.rename(tmp_path / "gone")
    assert sorted(row.id for row in kept.collect()) == [0, 1, 2, 3, 4]


def test_kept_rows_may_exceed_memory():
    rows = 12_000_000  # 96 MB
    with Server("--memory-limit", "64MiB") as server, server.session() as spark:
        for kept in (spark.range(rows).localCheckpoint(), spark.range(rows).cache()):
            assert kept.agg(F.sum("id")).first()[0] == rows * (rows - 1) // 2


def test_cache_fixes_random_values_until_it_is_dropped(spark):
    frame = spark.sql("SELECT uuid() AS token, current_timestamp() AS at FROM range(3)").cache()
    first = frame.collect()
    assert frame.collect() == first
    assert [row[:2] for row in frame.withColumn("one", F.lit(1)).collect()] == [row[:] for row in first]
    frame.unpersist()
    assert frame.collect() != first


def test_cache_outlasts_the_one_it_was_made_from(spark):
    inner = spark.range(5).withColumn("a", F.expr("uuid()")).cache()
    outer = inner.withColumn("b", F.col("id") + 1).cache()
    rows = outer.collect()
    inner.unpersist()
    assert outer.collect() == rows
    assert "cache (5 rows)" in plan_of(outer.where("b > 2"))


def test_cache_serves_an_equal_frame_and_a_view(spark):
    def make():
        return spark.range(7).where("id > 1").selectExpr("id * 2 AS twice")

    make().createTempView("doubled")
    assert make().cache().count() == 5
    assert "cache (5 rows)" in plan_of(make())
    assert "cache (5 rows)" in plan_of(spark.sql("SELECT * FROM range(9) WHERE id IN (TABLE doubled)"))


def test_a_write_makes_the_cache_stale(spark, tmp_path):
    path = str(tmp_path / "rows")
    spark.range(3).write.parquet(path)
    frame = spark.read.parquet(path).cache()
    assert frame.count() == 3
    spark.range(2).write.mode("append").parquet(path)
    assert frame.count() == 5
    assert "cache (5 rows)" in plan_of(frame)


def test_a_cached_table_shows_another_programs_changes_after_refresh(spark, tmp_path):
    spark.sql(f"CREATE TABLE lines (value STRING) USING text LOCATION '{tmp_path}'")
    spark.sql("INSERT INTO lines VALUES ('own')")
    spark.sql("CACHE TABLE lines")
    (tmp_path / "other.txt").write_text("other")
    assert spark.table("lines").count() == 1
    spark.catalog.refreshTable("lines")
    assert spark.table("lines").count() == 2
    spark.createDataFrame([("more",)]).write.insertInto("lines")
    assert spark.table("lines").count() == 3
    spark.sql("DROP TABLE lines")


def test_a_filter_may_reach_below_the_cached_columns(spark):
    frame = spark.range(4).selectExpr("id * 2 AS twice").cache()
    assert frame.count() == 4
    assert [row.twice for row in frame.where("id > 1").collect()] == [4, 6]
