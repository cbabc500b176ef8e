"""The Avro functions against the encodings that Avro's specification gives."""

import json

import pytest
from pyspark.errors import PySparkException
from pyspark.sql import functions as F
from pyspark.sql.avro.functions import from_avro, to_avro


def record(**fields):
    return {"type": "record", "name": "r", "fields": [{"name": k, "type": v} for k, v in fields.items()]}


def decode(spark, data, schema, **options):
    return (
        spark.range(1).select(from_avro(F.lit(bytes.fromhex(data)), json.dumps(schema), options)).first()[0]
    )


@pytest.mark.parametrize(
    ("schema", "sql", "data"),
    [
        ("long", "-64L", "7f"),
        ("long", "64L", "8001"),
        ("string", "'foo'", "06666f6f"),
        (record(a="long", b="string"), "named_struct('a', 27L, 'b', 'foo')", "3606666f6f"),
        ({"type": "array", "items": "long"}, "array(3L, 27L)", "04063600"),
        (["null", "string"], "'a'", "020261"),
        ({"type": "enum", "name": "e", "symbols": ["A", "B", "C", "D"]}, "'D'", "06"),
        ({"type": "bytes", "logicalType": "decimal", "precision": 3, "scale": 2}, "-1.29", "04ff7f"),
        (["int", "string"], "named_struct('member0', int(NULL), 'member1', 'a')", "020261"),
        ({"type": "map", "values": "boolean"}, "map('a', true)", "0202610100"),
    ],
)
def test_values_have_the_specified_bytes(spark, schema, sql, data):
    value, written = spark.range(1).select(F.expr(sql), to_avro(F.expr(sql), json.dumps(schema))).first()
    assert written.hex() == data
    assert decode(spark, data, schema) == value


def test_every_prefix_of_a_record_is_malformed(spark):
    schema = record(a="long", b={"type": "array", "items": "string"})
    data = "36020261" + "00"
    assert tuple(decode(spark, data, schema)) == (27, ["a"])
    for end in range(0, len(data), 2):
        assert tuple(decode(spark, data[:end], schema, mode="PERMISSIVE")) == (None, None)
        with pytest.raises(PySparkException, match="MALFORMED_AVRO_MESSAGE"):
            decode(spark, data[:end], schema)


def test_a_huge_count_of_nulls_is_refused(spark):
    with pytest.raises(PySparkException, match="MALFORMED_AVRO_MESSAGE"):
        decode(spark, "feffffffffffffff7f", {"type": "array", "items": "null"})


def test_a_nullable_column_is_written_as_a_union(spark):
    assert spark.createDataFrame([("a",)], "s string").select(to_avro("s")).first()[0].hex() == "000261"
