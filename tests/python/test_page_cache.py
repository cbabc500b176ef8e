"""Pages that are kept between queries."""

import os
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from servers import Server, wait_until

from bench.memory import Watcher

ROWS = 200_000
HITS = "skiff_page_cache_hits_total"
BYTES = "skiff_page_cache_bytes"


def write(path, first, rows=ROWS, **options):
    numbers = range(first, first + rows)
    texts = [None if n % 7 == 0 else f"a text that is not short {n % 5000}" for n in numbers]
    table = pa.table({"n": numbers, "text": texts, "list": [[n] * (n % 3) for n in numbers]})
    pq.write_table(table, path, data_page_size=50_000, **options)
    time.sleep(0.05)  # A file that has only just changed is not cached.
    return table


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("compression", ["none", "snappy", "zstd"])
def test_cached_pages_give_the_same_rows(server, tmp_path, compression, version):
    table = write(tmp_path / "t.parquet", 0, compression=compression, data_page_version=version)
    with server.session() as spark:
        frame = spark.read.parquet(str(tmp_path))
        hits = server.metrics()[HITS]
        for _ in range(3):  # These leave only some pages in the cache.
            assert frame.where("n % 70000 = 69999").toArrow().to_pylist() == [
                table.slice(n, 1).to_pylist()[0] for n in (69_999, 139_999)
            ]
        for _ in range(3):
            assert frame.toArrow().cast(table.schema) == table
        assert server.metrics()[HITS] > hits


@pytest.mark.parametrize("pause", [0, 0.05])
def test_a_file_rewritten_at_the_same_size_and_time_is_read_afresh(server, tmp_path, pause):
    contents = []
    for first in (100, 200):
        pq.write_table(pa.table({"n": range(first, first + 10)}), tmp_path / "t.parquet", compression="none")
        contents.append((tmp_path / "t.parquet").read_bytes())
    assert len(contents[0]) == len(contents[1])
    with server.session() as spark:
        frame = spark.read.parquet(str(tmp_path))
        for turn in range(6):
            (tmp_path / "t.parquet").write_bytes(contents[turn % 2])
            os.utime(tmp_path / "t.parquet", (1, 1))
            time.sleep(pause)
            first = (100, 200)[turn % 2]
            for _ in range(3):
                assert frame.where(f"n = {first}").collect() == [(first,)]


def test_one_pass_caches_nothing_and_an_idle_server_empties_the_cache(tmp_path):
    write(tmp_path / "t.parquet", 0)
    with Server() as server, server.session() as spark:
        total = spark.read.parquet(str(tmp_path)).selectExpr("sum(n)")
        total.collect()
        assert server.metrics()[BYTES] == 0
        total.collect()
        assert server.metrics()[BYTES] > ROWS * 4
        wait_until(lambda: server.metrics()[BYTES] == 0)


def test_the_cache_gives_way_to_a_query(tmp_path):
    with Server("--memory-limit", "96MiB") as server, server.session() as spark:
        spark.range(20_000_000).write.parquet(str(tmp_path / "t"))
        time.sleep(0.05)
        frame = spark.read.parquet(str(tmp_path / "t"))
        with Watcher(server.process.pid, 96 << 20):
            for _ in range(3):
                assert frame.selectExpr("max(id % 1000)").collect() == [(999,)]
            assert server.metrics()[BYTES] > 20 << 20
            assert frame.selectExpr("id * 7 % 5000000").distinct().count() == 5_000_000


def test_it_can_be_turned_off(tmp_path):
    with Server("--no-page-cache") as server:
        assert BYTES not in server.metrics()
