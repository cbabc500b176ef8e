"""Who may use the server, and what it keeps to itself."""

import json
import os
import ssl
import subprocess
import sys
import urllib.error
import urllib.request
import zlib

import grpc
import pytest
from pyspark import errors
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
from pyspark.sql.connect.session import SparkSession
from servers import EXECUTABLE, Server

TOKEN = "correct-horse"
SECRET = "hunter2hunter2xy"


def refused_start(*options):
    run = subprocess.run(
        [EXECUTABLE, "serve", "--port", "0", "--no-ui", *options], capture_output=True, text=True, timeout=30
    )
    assert run.returncode != 0
    return run.stderr


def status_of(server, path, **headers):
    try:
        server.get(path, **headers)
    except urllib.error.HTTPError as error:
        return error.code
    return 200


def make_certificate(folder, name):
    files = folder / f"{name}.crt", folder / f"{name}.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=skiff -days 1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", files[0], "-keyout", files[1]]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    return files


def test_only_loopback_is_served_without_a_token(server, tmp_path):
    assert server.url.startswith("sc://127.0.0.1:")
    assert server.page_url.startswith("http://127.0.0.1:")
    assert "needs a token" in refused_start("--host", "0.0.0.0")
    (tmp_path / "blank").write_text("\n")
    assert "holds no token" in refused_start("--host", "0.0.0.0", "--token-file", tmp_path / "blank")


@pytest.mark.parametrize("how", ["file", "setting"])
def test_a_token_guards_both_ports(tmp_path, how):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n")
    options = {
        "file": ["--token-file", tmp_path / "token"],
        "setting": ["--conf", f"spark.connect.authenticate.token={TOKEN}"],
    }
    with Server(*options[how]) as server:
        url = server.url.replace("127.0.0.1", "localhost")
        for ending in ("", "/;token=correct-horsf", "/;token=correct"):
            stranger = SparkSession(url + ending)
            with pytest.raises(errors.PySparkException, match="needs its token"):
                stranger.range(1).count()
            stranger.client.close()
        spark = SparkSession(f"{url}/;token={TOKEN}")
        assert spark.range(3).count() == 3
        assert TOKEN not in str(spark.conf.getAll)
        spark.stop()
        for path in ("/metrics", "/api/status", "/api/queries/1"):
            assert status_of(server, path) == status_of(server, path, Authorization="Bearer x") == 401
            assert status_of(server, path, Authorization=f"Bearer {TOKEN}", Host="skiff.example") == 200


def test_tls_covers_both_ports(tmp_path):
    certificate, key = make_certificate(tmp_path, "own")
    token = {"SPARK_CONNECT_AUTHENTICATE_TOKEN": TOKEN}
    with Server("--tls-cert", certificate, "--tls-key", key, environment=token) as server:
        # gRPC reads the variable once in a process.
        (tmp_path / "job.py").write_text(
            "import sys\nfrom pyspark.sql import SparkSession\n"
            "print(SparkSession.builder.remote(sys.argv[1]).create().range(3).count())"
        )
        run = subprocess.run(
            [sys.executable, tmp_path / "job.py", f"{server.url}/;use_ssl=true;token={TOKEN}"],
            env={**os.environ, "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": str(certificate)},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert run.stdout == "3\n", run.stderr
        with (
            grpc.insecure_channel(server.address) as plain,
            pytest.raises(grpc.RpcError, match="UNAVAILABLE"),
        ):
            plain.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=30)

        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
        opener = urllib.request.build_opener(tls, urllib.request.ProxyHandler({}))
        request = urllib.request.Request(
            f"{server.page_url}/api/status", headers={"Authorization": f"Bearer {TOKEN}"}
        )
        assert json.load(opener.open(request))["succeeded"] == 1
        with pytest.raises(OSError):
            opener.open(server.page_url.replace("https", "http"))
    _, other_key = make_certificate(tmp_path, "other")
    assert "not the certificate's" in refused_start("--tls-cert", certificate, "--tls-key", other_key)
    assert "not usable PEM" in refused_start("--tls-cert", key, "--tls-key", key)
    assert "--tls-key" in refused_start("--tls-cert", certificate)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "127.0.0.1.other.test"}, 403),
        ({"Host": "localhost.other.test:1"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_are_refused(server, headers, status):
    assert status_of(server, "/api/status", **headers) == status


@pytest.mark.parametrize(
    "name",
    [
        "files/../../out",
        "files/..",
        "../out",
        "/out",
        "files//out",
        "pyfiles/a/../../../out",
        "archives/a.zip#../out",
        "archives/a.zip#..",
        "forward_to_fs/out",
        "files/",
        "files/a\0b",
    ],
)
def test_an_artifact_stays_in_its_folder(spark, name):
    artifact = {"name": name, "data": {"data": b"x", "crc": zlib.crc32(b"x")}}
    upload = proto.AddArtifactsRequest(batch={"artifacts": [artifact]}, session_id=spark.client._session_id)
    with pytest.raises(grpc.RpcError, match=r"INVALID_ARTIFACT_PATH|UNSUPPORTED_FEATURE"):
        spark.client._stub.AddArtifacts(iter([upload]))


def explained(frame):
    return [frame._explain_string(mode=mode) for mode in ("extended", "formatted", "cost")]


def after_setting(spark, sql):
    spark.conf.set("my.api.key", SECRET)
    return spark.sql(sql)


LEAKS = {
    "set": lambda spark: spark.sql(f"SET fs.s3a.secret.key = {SECRET}").count(),
    "set and a mistake": lambda spark: spark.sql(f"SET my.password={SECRET}; nonsense"),
    "options": lambda spark: spark.sql(f"CREATE TEMP VIEW v USING nothing OPTIONS (password '{SECRET}')"),
    "syntax": lambda spark: spark.sql(f"CREATE TABLE t TBLPROPERTIES ('access_key'=\"{SECRET}\" oops"),
    "unclosed": lambda spark: spark.sql(f"SELECT 1 WHERE password = '{SECRET}"),
    "url": lambda spark: spark.read.parquet(f"nothing://me:{SECRET}@place/data").count(),
    "signed url": lambda spark: spark.read.csv(f"nothing://place/data?sv=1&sig={SECRET}").count(),
    "reader": lambda spark: (
        spark.read.option("token", SECRET).option("mode", "x").csv(f"/absent/{SECRET}").count()
    ),
    "filter": lambda spark: explained(
        spark.range(1).selectExpr("string(id) password").where(F.col("password") == SECRET)
    ),
    "cipher": lambda spark: spark.sql(
        f"EXPLAIN EXTENDED SELECT aes_encrypt(string(id), '{SECRET}') FROM range(1)"
    ).collect(),
    "cipher call": lambda spark: explained(
        spark.range(1).select(F.aes_encrypt(F.col("id").cast("string"), F.lit(SECRET)))
    ),
    "substituted": lambda spark: after_setting(
        spark, "SELECT int(concat('${my.api.key}', id)) FROM range(1)"
    ).collect(),
}


@pytest.fixture(scope="module")
def logging_server(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log"
    with path.open("w") as log, Server("--log-level", "info", stderr=log) as server:
        yield server, path


@pytest.mark.parametrize("leak", LEAKS)
def test_a_secret_is_shown_nowhere(logging_server, leak):
    server, log = logging_server
    with server.session() as spark:
        try:
            told = str(LEAKS[leak](spark))
        except errors.PySparkException as error:
            places = [each.summary() for each in error.getQueryContext()]
            told = f"{error} {error.getMessageParameters()} {places}"
    status = server.get("/api/status")
    queries = [server.get(f"/api/queries/{query['number']}") for query in json.loads(status)["queries"][:3]]
    assert "*****" in told + "".join(queries[:2])
    for text in (told, status, *queries, log.read_text()):
        assert SECRET not in text
        assert SECRET.encode().hex() not in text.lower()


def test_what_is_no_secret_is_left_alone(spark):
    frame = spark.sql("SELECT * FROM range(9) t(tokens) WHERE tokens = 5 AND string(tokens + 1) != 'plain'")
    assert "redacted" not in "".join(explained(frame))
