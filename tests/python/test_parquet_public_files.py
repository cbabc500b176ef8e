"""The test files of Apache Parquet and Apache Spark, against what Spark reads from them.

To record the answers, run this file with a Python that has the full `pyspark` package and a JDK.
"""

import hashlib
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import PySparkException

SHARED = Path(__file__).resolve().parents[3] / "shared"
ANSWERS = Path(__file__).with_name("parquet_public_answers.json")
# Spark and Skiff both refuse these, but only one of them while still parsing the footer.
OTHER_CONDITION = {
    "group-field-with-enum-as-logical-annotation.parquet": "CANNOT_READ_FILE_FOOTER",
    "unknown-logical-type.parquet": "PARQUET_TYPE_ILLEGAL",
}


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def with_times_as_numbers(kind):
    """Python's own dates and times cover too few years."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(with_times_as_numbers(field.type)) for field in kind])
    if pa.types.is_temporal(kind):
        return pa.int32() if kind == pa.date32() else pa.int64()
    return kind


def rows_digest(table):
    columns = [column.cast(with_times_as_numbers(column.type)).to_pylist() for column in table.columns]
    return f"{table.num_rows} rows, {digest(columns)}"


def pytest_generate_tests(metafunc):
    answers = json.loads(ANSWERS.read_text())
    metafunc.parametrize(("name", "answer"), answers.items(), ids=[Path(name).name for name in answers])


def test_file_reads_as_in_spark(spark, name, answer):
    import pytest  # The recorder's Python need not have it.

    if not SHARED.exists():
        pytest.skip(f"{SHARED} is absent")
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    if "error" in answer:
        with pytest.raises(PySparkException, match=OTHER_CONDITION.get(Path(name).name, answer["error"])):
            spark.read.parquet(str(SHARED / name)).collect()
        return
    frame = spark.read.parquet(str(SHARED / name))
    assert digest(frame.schema.simpleString()) == answer["schema"], frame.schema.simpleString()
    # Where Spark has a schema but fails to decode the pages, pyarrow decides.
    assert rows_digest(frame.toArrow()) == (answer.get("rows") or rows_digest(pq.read_table(SHARED / name)))


def record():
    from pyspark.sql import SparkSession

    settings = {"spark.ui.enabled": "false", "spark.sql.session.timeZone": "UTC", "spark.log.level": "OFF"}
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    lines = []
    for path in sorted(
        [*SHARED.glob("formats/parquet/*.parquet"), *SHARED.glob("conformance/*/test-data/**/*.parq*")]
    ):
        answer = {}
        try:
            frame = spark.read.parquet(str(path))
            answer["schema"] = digest(frame.schema.simpleString())
            answer["rows"] = rows_digest(frame.toArrow())
        except Exception as error:
            answer = answer or {"error": str(error).split("[")[1].split("]")[0]}
        lines.append(f"  {json.dumps(str(path.relative_to(SHARED)))}: {json.dumps(answer)}")
    ANSWERS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record()
