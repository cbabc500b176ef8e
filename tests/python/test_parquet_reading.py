"""Files written by pyarrow, read through the real client."""

import datetime
import decimal
import os
import random

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from pyspark.errors import PySparkException

ROWS = 6000
POINT = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
TYPES = {
    "flag": pa.bool_(),
    "tiny": pa.int8(),
    "small": pa.int16(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "text": pa.string(),
    "bytes": pa.binary(),
    "fixed": pa.binary(15),
    "short_decimal": pa.decimal128(7, 2),
    "long_decimal": pa.decimal128(18, 4),
    "wide_decimal": pa.decimal128(38, 10),
    "day": pa.date32(),
    "instant": pa.timestamp("us", "UTC"),
    "millis": pa.timestamp("ms"),
    "numbers": pa.list_(pa.int64()),
    "matrix": pa.list_(pa.list_(pa.float64())),
    "point": POINT,
    "points": pa.map_(pa.string(), POINT),
}
INTEGERS = ["tiny", "small", "int", "long", "day", "instant", "millis", "numbers.list.element"]
FIXED = ["fixed", "short_decimal", "long_decimal", "wide_decimal"]
LAYOUTS = {
    "dictionary": {},
    "dictionary that overflows": {"dictionary_pagesize_limit": 600},
    "plain": {"use_dictionary": False},
    "delta": {
        "use_dictionary": False,
        "column_encoding": dict.fromkeys(INTEGERS, "DELTA_BINARY_PACKED")
        | dict.fromkeys(["text", *FIXED], "DELTA_BYTE_ARRAY")
        | {"bytes": "DELTA_LENGTH_BYTE_ARRAY", "flag": "RLE"},
    },
    "byte streams": {
        "use_dictionary": False,
        "column_encoding": dict.fromkeys(["float", "double", *INTEGERS, *FIXED], "BYTE_STREAM_SPLIT"),
    },
    "decimals as integers": {"store_decimal_as_integer": True, "write_page_index": True},
    "lists of items": {"use_compliant_nested_type": False},
}


def random_value(draw, kind, variety, nulls):
    def inner(child):
        return random_value(draw, child, variety, nulls)

    if draw.random() < nulls:
        return None
    if pa.types.is_map(kind):
        return [(f"key {i}", inner(kind.item_type)) for i in range(draw.randrange(3))]
    if pa.types.is_list(kind):
        return [inner(kind.value_type) for _ in range(draw.randrange(4))]
    if pa.types.is_struct(kind):
        return {field.name: inner(field.type) for field in kind}
    bits = (draw.randrange(variety) * 0x9E3779B97F4A7C15F39CC0605CEDC835) % 2**128 - 2**127
    if pa.types.is_boolean(kind):
        return bits < 0
    if pa.types.is_integer(kind):
        return bits >> (128 - kind.bit_width)
    if pa.types.is_floating(kind):
        return float(bits >> 110) / 8
    if pa.types.is_decimal(kind):
        return decimal.Decimal(f"{'-' * (bits < 0)}{bits % 10**kind.precision}e-{kind.scale}")
    if pa.types.is_temporal(kind):
        return bits >> (113 if pa.types.is_date(kind) else 88)
    text = f"{bits:é>20}"[: bits % 40]
    if pa.types.is_fixed_size_binary(kind):
        return bits.to_bytes(16, signed=True)[1:]
    return text if pa.types.is_string(kind) else text.encode()


def random_table(variety, nulls):
    draw = random.Random(variety)
    columns = {"id": range(ROWS), "lot": [draw.randrange(100) for _ in range(ROWS)]}
    for name, kind in TYPES.items():
        columns[name] = pa.array([random_value(draw, kind, variety, nulls) for _ in range(ROWS)], kind)
    return pa.table(columns)


@pytest.fixture(scope="module", params=[(40, 0.0), (40, 0.2), (10**9, 0.05)], ids=str)
def table(request):
    return random_table(*request.param)


def assert_same_rows(frame, expected):
    actual = frame.toArrow()
    assert actual.column_names == expected.column_names
    for name in expected.column_names:
        assert actual[name].cast(expected[name].type).equals(expected[name]), name


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_encoding_whole_and_in_part(spark, tmp_path, table, layout, version):
    path = tmp_path / "t.parquet"
    pages = {"data_page_size": 700, "write_batch_size": 170, "row_group_size": 5000}
    pq.write_table(table, path, data_page_version=version, **pages, **LAYOUTS[layout])
    frame = spark.read.parquet(str(path))
    assert_same_rows(frame, table)
    for condition, kept in [
        ("lot < 50", pc.field("lot") < 50),
        ("lot = 7", pc.field("lot") == 7),
        ("id < 3 or id > 4900", (pc.field("id") < 3) | (pc.field("id") > 4900)),
    ]:
        assert_same_rows(frame.where(condition), table.filter(kept))


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "zstd", "lz4"])
def test_every_codec(spark, tmp_path, table, codec, version):
    pq.write_table(table, tmp_path / "t.parquet", compression=codec, data_page_version=version)
    assert_same_rows(spark.read.parquet(str(tmp_path)), table)


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "zstd", "lz4", "lz4_raw"])
def test_pyarrow_reads_a_copy_that_skiff_wrote(spark, tmp_path, table, codec):
    pq.write_table(table, tmp_path / "t.parquet")
    spark.read.parquet(str(tmp_path / "t.parquet")).write.parquet(str(tmp_path / "copy"), compression=codec)
    assert pq.read_table(tmp_path / "copy").cast(table.schema).equals(table)


def test_a_large_row_group_is_read_once_and_in_order(spark, tmp_path):
    ids = pa.array(range(1_000_003))
    table = pa.table({"id": ids, "odd": pc.if_else(pc.equal(pc.bit_wise_and(ids, 1), 1), ids, None)})
    pq.write_table(table, tmp_path / "t.parquet", row_group_size=2_000_000)
    assert_same_rows(spark.read.parquet(str(tmp_path)), table)


def overwrite_bytes(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


@pytest.mark.parametrize("unit", ["row group", "page"])
def test_statistics_keep_a_scan_away_from_other_rows(spark, tmp_path, unit):
    """The first thousand values become one that the filter wants, unknown to the statistics."""
    path = tmp_path / "t.parquet"
    sizes = (
        {"row_group_size": 1000} if unit == "row group" else {"data_page_size": 1, "write_page_index": True}
    )
    pq.write_table(pa.table({"n": range(5000)}), path, compression="none", use_dictionary=False, **sizes)
    values = pa.array(range(1000)).buffers()[1].to_pybytes()
    overwrite_bytes(path, path.read_bytes().index(values), (4500).to_bytes(8, "little") * 1000)
    frame = spark.read.parquet(str(path))
    assert frame.where("n % 10000 = 4500").count() == 1001
    assert frame.where("n = 4500").count() == 1


def test_nan_is_found_though_statistics_leave_it_out(spark, tmp_path):
    pq.write_table(pa.table({"x": [1.0, float("nan"), -0.0]}), tmp_path / "t.parquet", write_page_index=True)
    frame = spark.read.parquet(str(tmp_path))
    assert [frame.where(test).count() for test in ("x > 5", "x = double('nan')", "x = 0", "x < 0")] == [
        1,
        1,
        1,
        0,
    ]


def test_int96_reaches_every_year(spark, tmp_path):
    times = [
        datetime.datetime(1, 1, 2),
        datetime.datetime(1969, 12, 31, 23, 59, 59, 1),
        datetime.datetime.max,
    ]
    table = pa.table({"at": pa.array(times, pa.timestamp("us", "UTC"))})
    pq.write_table(table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True)
    assert_same_rows(spark.read.parquet(str(tmp_path)), table)


def test_a_view_notices_that_its_file_changed_or_went(spark, tmp_path):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"n": [1, 2]}), path)
    spark.read.parquet(str(path)).createTempView("t")
    assert spark.sql("select count(*) from t where n > 2").first()[0] == 0
    size = path.stat().st_size
    pq.write_table(pa.table({"n": [3, 4]}), path)
    os.utime(path, (1, 1))
    assert path.stat().st_size == size
    assert spark.sql("select count(*) from t where n > 2").first()[0] == 2
    path.unlink()
    with pytest.raises(PySparkException, match=r"FAILED_READ_FILE\.FILE_NOT_EXIST.*t\.parquet"):
        spark.table("t").collect()


def test_damage_is_an_error_that_names_the_file(spark, tmp_path):
    pq.write_table(random_table(40, 0.1).slice(0, 300), tmp_path / "whole", store_schema=False)
    whole = (tmp_path / "whole").read_bytes()
    failures = 0
    for seed in range(60):
        draw = random.Random(seed)
        path = tmp_path / f"damaged-{seed}.parquet"
        path.write_bytes(whole[: draw.randrange(len(whole))] if seed % 6 == 0 else whole)
        overwrite_bytes(path, draw.randrange(len(whole) - 4000), draw.randbytes(40))
        try:
            spark.read.parquet(str(path)).write.parquet(str(tmp_path / f"copy-{seed}"))
        except PySparkException as error:
            assert path.name in str(error)
            assert not (tmp_path / f"copy-{seed}").exists()
            failures += 1
    assert failures > 20


def test_a_file_that_is_gone_is_passed_over_only_by_its_own_option(spark, tmp_path):
    for n in (1, 2):
        pq.write_table(pa.table({"n": [n]}), tmp_path / f"{n}.parquet")
    for option in ("ignoreCorruptFiles", "ignoreMissingFiles"):
        spark.read.option(option, True).parquet(str(tmp_path)).createTempView(option)
    (tmp_path / "1.parquet").unlink()
    assert spark.table("ignoreMissingFiles").collect() == [(2,)]
    with pytest.raises(PySparkException, match="FILE_NOT_EXIST"):
        spark.table("ignoreCorruptFiles").collect()


def test_damaged_pages_can_be_passed_over(spark, tmp_path):
    for name in ("bad", "good"):
        pq.write_table(pa.table({"n": range(1000), "m": range(1000)}), tmp_path / name)
    second_column = pq.read_metadata(tmp_path / "bad").row_group(0).column(1)
    overwrite_bytes(tmp_path / "bad", second_column.dictionary_page_offset, b"\xff" * 40)
    rows = spark.read.option("ignoreCorruptFiles", True).parquet(str(tmp_path)).where("n = 5")
    assert rows.collect() == [(5, 5)]
