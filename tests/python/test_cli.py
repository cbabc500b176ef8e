import os
import signal
import socket
import subprocess
import sys
import textwrap

import pytest
from servers import EXECUTABLE, ROOT, Server, wait_until

SESSION = "from pyspark.sql import SparkSession\nspark = SparkSession.builder{}.getOrCreate()\n"
ENVIRONMENT = os.environ | {"PYSPARK_PYTHON": sys.executable, "PYTHONPATH": str(ROOT / "python")}


def skiff(*arguments, **variables):
    return subprocess.run(
        [EXECUTABLE, *arguments], capture_output=True, text=True, timeout=120, env=ENVIRONMENT | variables
    )


@pytest.fixture
def job(tmp_path):
    def write(body, builder=""):
        path = tmp_path / "job.py"
        path.write_text(SESSION.format(builder) + textwrap.dedent(body))
        return path

    return write


def test_sql_prints_rows():
    run = skiff(
        "sql", "-e", "CREATE TEMP VIEW v AS SELECT 'a;b' AS s; -- ;\nSELECT s, NULL, array(1) FROM v;"
    )
    assert (run.returncode, run.stdout) == (0, "a;b\tNULL\t[1]\n")


def test_sql_file_stops_at_the_first_error(tmp_path):
    (tmp_path / "q.sql").write_text("SELECT 1;\nSELECT 1 / 0;\nSELECT 2")
    run = skiff("sql", "-f", tmp_path / "q.sql")
    assert (run.returncode, run.stdout) == (1, "1\n")
    assert "[DIVIDE_BY_ZERO]" in run.stderr


def test_a_flag_outranks_its_variable():
    query = ["sql", "-e", "SELECT max(p) + 1 FROM (SELECT spark_partition_id() AS p FROM range(100))"]
    assert skiff(*query, SKIFF_THREADS="3").stdout == "3\n"
    assert skiff(*query, "--threads", "5", SKIFF_THREADS="3").stdout == "5\n"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["sql", "-e", "SELECT 1", "-f", __file__], "-e"),
        (["sql", "-f", "absent.sql"], "absent.sql"),
        (["sql", "-e", "SELECT 1", "--memory-limit", "plenty"], "--memory-limit"),
        (["sql", "-e", "SELECT 1", "--threads", "0"], "--threads"),
        (["sql", "-e", "SELECT 1", "--conf", "spark.sql.ansi.enabled=maybe"], "spark.sql.ansi.enabled"),
        (["submit", "absent.py"], "absent.py"),
    ],
)
def test_a_mistake_is_named(arguments, named):
    run = skiff(*arguments)
    assert run.returncode != 0
    assert named in run.stderr


def test_serve_names_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        run = skiff("serve", "--port", port)
    assert run.returncode == 1
    assert port in run.stderr


def test_serve_takes_its_options_and_stops_cleanly():
    with Server("--memory-limit", "512MiB", "--no-page-cache", "--conf", "my.key=a=b") as server:
        with server.session() as spark:
            assert spark.conf.get("my.key") == "a=b"
    assert server.process.returncode == 0


@pytest.mark.parametrize(
    "builder", ["", '.master("local[*]").appName("x").config("spark.driver.memory", "1g")']
)
def test_submit_passes_arguments_and_status(job, builder):
    script = job("import sys\nprint(spark.range(3).count(), sys.argv[1:], __name__)\nsys.exit(7)", builder)
    run = skiff("submit", "--threads", "1", script, "--threads", "-x", "a b")
    assert (run.returncode, run.stdout, run.stderr) == (7, "3 ['--threads', '-x', 'a b'] __main__\n", "")


def test_submit_fails_on_a_refused_setting(job):
    run = skiff("submit", job("", '.config("spark.sql.crossJoin.enabled", "false")'))
    assert run.returncode == 1
    assert "crossJoin" in run.stderr


def test_the_private_server_wants_its_token(job):
    script = job("""
        import os
        from pyspark.sql.connect.session import SparkSession as Stranger
        Stranger(os.environ["SPARK_REMOTE"].split("/;")[0]).range(1).count()
    """)
    assert "This server needs its token" in skiff("submit", script).stderr


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().split()[2] != "Z"
    except FileNotFoundError:
        return False


@pytest.mark.parametrize("victim", ["script", "server"])
def test_script_and_server_end_together(job, victim):
    script = job("import time\nprint(spark.version, flush=True)\ntime.sleep(600)")
    with subprocess.Popen([EXECUTABLE, "submit", script], stdout=subprocess.PIPE, env=ENVIRONMENT) as process:
        process.stdout.readline()
        with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:
            server = int(children.read())
        os.kill(process.pid if victim == "script" else server, signal.SIGKILL)
        assert process.wait(timeout=30) != 0
    wait_until(lambda: not is_running(server))


def test_the_example_prints_what_spark_prints():
    run = skiff("submit", ROOT / "examples/sales_report.py")
    assert run.stdout == (ROOT / "examples/sales_report.out").read_text(), run.stderr
