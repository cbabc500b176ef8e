"""Files of records that are too large for recorded cases, and what Skiff says about untidy ones."""

import pytest
from pyspark.errors import AnalysisException

ROWS = 60_000
PADDING = "p" * 70


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_splits_hold_each_line_once_and_in_order(spark, tmp_path, line_break):
    path = tmp_path / "large.csv"
    lines = ["n,s", *(f'{n},"{PADDING},{n}"' for n in range(ROWS - 1)), f"{ROWS - 1}.5,last"]
    path.write_bytes(line_break.join(lines).encode())
    table = spark.read.csv(str(path), header=True, inferSchema=True).toArrow()
    assert table["n"].to_pylist() == [*range(ROWS - 1), ROWS - 0.5]
    assert table["s"][ROWS - 2].as_py() == f"{PADDING},{ROWS - 2}"
    assert spark.read.text(str(path)).toArrow()["value"].to_pylist() == lines


@pytest.mark.parametrize(
    ("source", "codec"),
    [("json", "none"), ("csv", "zstd"), ("csv", "lz4"), ("xml", "gzip"), ("avro", "uncompressed")],
)
def test_a_large_file_reads_back(spark, tmp_path, source, codec):
    path = str(tmp_path / "out")
    rows = spark.range(0, ROWS, 1, 1).selectExpr("id", f"concat('{PADDING}', id) AS s")
    rows.write.save(path, source, compression=codec, rowTag="r")
    assert spark.read.load(path, source, "id long, s string", rowTag="r").toArrow().to_pydict() == {
        "id": list(range(ROWS)),
        "s": [f"{PADDING}{n}" for n in range(ROWS)],
    }


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("a;b\n1;2\n", "`;`-separated"),
        ("Sales report\na,b\n1,2\n", "title line"),
        ("Sales,\na,b\n", "title line"),
    ],
)
def test_an_unknown_column_names_the_likely_cause(spark, tmp_path, text, hint):
    (tmp_path / "f.csv").write_text(text)
    with pytest.raises(AnalysisException, match=hint):
        spark.read.csv(str(tmp_path / "f.csv"), header=True).select("b").collect()
