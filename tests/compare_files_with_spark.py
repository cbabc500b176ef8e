"""Has Skiff and Spark each write every format and codec, and checks that both read both the same.

    python tests/compare_files_with_spark.py sc://HOST:PORT [FORMAT...]

Spark must see this machine's temporary folder, and needs the package spark-avro.
"""

import sys
import tempfile

from pyspark.sql.connect.session import SparkSession
from servers import ROOT, Server

SCALARS = [
    "id",
    "if(id % 7 = 0, NULL, hash(id)) AS whole",
    "xxhash64(id) AS large",
    "cast(hash(id) / 1000 AS float) AS single",
    "hash(id) / pow(7, id % 20) AS real",
    "cast(hash(id) / 100 AS decimal(12, 2)) AS price",
    "cast(xxhash64(id) / 7 AS decimal(30, 8)) AS wide",
    "id % 3 = 0 AS flag",
    "if(id % 5 = 0, NULL, concat('é, \"x\" <&> \\\\ ', id % 50)) AS few",
    "sha1(string(id)) AS many",
    "date_add(DATE '1900-01-01', int(id * 3)) AS day",
    "timestamp_millis(hash(id) * 997L) AS moment",
    "timestampadd(SECOND, id, TIMESTAMP_NTZ '2001-02-03 04:05:06') AS wall",
]
NESTED = [
    "if(id % 4 = 0, NULL, array(id, id + 1)) AS list",
    "map(concat('k', id % 3), id) AS pairs",
    "named_struct('a', id, 'b', named_struct('c', string(id))) AS parts",
]
TINY = ["cast(id % 100 AS tinyint) AS tiny"]  # Spark does not read these back from Avro.
BYTES = ["unhex(md5(string(id))) AS bytes"]
STREAM_CODECS = ["none", "gzip", "bzip2", "deflate", "lz4", "snappy"]
BLOOM = {"parquet.bloom.filter.enabled": "true"}
# The columns, codecs and options of each format.
FORMATS = {
    "csv": (SCALARS + TINY, STREAM_CODECS, {"header": "true"}),
    "json": (SCALARS + TINY + NESTED + BYTES, STREAM_CODECS, {}),
    "xml": (SCALARS + TINY + NESTED, ["none", "gzip"], {"rowTag": "row"}),
    "text": (["sha1(string(id)) AS value"], ["none", "gzip"], {}),
    "parquet": (SCALARS + TINY + NESTED + BYTES, ["none", "snappy", "gzip", "zstd", "lz4", "lz4_raw"], BLOOM),
    "orc": (SCALARS + TINY + NESTED + BYTES, ["none", "snappy", "zlib", "zstd", "lz4"], {}),
    "avro": (SCALARS + NESTED + BYTES, ["uncompressed", "snappy", "deflate", "bzip2", "xz", "zstandard"], {}),
}


def same_rows(left, right):
    return left.toArrow().sort_by(left.columns[0]).to_pylist() == right


def compare(engines, folder):
    """Yields a label and a verdict for each check."""
    for source in sys.argv[2:] or FORMATS:
        columns, codecs, options = FORMATS[source]
        frames = {name: spark.range(0, 3000, 1, 2).selectExpr(*columns) for name, spark in engines.items()}
        schema = frames["spark"].schema
        # Both write the very same values, whatever their functions give.
        table = frames["spark"].toArrow().sort_by(schema.names[0])
        rows = table.to_pylist()
        for codec in codecs:
            for writer, spark in engines.items():
                path = f"{folder}/{source}-{codec}-{writer}"
                spark.createDataFrame(table, schema).write.save(path, source, compression=codec, **options)
                for reader in engines.keys() - {writer}:
                    read = engines[reader].read.load(path, source, schema, **options)
                    label = f"{source} {codec}, {writer} to {reader}"
                    yield label, same_rows(read, rows)
                    if source == "parquet":
                        found = read.where(read.many.isin([row["many"] for row in rows[::700]])).count()
                        yield f"{label}, by Bloom filter", found == len(rows[::700])
    for file in sorted((ROOT.parent / "shared/formats/avro").glob("*.avro")):
        own, theirs = (spark.read.load(str(file), "avro") for spark in engines.values())
        yield file.name, own.schema == theirs.schema and own.collect() == theirs.collect()


def main():
    with Server() as server, server.session() as skiff, tempfile.TemporaryDirectory() as folder:
        engines = {"skiff": skiff, "spark": SparkSession(sys.argv[1])}
        for spark in engines.values():
            spark.conf.set("spark.sql.session.timeZone", "UTC")
        verdicts = []
        for label, agrees in compare(engines, folder):
            print("agrees: " if agrees else "DIFFERS:", label, flush=True)
            verdicts.append(agrees)
    print(f"{sum(verdicts)} of {len(verdicts)} agree")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
