"""A server that is killed while it writes leaves the old rows or the new ones.

SKIFF_KILL_ROUNDS=100 gives a long run.
"""

import contextlib
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark.errors import PySparkException
from pyspark.sql.connect.session import SparkSession
from servers import Server

FOLDERS = 60


def write(spark, path, kind, version, first=0):
    rows = spark.range(first, first + FOLDERS, 1, 2).selectExpr("id", f"{version} AS version", "id AS p")
    if kind == "insert":
        rows.selectExpr("id", "version", "0 AS part", "p").createOrReplaceTempView("new_rows")
        spark.sql("INSERT OVERWRITE killed PARTITION (part = 0, p) SELECT id, version, p FROM new_rows")
        return
    writer = rows.write.partitionBy("p").mode("append" if kind == "append" else "overwrite")
    writer.option("partitionOverwriteMode", "dynamic" if kind == "dynamic" else "static").parquet(str(path))


def expected(old, kind, version, first):
    new = [(number, version) for number in range(first, first + FOLDERS)]
    kept = {"append": old, "dynamic": [row for row in old if row[0] < first]}
    return sorted(kept.get(kind, []) + new)


def contents(spark, path):
    return sorted(tuple(row) for row in spark.read.parquet(str(path)).select("id", "version").collect())


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKIFF_KILL_ROUNDS", "8"))))
def test_a_killed_write_leaves_the_old_or_the_new_rows(spark, tmp_path, seed):
    kind = ["append", "dynamic", "insert", "overwrite"][seed % 4]
    chance = random.Random(seed)
    path = tmp_path / "out"
    with Server() as victim:
        session = SparkSession(victim.url)
        session.client.set_retry_policies([])
        if kind == "insert":
            columns = "id LONG, version INT, part INT, p LONG"
            session.sql(f"CREATE TABLE killed ({columns}) PARTITIONED BY (part, p) LOCATION '{path}'")
        start = time.monotonic()
        write(session, path, kind, 1)
        seconds = time.monotonic() - start
        old = contents(spark, path)

        def write_again():
            with contextlib.suppress(PySparkException):
                write(session, path, kind, 2, FOLDERS // 2)

        writing = threading.Thread(target=write_again)
        writing.start()
        if seed // 4 % 2 == 0:
            time.sleep(chance.uniform(0, 1.2 * seconds))
        else:  # The moves take so little of the time that chance would seldom hit them.
            while writing.is_alive() and not os.path.exists(path / "._publishing"):
                pass
            time.sleep(chance.uniform(0, 0.001))
        victim.process.kill()
        victim.process.wait()
        writing.join()
        session.client.close()
    found = contents(spark, path)
    assert found in (old, expected(old, kind, 2, FOLDERS // 2))
    write(spark, path / "part=0" if kind == "insert" else path, "append", 3)
    assert contents(spark, path) == expected(found, "append", 3, 0)


def test_readers_see_whole_appends_of_several_writers(spark, tmp_path):
    write(spark, tmp_path, "append", 0)
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(write, spark, tmp_path, "append", version) for version in range(1, 9)]
        while not all(done.done() for done in writes):
            assert len(spark.read.parquet(str(tmp_path)).inputFiles()) % FOLDERS == 0
    assert spark.read.parquet(str(tmp_path)).count() == 9 * FOLDERS


def test_a_list_of_moves_cannot_reach_outside_its_folder(spark, tmp_path):
    write(spark, tmp_path / "out", "append", 0)
    (tmp_path / "kept").touch()
    (tmp_path / "out/._temporary-1").mkdir()
    (tmp_path / "out/._publishing").write_text("skiff-publication-1\0._temporary-1\0d\0../kept\0\0")
    with pytest.raises(PySparkException, match="_publishing is damaged"):
        contents(spark, tmp_path / "out")
    assert (tmp_path / "kept").exists()
