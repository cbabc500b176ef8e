import subprocess
import sys
import zipfile

import pytest
from servers import EXECUTABLE, ROOT, wait_until
from test_cli import ENVIRONMENT, SESSION, skiff


def python(*arguments, folder):
    environment = ENVIRONMENT | {"SKIFF_EXECUTABLE": str(EXECUTABLE)}
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=environment, cwd=folder
    )


@pytest.mark.parametrize("name", ["rdds", "classic_habits"])
def test_programs_print_what_spark_prints(name, tmp_path):
    run = skiff("submit", ROOT / f"tests/programs/{name}.py", tmp_path)
    assert run.stdout == (ROOT / f"tests/programs/{name}.out").read_text(), run.stderr


def test_workers_find_modules_and_files(tmp_path):
    # Spark prints the same, but finds `beside` only if it is among the --py-files.
    (tmp_path / "beside.py").write_text("WORD = 'beside'")
    (tmp_path / "note.txt").write_text("note")
    (tmp_path / "job.conf").write_text("# A comment\nspark.my.first one\nspark.my.second = lost\n")
    with zipfile.ZipFile(tmp_path / "library.zip", "w") as archive:
        archive.writestr("zipped.py", "WORD = 'zipped'")
    (tmp_path / "job.py").write_text(
        SESSION.format("")
        + """
from pyspark import SparkFiles
def words(_):
    import beside, zipped
    print("from a worker")
    starts = [open(SparkFiles.get(name)).read(4) for name in ("note.txt", "lib/zipped.py")]
    return beside.WORD, zipped.WORD, *starts
settings = map(spark.conf.get, ("spark.my.first", "spark.my.second"))
print(*spark.sparkContext.range(1).map(words).first(), *settings)
"""
    )
    (tmp_path / "spill").mkdir()
    run = skiff(
        *("submit", "--py-files", tmp_path / "library.zip", "--files", tmp_path / "note.txt"),
        *("--archives", f"{tmp_path}/library.zip#lib", "--properties-file", tmp_path / "job.conf"),
        *(
            "--conf",
            "spark.my.second=two",
            "--packages",
            "a:b:1",
            "--spill-dir",
            tmp_path / "spill",
            tmp_path / "job.py",
        ),
    )
    assert run.stdout == "beside zipped note WORD one two\n", run.stderr
    assert "from a worker" in run.stderr
    assert "a:b:1" in run.stderr
    wait_until(lambda: not list((tmp_path / "spill").iterdir()))


def test_install_takes_a_warehouse_and_deep_plans(tmp_path):
    program = "import skiff; skiff.install()\n" + SESSION.format(
        '.config("spark.sql.warehouse.dir", "store")'
    )
    program += """
frame = spark.range(1)
for _ in range(600):
    frame = frame.selectExpr("id + 1 AS id")
frame.localCheckpoint().write.saveAsTable("t")
print(spark.table("t").first().id)
"""
    run = python("-c", program, folder=tmp_path)
    assert run.stdout == "600\n", run.stderr
    assert (tmp_path / "store/t").is_dir()


def test_the_fixture_gives_a_session(tmp_path):
    (tmp_path / "test_one.py").write_text(
        "def test_count(spark):\n    assert spark.range(3).rdd.count() == 3"
    )
    run = python("-m", "pytest", "-p", "skiff.pytest_plugin", folder=tmp_path)
    assert "1 passed" in run.stdout, run.stdout


def test_the_shell_has_a_session():
    run = subprocess.run(
        [EXECUTABLE, "shell"],
        input="spark.range(42).count()\n",
        capture_output=True,
        text=True,
        env=ENVIRONMENT,
    )
    assert ">>> 42\n" in run.stdout, run.stderr


def test_check_lists_files_and_lines(tmp_path):
    (tmp_path / "fine.py").write_text("spark.range(1).rdd.count()")
    assert skiff("check", tmp_path).returncode == 0
    (tmp_path / "job.py").write_text("import pyspark.mllib\n(spark\n  ._jvm)")
    run = skiff("check", tmp_path)
    assert run.returncode == 1
    assert [line.split(": ")[0] for line in run.stdout.splitlines()[:-1]] == [
        f"{tmp_path}/job.py:{line}" for line in (1, 3)
    ]
