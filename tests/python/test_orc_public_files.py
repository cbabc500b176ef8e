"""The test files of Apache ORC, against what Spark reads from them.

To record the answers, run this file with SPARK_REMOTE set to a real Spark on this machine.
"""

import json
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import functions as F

FOLDER = Path(__file__).resolve().parents[3] / "shared/formats/orc"
ANSWERS = Path(__file__).with_name("orc_public_answers.json")


def answer_for(spark, path):
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    try:
        frame = spark.read.orc(str(path))
        columns = [F.col(name).cast("string") if "map<" in kind else name for name, kind in frame.dtypes]
        sums = [F.sum(F.hash(column)) for column in columns]
        return {"schema": frame.schema.simpleString(), "sums": list(frame.agg(F.count("*"), *sums).first())}
    except PySparkException as error:
        return {"error": error.getCondition()}


def pytest_generate_tests(metafunc):
    answers = json.loads(ANSWERS.read_text())
    metafunc.parametrize(("name", "answer"), answers.items(), ids=list(answers))


def test_file_reads_as_in_spark(spark, name, answer):
    import pytest  # The recorder's Python need not have it.

    if not FOLDER.exists():
        pytest.skip(f"{FOLDER} is absent")
    if answer.get("error") == "INTERNAL_ERROR":  # Spark stumbles on rows that are no structs.
        answer = {"error": "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER"}
    assert answer_for(spark, FOLDER / name) == answer


def record():
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    paths = sorted(FOLDER.glob("*.orc"))
    lines = [f"  {json.dumps(path.name)}: {json.dumps(answer_for(spark, path))}" for path in paths]
    ANSWERS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record()
