"""What a write leaves on disk. tests/dataframe/files.df compares the rest with Spark."""

import pyarrow.parquet as pq
import pytest
from pyspark.errors import PySparkException


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("partition_by", [[], ["half"]])
@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_a_failed_write_leaves_everything_as_it_was(spark, tmp_path, mode, partition_by):
    out = str(tmp_path / "out")
    spark.range(5).selectExpr("id", "id % 2 half").write.parquet(out, partitionBy=partition_by)
    before = tree(tmp_path)
    failing = spark.range(0, 3_000_000, 1, 6).selectExpr("id div (2999999 - id) id", "id % 2 half")
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        failing.write.parquet(out, mode=mode, partitionBy=partition_by)
    assert tree(tmp_path) == before


def test_a_folder_can_be_overwritten_from_itself_through_a_link(spark, tmp_path):
    spark.range(3).write.parquet(str(tmp_path / "real"))
    link = tmp_path / "link"
    link.symlink_to("real")
    spark.read.parquet(str(link)).selectExpr("id + 10 id").write.parquet(str(link), mode="overwrite")
    assert link.is_symlink()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "real"]
    assert sorted(pq.read_table(tmp_path / "real")["id"].to_pylist()) == [10, 11, 12]


def test_one_partition_is_one_file_in_order_with_statistics(spark, tmp_path):
    rows = 5_000_000
    spark.range(rows).selectExpr("id", "nullif(id % 7, 0) r").coalesce(1).write.parquet(str(tmp_path / "out"))
    (path,) = (tmp_path / "out").glob("*.parquet")
    file = pq.ParquetFile(path)
    assert file.num_row_groups > 1
    assert (file.read(["id"])["id"].to_numpy() == range(rows)).all()
    first = 0
    for group in map(file.metadata.row_group, range(file.num_row_groups)):
        ids, remainders = group.column(0), group.column(1)
        assert (ids.statistics.min, ids.statistics.max) == (first, first + group.num_rows - 1)
        assert remainders.statistics.null_count == len(range(-first % 7, group.num_rows, 7))
        assert (ids.has_dictionary_page, remainders.has_dictionary_page) == (False, True)
        first += group.num_rows


def test_thousands_of_partition_folders_get_one_file_each(spark, tmp_path):
    frame = spark.range(0, 30_000, 1, 1).selectExpr("id", "id % 3000 p")
    frame.write.partitionBy("p").parquet(str(tmp_path / "out"))
    assert len(list((tmp_path / "out").glob("p=*/*.parquet"))) == 3000
    assert spark.read.parquet(str(tmp_path / "out")).where("id % 3000 = p").count() == 30_000


def test_a_partition_value_cannot_leave_the_folder(spark, tmp_path):
    frame = spark.createDataFrame([(1, "../../up"), (2, "/root")], "v int, p string")
    frame.write.partitionBy("p").parquet(str(tmp_path / "out"))
    assert {path.parent.parent for path in tmp_path.rglob("*.parquet")} == {tmp_path / "out"}
    assert sorted(spark.read.parquet(str(tmp_path / "out")).collect()) == frame.collect()


def test_a_path_that_cannot_be_written_is_named(spark, tmp_path):
    (tmp_path / "file").write_text("kept")
    with pytest.raises(PySparkException, match="TASK_WRITE_FAILED.*file/out"):
        spark.range(1).write.parquet(str(tmp_path / "file" / "out"))
    assert (tmp_path / "file").read_text() == "kept"


def test_encryption_is_refused_and_not_ignored(spark, tmp_path):
    with pytest.raises(PySparkException, match="parquet.encryption.footer.key"):
        spark.range(1).write.option("parquet.encryption.footer.key", "k").parquet(str(tmp_path / "out"))
    assert not list(tmp_path.iterdir())
