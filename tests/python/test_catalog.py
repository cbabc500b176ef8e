"""What the recorded cases cannot show: the warehouse folder, restarts and a second process."""

import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark.errors import PySparkException
from servers import Server


@contextlib.contextmanager
def session_in(warehouse):
    with Server("--conf", f"spark.sql.warehouse.dir={warehouse}") as server:
        with server.session() as spark:
            yield spark


def values(spark, query):
    return [row[0] for row in spark.sql(query).collect()]


def test_nothing_is_created_until_something_is_stored(tmp_path):
    with session_in(tmp_path / "warehouse") as spark:
        spark.sql("CREATE TEMP VIEW v AS SELECT 1 AS a")
        spark.sql("DROP TABLE IF EXISTS t")
        spark.sql("CREATE DATABASE IF NOT EXISTS default")
        assert values(spark, "SHOW DATABASES") == ["default"]
    assert not list(tmp_path.iterdir())


def test_definitions_outlast_a_restart(tmp_path):
    with session_in(tmp_path) as spark:
        spark.sql("CREATE DATABASE d")
        spark.sql('CREATE TABLE d.t (a CHAR(3) COMMENT "it\'s; --", p INT) PARTITIONED BY (p)')
        spark.sql("INSERT INTO d.t VALUES ('x', 1)")
        spark.sql("CREATE FUNCTION d.f(x STRING) RETURN x || '!'")
        spark.sql("CREATE VIEW d.v AS SELECT d.f(a) AS a FROM d.t")
    with session_in(tmp_path) as spark:
        assert values(spark, "SELECT * FROM d.v") == ["x  !"]
        assert spark.catalog.listColumns("d.t")[0].description == "it's; --"


def test_inserts_of_one_size_keep_their_order(spark):
    spark.sql("CREATE TABLE in_order (a INT)")
    for number in range(10):
        spark.sql(f"INSERT INTO in_order VALUES ({number})")
    found = values(spark, "SELECT * FROM in_order")
    spark.sql("DROP TABLE in_order")
    assert found == list(range(10))


def test_two_processes_lose_nothing(tmp_path):
    def fill(spark, side):
        spark.sql("CREATE TABLE IF NOT EXISTS t (a INT, p STRING) PARTITIONED BY (p)")
        for n in range(15):
            spark.sql(f"INSERT INTO t VALUES ({n}, '{side}{n}')")
            spark.sql(f"ALTER TABLE t SET TBLPROPERTIES ({side}{n} = {n})")

    with session_in(tmp_path) as left, session_in(tmp_path) as right:
        left.sql("CREATE TABLE t (a INT, p STRING) PARTITIONED BY (p)")
        with ThreadPoolExecutor() as pool:
            list(pool.map(fill, [left, right], "lr"))
        assert left.table("t").count() == 30
        assert len(values(right, "SHOW TBLPROPERTIES t")) == 30


def test_a_failed_write_changes_nothing(tmp_path):
    failing = "SELECT CAST(1 / id AS INT) AS a FROM range(3)"
    with session_in(tmp_path) as spark:
        spark.sql("CREATE TABLE t AS SELECT 7 AS a")
        for statement in (f"INSERT OVERWRITE t {failing}", f"CREATE TABLE u AS {failing}"):
            with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
                spark.sql(statement)
        spark.sql("INSERT OVERWRITE t SELECT a + 1 FROM t")
        assert values(spark, "SELECT * FROM t") == [8]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["_skiff_catalog.sqlite", "t"]


def test_files_that_are_not_the_catalogs_are_left_alone(tmp_path):
    with session_in(tmp_path / "warehouse") as spark:
        spark.sql(f"CREATE DATABASE d LOCATION '{tmp_path}/d'")
        spark.range(2).write.parquet(f"{tmp_path}/d/t")
        with pytest.raises(PySparkException, match="LOCATION_ALREADY_EXISTS"):
            spark.sql("CREATE TABLE d.t (a INT)")
        spark.sql(f"CREATE TABLE d.e USING parquet LOCATION '{tmp_path}/d/t'")
        spark.sql("DROP DATABASE d CASCADE")
        assert spark.read.parquet(f"{tmp_path}/d/t").count() == 2


def test_a_later_format_is_refused(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "_skiff_catalog.sqlite")) as file:
        file.execute("PRAGMA user_version = 99")
    with session_in(tmp_path) as spark:
        with pytest.raises(PySparkException, match="later Skiff"):
            spark.sql("SHOW TABLES")
        assert values(spark, "SELECT abs(-1)") == [1]
