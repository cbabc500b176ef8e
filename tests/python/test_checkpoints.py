"""What Spark cannot answer for us: checkpoints without a folder, and their bound."""

import gc

import pytest
from pyspark.errors import PySparkException
from servers import Server


def test_checkpoint_needs_no_folder(spark, tmp_path):
    path = tmp_path / "rows"
    spark.range(5).write.parquet(str(path))
    kept = spark.read.parquet(str(path)).checkpoint()
    path.rename(tmp_path / "gone")
    assert sorted(row.id for row in kept.collect()) == [0, 1, 2, 3, 4]


def test_checkpoints_count_against_the_bound_while_they_are_held():
    rows = 1_300_000  # 10 MB, of the 16 MiB that the session may hold.
    with Server("--memory-limit", "64MiB") as server, server.session() as spark:

        def assert_refused(count):
            with pytest.raises(PySparkException, match="LOCAL_RELATION_SIZE_LIMIT_EXCEEDED"):
                spark.range(count).localCheckpoint()

        assert_refused(10**12)
        kept = spark.range(rows).localCheckpoint()
        assert_refused(rows)
        kept.createTempView("kept")
        del kept
        gc.collect()
        assert_refused(rows)
        assert spark.table("kept").count() == rows
        spark.catalog.dropTempView("kept")
        assert spark.range(rows).localCheckpoint().count() == rows
