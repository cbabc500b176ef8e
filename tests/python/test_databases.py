"""What Spark cannot answer for us about databases. tests/dataframe has its answers on types and options."""

import ast
import functools
import os
import re
import sqlite3
import threading
from pathlib import Path

import pytest
from pyspark.errors import PySparkException
from servers import ROOT, Server, wait_until

from bench.services import PASSWORD
from databases import Database, new_database

ODBC_DRIVER = Path("/usr/lib/x86_64-linux-gnu/odbc/psqlodbca.so")
AWKWARD = "a\"b`c'd; --"
ROWS = f"""SELECT id, if(id % 5 = 0, NULL, concat("it's \\\\ é ", repeat('x', id % 3 * 6000))) AS text,
    cast(id / 8 AS decimal(10, 3)) AS price, id / 7D AS ratio, DATE '2020-01-01' + int(id) AS day,
    timestamp_micros(1600000000123456 + id) AS moment, id % 2 = 0 AS flag, unhex(hex(id * 256)) AS bytes,
    id AS `{AWKWARD.replace("`", "``")}` FROM range(300)"""


@pytest.fixture
def postgres():
    return new_database("postgresql")


@pytest.fixture(params=["postgresql", "mysql", "sqlite", "odbc"])
def db(request, tmp_path):
    if request.param == "sqlite":
        run = sqlite3.connect(tmp_path / "d.db").executescript
        return Database(f"jdbc:sqlite:{tmp_path}/d.db", functools.partial(run), {})
    if request.param != "odbc":
        return new_database(request.param)
    if not ODBC_DRIVER.exists():
        pytest.skip("PostgreSQL's ODBC driver is not installed")
    behind = new_database("postgresql")
    host, port, name = re.split("[:/]", behind.url.partition("//")[2])
    url = f"jdbc:odbc:Driver={ODBC_DRIVER};Server={host};Port={port};Database={name}"
    url += ";BoolsAsChar=0;ByteaAsLongVarBinary=1"
    return Database(url, behind.run, behind.login)


def test_rows_round_trip(spark, db):
    rows = spark.sql(ROWS)
    db.write(rows, "t")
    assert db.read(spark, "t").sort("id").collect() == rows.collect()
    condition = rows.text.isin("it's \\ é ", "IT'S") & (rows.id > 200) & (rows.day.isNotNull())
    back = db.read(spark, "t")
    same = back.text.isin("it's \\ é ", "IT'S") & (back.id > 200) & (back.day.isNotNull())
    assert back.where(same).sort("id").collect() == rows.where(condition).collect() != []


@pytest.mark.parametrize(
    ("mode", "truncate"), [("append", "false"), ("overwrite", "false"), ("overwrite", "true")]
)
def test_a_failed_write_changes_nothing(spark, db, mode, truncate):
    db.write(spark.range(3), "t")
    failing = spark.range(200_000).selectExpr("id + 0 * (1 DIV (id - 199999)) AS id")
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        db.write(failing, "t", mode, truncate=truncate)
    assert sorted(row.id for row in db.read(spark, "t").collect()) == [0, 1, 2]


@pytest.mark.parametrize("truncate", ["false", "true"])
def test_a_table_can_be_overwritten_from_itself(spark, db, truncate):
    db.write(spark.range(3), "t")
    db.write(db.read(spark, "t").selectExpr("id + 1 AS id"), "t", "overwrite", truncate=truncate)
    assert sorted(row.id for row in db.read(spark, "t").collect()) == [1, 2, 3]


def test_every_postgres_type_round_trips(spark, postgres):
    cases = (ROOT / "tests/dataframe/postgres.df").read_text()
    values = {}
    for listed in re.findall(r"(?ms)^(?:scalars|arrays) = (\{.*?^\})", cases):
        values |= ast.literal_eval(listed)
    # Spark's types cannot hold all of these two.
    values |= {"numeric": "1.5", "timetz": "'12:34:56+00'"}
    values |= {"numeric(5,-2)": "12300", "time[]": "'{01:02:03}'"}  # Spark fails on these.
    postgres.run(re.search(r'(?s)db.run\("""(.*?)"""', cases)[1])
    columns = ", ".join(f"c{i} {kind.replace('serial', 'int')}" for i, kind in enumerate(values))
    postgres.run(f"CREATE TABLE t ({columns}); CREATE TABLE copy (LIKE t)")
    postgres.run(f"INSERT INTO t VALUES ({', '.join(values.values())}); INSERT INTO t DEFAULT VALUES")
    postgres.write(postgres.read(spark, "t"), "copy", "append")
    postgres.write(postgres.read(spark, "t"), "made")
    wanted = str(postgres.read(spark, "t").collect())  # As text, since NaN is not equal to itself.
    assert str(postgres.read(spark, "copy").collect()) == wanted
    assert (
        postgres.read(spark, "made").toArrow().to_string() == postgres.read(spark, "t").toArrow().to_string()
    )


def test_a_parallel_read_sees_one_moment(spark, postgres):
    rows = 300_000
    postgres.run(f"CREATE TABLE t AS SELECT n AS id, md5(n::text) AS pad FROM generate_series(1, {rows}) n")
    done = threading.Event()

    # Each step moves rows to the table's end, and adds the next ten.
    def change():
        for step in range(10**6):
            if done.is_set():
                return
            first = rows + step * 10
            postgres.run(
                f"BEGIN; UPDATE t SET pad = pad WHERE id % 100 = {step % 100};"
                f" INSERT INTO t SELECT n FROM generate_series({first + 1}, {first + 10}) n; COMMIT"
            )

    changer = threading.Thread(target=change)
    changer.start()
    try:
        counts = set()
        while len(counts) < 4:
            count, distinct, last = (
                postgres.read(spark, "t").selectExpr("count(*)", "count(DISTINCT id)", "max(id)").first()
            )
            assert count == distinct == last
            counts.add(count)
    finally:
        done.set()
        changer.join()
    backends = "(SELECT pg_backend_pid() AS pid, id FROM t) sub"
    split = postgres.read(
        spark, backends, partitionColumn="id", lowerBound="0", upperBound=str(rows), numPartitions="4"
    )
    assert split.select("pid").distinct().count() > 1


def test_only_what_the_database_decides_as_spark_is_pushed_down(spark, postgres):
    postgres.run(
        """CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        CREATE TABLE t (id int, word text COLLATE loose); INSERT INTO t VALUES (1, 'a'), (2, 'A'), (3, 'B')"""
    )
    table = postgres.read(spark, "t")
    for condition, ids in {"word = 'A'": [2], "word <> 'a'": [2, 3], "word < 'a'": [2, 3]}.items():
        assert [row.id for row in table.where(condition).collect()] == ids
        assert table.where(condition).limit(1).first().id == ids[0]
    assert 'WHERE ("id" > (1)) LIMIT 1' in table.where("id > 1 AND id < 3").limit(
        1
    )._explain_string().replace(' AND ("id" < (3))', "")


def test_cancelling_ends_the_databases_query(spark, postgres):
    sleeping = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"

    def interrupt():
        wait_until(lambda: postgres.run(sleeping) == "1")
        spark.interruptAll()

    threading.Thread(target=interrupt).start()
    with pytest.raises(PySparkException, match="OPERATION_CANCELED"):
        postgres.read(spark, "(SELECT pg_sleep(600)::text AS nap) sub").collect()
    wait_until(lambda: postgres.run(sleeping) == "0")


def test_no_password_is_shown(postgres, tmp_path):
    postgres.run("CREATE TABLE t AS SELECT 1 AS id")
    in_url = f"{postgres.url}?user=skiff&password={PASSWORD.replace(' ', '%20')}"
    log = (tmp_path / "log").open("w+")
    with Server(environment={"SKIFF_LOG_LEVEL": "info"}, stderr=log) as server, server.session() as spark:
        spark.sql(f"CREATE TEMP VIEW v USING jdbc OPTIONS (url '{in_url}', dbtable 't')")
        shown = []
        for frame in (postgres.read(spark, "t"), spark.read.jdbc(in_url, "t"), spark.table("v")):
            assert frame.count() == 1
            shown.append(frame._explain_string(mode="extended"))
        for url, table in ((in_url, "absent"), (in_url + "x", "t"), (in_url + "&odd=1", "t")):
            with pytest.raises(PySparkException) as failure:
                spark.read.jdbc(url, table).collect()
            shown.append(str(failure.value))
        shown.append(server.get("/api/status"))
    log.seek(0, os.SEEK_SET)
    assert "sesame" not in "".join([*shown, log.read()])
    assert "does not exist" in shown[3] and "authentication failed" in shown[4] and "odd" in shown[5]
