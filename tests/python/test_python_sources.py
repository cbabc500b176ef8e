import pytest
from pyspark.errors import PythonException
from pyspark.sql import datasource


def test_a_reader_is_offered_filters(spark):
    class Reader(datasource.DataSourceReader):
        def pushFilters(self, filters):
            self.offered = repr(filters)
            return []

        def read(self, partition):
            yield 5, self.offered

    class Offers(datasource.DataSource):
        def reader(self, schema):
            return Reader()

    spark.conf.set("spark.sql.python.filterPushdown.enabled", "true")
    spark.dataSource.register(Offers)
    (row,) = spark.read.format("Offers").schema("n int, text string").load().where("2 < n").collect()
    assert row.text == repr([datasource.IsNotNull(("n",)), datasource.GreaterThan(("n",), 2)])


def test_a_write_commits_or_aborts(spark, tmp_path):
    class Writer(datasource.DataSourceWriter):
        def write(self, rows):
            message = datasource.WriterCommitMessage()
            message.total = sum(6 // row.id for row in rows)
            return message

        def commit(self, messages):
            (tmp_path / "committed").write_text(repr([message.total for message in messages]))

        def abort(self, messages):
            (tmp_path / "aborted").write_text(repr([message and message.total for message in messages]))

    class Totals(datasource.DataSource):
        def writer(self, schema, overwrite):
            return Writer()

    spark.dataSource.register(Totals)
    spark.range(1, 3, 1, 2).write.format("Totals").mode("append").save()
    with pytest.raises(PythonException, match="ZeroDivisionError"):
        spark.range(0, 2, 1, 2).write.format("Totals").mode("append").save()
    assert (tmp_path / "committed").read_text() == "[6, 3]"
    # Spark does not wait for the other partition, so it may have no message for that either.
    assert (tmp_path / "aborted").read_text() in ("[None, 6]", "[None, None]")
