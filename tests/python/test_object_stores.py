"""Files in S3, Azure and Google Cloud Storage, and at web addresses."""

import functools
import http.server
import os
import ssl
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
from pyspark.errors import PySparkException
from servers import ENVIRONMENT, EXECUTABLE, ROOT, Server

from bench import services
from bench.proxy import Weather, proxy
from bench.services import HOST
from databases import new_database, running

WIDE = "SELECT id, sha2(string(id), 256) AS text, int(id % 3) AS p FROM range({})"
TOTALS = "count(*)", "sum(id)", "sum(hash(text, p))"


def use(spark, settings):
    for key, value in settings.items():
        spark.conf.set(key, value)


@pytest.fixture
def port():
    return running(services.s3)


@pytest.fixture
def s3(spark, port):
    use(spark, services.s3_settings(port))
    return f"s3a://bucket/{uuid.uuid4()}"


@pytest.fixture(params=["s3", "azure", "google"])
def folder(request, spark):
    if request.param == "s3":
        return request.getfixturevalue("s3")
    address = f"{HOST}:{running(getattr(services, request.param))}"
    if request.param == "google":
        use(spark, {"fs.gs.storage.root.url": f"http://{address}/", "fs.gs.auth.type": "UNAUTHENTICATED"})
        return f"gs://bucket/{uuid.uuid4()}"
    account, key = services.AZURE_ACCOUNT, services.AZURE_KEY
    pyarrow.fs.AzureFileSystem(
        account,
        account_key=key,
        blob_storage_authority=address,
        blob_storage_scheme="http",
        dfs_storage_authority=address,
        dfs_storage_scheme="http",
    ).create_dir("box")
    host = f"{account}.dfs.core.windows.net"
    use(spark, {f"fs.azure.account.key.{host}": key, "fs.azure.blob.endpoint": f"http://{address}/{account}"})
    return f"abfss://box@{host}/{uuid.uuid4()}"


def ids(spark, path):
    return sorted(row.id for row in spark.read.parquet(path).collect())


def keys_below(port, uri):
    selector = pyarrow.fs.FileSelector(uri.removeprefix("s3a://"), recursive=True, allow_not_found=True)
    return sorted(info.path for info in services.s3_files(port).get_file_info(selector) if info.is_file)


def test_save_modes_partitions_and_patterns(spark, folder):
    def write(first, end, **options):
        spark.range(first, end).selectExpr("id", "concat('a b+', id % 2) AS p").write.parquet(
            folder, partitionBy="p", **options
        )

    write(0, 4)
    with pytest.raises(PySparkException, match="PATH_ALREADY_EXISTS"):
        write(0, 4)
    write(4, 6, mode="append")
    write(6, 8, mode="ignore")
    assert ids(spark, folder) == [0, 1, 2, 3, 4, 5]
    assert ids(spark, f"{folder}/p={{a b+1,c}}/*.parquet") == [1, 3, 5]
    spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")
    write(9, 10, mode="overwrite")
    assert ids(spark, folder) == [0, 2, 4, 9]
    spark.read.parquet(folder).where("id > 0").write.parquet(folder, mode="overwrite")
    assert ids(spark, folder) == [2, 4, 9]
    with pytest.raises(PySparkException, match="PATH_NOT_FOUND"):
        ids(spark, folder[:-1])


# The emulator of Google's store takes an upload only in one piece.
@pytest.mark.parametrize("folder", ["s3", "azure"], indirect=True)
def test_files_of_several_parts(spark, folder):
    rows = spark.sql(WIDE.format(250_000)).coalesce(1)
    rows.write.parquet(folder)
    assert spark.read.parquet(folder).selectExpr(*TOTALS).first() == rows.selectExpr(*TOTALS).first()


@pytest.mark.parametrize(
    ("form", "codec"),
    [("csv", "none"), ("json", "gzip"), ("orc", "zstd"), ("avro", "snappy"), ("xml", "none")],
)
def test_every_format(spark, s3, form, codec):
    rows = spark.sql(WIDE.format(80_000)).coalesce(1)
    options = {"header": "true", "rowTag": "row", "inferSchema": "true"}
    rows.write.save(s3, form, compression=codec, **options)
    back = spark.read.load(s3, form, **options).selectExpr("id", "text", "int(p)")
    assert back.selectExpr(*TOTALS).first() == rows.selectExpr(*TOTALS).first()


def test_a_row_group_larger_than_what_is_held(spark, s3, port):
    table = spark.sql(WIDE.format(600_000)).toArrow()
    path = s3.removeprefix("s3a://") + "/t.parquet"
    pq.write_table(table, path, filesystem=services.s3_files(port), compression="none", row_group_size=10**6)
    assert spark.read.parquet(s3).toArrow().cast(table.schema) == table
    assert spark.read.parquet(s3).where("id % 290000 = 1").toArrow().cast(table.schema) == table.take(
        [1, 290_001, 580_001]
    )


def test_tables_in_a_bucket(spark, s3, port):
    spark.sql(f"CREATE DATABASE lake LOCATION '{s3}'")
    spark.sql("CREATE TABLE lake.t PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(4)")
    spark.sql("INSERT OVERWRITE lake.t PARTITION (p = 1) VALUES (7)")
    assert sorted(row.id for row in spark.table("lake.t").collect()) == [0, 2, 7]
    spark.sql("DROP DATABASE lake CASCADE")
    assert keys_below(port, s3) == []


def test_a_rewritten_object_is_read_afresh(spark, s3, port):
    for number in (1, 2):
        pq.write_table(
            pa.table({"id": [number]}), s3.removeprefix("s3a://"), filesystem=services.s3_files(port)
        )
        if number == 1:
            spark.read.parquet(s3).createOrReplaceTempView("t")
        for _ in range(3):
            assert spark.sql(f"SELECT count(*) FROM t WHERE id = {number}").first()[0] == 1


def test_5000_objects_are_all_listed(spark, s3, port):
    files = services.s3_files(port)

    def put(number):
        with files.open_output_stream(f"{s3.removeprefix('s3a://')}/{number}.txt") as file:
            file.write(b"%d" % number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(put, range(5000)))
    assert sorted(int(row.value) for row in spark.read.text(s3).collect()) == list(range(5000))


def test_passing_faults_change_no_answer(spark, s3, port):
    rows = spark.sql(WIDE.format(200_000))
    with proxy(port, Weather(share=0.15)) as stormy:
        use(spark, services.s3_settings(stormy))
        for form in ("parquet", "json", "parquet"):
            rows.write.save(s3, form, "overwrite", "p", maxRecordsPerFile=20_000)
            assert (
                spark.read.load(s3, form, rows.schema).selectExpr(*TOTALS).first()
                == rows.selectExpr(*TOTALS).first()
            )


@pytest.mark.parametrize("only", ["PUT .*partNumber", "POST .*p%3D1.*uploadId", "PUT .*_publishing"])
def test_a_refused_overwrite_leaves_the_old_rows(spark, s3, port, only):
    spark.range(3).write.parquet(s3)
    before = keys_below(port, s3)
    with proxy(port, Weather(share=1, faults=("deny",), only=only.replace("%3D", "(=|%3D)"))) as refusing:
        with pytest.raises(PySparkException, match="TASK_WRITE_FAILED.*AccessDenied"):
            writer = spark.sql(WIDE.format(9)).write.options(**services.s3_settings(refusing))
            writer.parquet(s3, "overwrite", "p")
    assert keys_below(port, s3) == before
    assert ids(spark, s3) == [0, 1, 2]


def test_a_write_that_stops_halfway_shows_old_or_new_rows(spark, s3, port):
    def overwrite_refusing(only):
        with (
            proxy(port, Weather(share=1, faults=("deny",), only=only)) as refusing,
            pytest.raises(PySparkException),
        ):
            spark.range(5, 9, 1, 2).write.options(**services.s3_settings(refusing)).parquet(s3, "overwrite")

    spark.range(3).write.parquet(s3)
    overwrite_refusing("POST .*(delete|part-00001.*uploadId)")
    assert ids(spark, s3) == [0, 1, 2]
    overwrite_refusing("POST .*delete")
    assert ids(spark, s3) == [5, 6, 7, 8]
    spark.range(1).write.parquet(s3, "overwrite")
    assert ids(spark, s3) == [0]


def test_one_sessions_keys_serve_no_other(spark, server, s3, port):
    spark.range(3).write.parquet(s3)
    assert ids(spark, s3) == ids(spark, s3) == [0, 1, 2]
    with server.session() as other:
        use(other, services.s3_settings(port) | {"fs.s3a.secret.key": "a wrong secret"})
        with pytest.raises(PySparkException, match="HTTP 403") as failure:
            ids(other, s3)
    assert "wrong secret" not in str(failure.value)


def test_a_setting_that_is_not_followed_is_refused(spark, s3):
    with pytest.raises(PySparkException, match="fs.s3a.encryption.algorithm"):
        spark.range(1).write.option("fs.s3a.encryption.algorithm", "SSE-KMS").parquet(s3)


def test_https_needs_a_trusted_certificate(spark, tmp_path):
    pq.write_table(pa.table({"id": range(100_000)}), tmp_path / "t.parquet")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    request += ["-addext", f"subjectAltName=IP:{HOST}", "-keyout", key, "-out", certificate]
    subprocess.run(request, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer((HOST, 0), handler) as site:
        site.socket = context.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        root = f"https://{HOST}:{site.server_port}"
        with pytest.raises(PySparkException, match="certificate"):
            ids(spark, f"{root}/t.parquet")
        with Server(environment={"SSL_CERT_FILE": str(certificate)}) as server, server.session() as trusting:
            assert ids(trusting, f"{root}/t.parquet?signed=1") == list(range(100_000))
            with pytest.raises(PySparkException, match="PATH_NOT_FOUND"):
                ids(trusting, f"{root}/absent.parquet")
            # The S3 client trusts the same file, so it gets as far as the site's answer.
            with pytest.raises(PySparkException, match="PATH_NOT_FOUND|HTTP 404"):
                trusting.read.options(**services.s3_settings(0) | {"fs.s3a.endpoint": root}).parquet(
                    "s3a://b/k"
                ).count()
        site.shutdown()


def test_the_example_copies_a_table(port):
    database = new_database("postgresql")
    database.run(
        "CREATE TABLE orders AS SELECT n, ARRAY['a', n::text] AS tags FROM generate_series(1, 1000) n"
    )
    path = f"bucket/{uuid.uuid4()}"
    variables = {"PGUSER": "skiff", "PGPASSWORD": services.PASSWORD}
    variables |= {"AWS_ACCESS_KEY_ID": services.S3_KEY, "AWS_SECRET_ACCESS_KEY": services.S3_SECRET}
    command = [EXECUTABLE, "submit", "--conf", f"spark.hadoop.fs.s3a.endpoint=http://{HOST}:{port}"]
    command += [ROOT / "examples/postgres_to_s3.py", database.url, "orders", f"s3a://{path}"]
    printed = subprocess.check_output(command, env=os.environ | ENVIRONMENT | variables, text=True)
    assert printed == "1000 rows\n"
    written = pq.read_table(path, filesystem=services.s3_files(port))
    assert written.slice(999).to_pylist() == [{"n": 1000, "tags": ["a", "1000"]}]
