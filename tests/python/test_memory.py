"""Queries whose state outgrows the memory limit, and those for which memory or the disk fails."""

import contextlib
import os
import random
import resource
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pyspark.errors import PySparkException
from pyspark.sql import functions as F
from servers import Server, wait_until

from bench.memory import Watcher

LIMIT_MIB = 96
ROWS = 2_000_000
SUM = ROWS * (ROWS - 1) // 2
# As the multiplier is prime, `n` is each id once. `k` is distinct too, and takes some 50 bytes.
WIDE = (
    f"(SELECT *, concat('a key that is too long to inline ', n) AS k"
    f" FROM (SELECT id, id * 7919 % {ROWS} AS n FROM range({ROWS})))"
)
HOT = f"(SELECT id, k, if(id % 10 = 0, id, -1) AS hot FROM {WIDE})"
LONG = "(SELECT id, concat(lpad(id * 7 % 600, 3, '0'), repeat('x', 400000)) AS s FROM range(600))"
LARGE = {
    "aggregate": (f"SELECT count(*) FROM (SELECT k FROM {WIDE} GROUP BY k)", [ROWS]),
    "distinct in one group": (f"SELECT count(DISTINCT k), sum(DISTINCT n % 3) FROM {WIDE}", [ROWS, 3]),
    "percentiles in one group": (
        f"SELECT median(id * 7919 % {ROWS * 5}), percentile_disc(0.25) WITHIN GROUP (ORDER BY id DESC)"
        f" FROM range({ROWS * 5})",
        [ROWS * 2.5 - 0.5, ROWS * 3.75],
    ),
    "lists": (f"SELECT sum(size(l)) FROM (SELECT collect_list(k) l FROM {WIDE} GROUP BY id % 999)", [ROWS]),
    "join": (f"SELECT count(*) FROM {WIDE} a JOIN {WIDE} b ON a.k = b.k AND a.id <= b.id", [ROWS]),
    "hot key in a full join": (
        f"SELECT count(*), count(a.k), count(b.k) FROM {HOT} a FULL JOIN {WIDE} b ON a.hot = b.id - 1",
        [ROWS * 19 // 10 - 1, ROWS, ROWS * 19 // 10 - 1],
    ),
    "hot key on both sides": (
        f"SELECT count(k) FROM {HOT} a SEMI JOIN {HOT} b ON a.hot = b.hot",
        [ROWS],
    ),
    "not in": (f"SELECT count(*) FROM {WIDE} WHERE k NOT IN (SELECT k FROM {WIDE} WHERE n > 4)", [5]),
    "join without keys": (
        f"SELECT count(b.k) FROM {WIDE} a LEFT JOIN {WIDE} b ON b.n BETWEEN a.id + 1 AND a.id + 2",
        [ROWS * 2 - 3],
    ),
    "sort": (f"SELECT n FROM {WIDE} ORDER BY k LIMIT 1 OFFSET {ROWS - 1}", [999_999]),
    "sort by a hot key": (
        f"SELECT hot, k > '' FROM {HOT} ORDER BY hot LIMIT 1 OFFSET {ROWS - 1}",
        [ROWS - 10, True],
    ),
    "windows": (
        f"SELECT sum(r) FROM (SELECT rank() OVER (PARTITION BY k ORDER BY id) r FROM {WIDE})",
        [ROWS],
    ),
    "one window": (
        "SELECT count_if(r = n + 1), count_if(s = n * (n + 1) DIV 2), count_if(t = "
        + str(SUM)
        + "), count(l)"
        " FROM (SELECT n, dense_rank() OVER w r, sum(n) OVER w s, sum(n) OVER () t, lead(k, 100000) OVER w l"
        f" FROM {WIDE} WINDOW w AS (ORDER BY n))",
        [ROWS, ROWS, ROWS, ROWS - 100_000],
    ),
    "long strings, sorted": (
        f"SELECT left(s, 4) FROM (SELECT s FROM {LONG} ORDER BY s OFFSET 599)",
        ["599x"],
    ),
    "long strings, grouped": (f"SELECT count(*) FROM (SELECT DISTINCT s FROM {LONG})", [600]),
    "long strings, joined": (f"SELECT count(*) FROM {LONG} a JOIN {LONG} b ON a.s = b.s", [600]),
}
MIXED = (
    "SELECT count(*), sum(r), max(size(l)) FROM (SELECT rank() OVER (ORDER BY a.id) r, l FROM range(60000) a"
    " JOIN (SELECT string(id % 30000) k, collect_list(id) l FROM range(60000) GROUP BY 1) b"
    " ON string(a.id) = k)"
)
MIXED_ANSWER = (30_000, 30_000 * 30_001 // 2, 2)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spill")
    with Server("--memory-limit", f"{LIMIT_MIB}MiB", "--threads", "2", "--spill-dir", folder) as server:
        server.spill_folder = folder
        yield server


@pytest.fixture
def spark(server):
    sanitized = (
        "libasan" in (maps := Path(f"/proc/{server.process.pid}/maps").read_text()) or "libtsan" in maps
    )
    with server.session() as spark, Watcher(server.process.pid, float("inf")) as watcher:
        yield spark
    assert sanitized or watcher.peak <= LIMIT_MIB << 20
    wait_until(lambda: not spill_files(server))
    assert not list(server.spill_folder.iterdir())


def spill_files(server):
    targets = []
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            targets.append(os.readlink(descriptor))
    return [target for target in targets if "skiff-spill" in target]


@pytest.mark.parametrize("name", LARGE)
def test_large_state_finishes_within_the_limit(spark, name):
    query, expected = LARGE[name]
    assert list(spark.sql(query).first()) == expected


def test_a_cache_spills(spark, server):
    cached = spark.sql(f"FROM {WIDE}").cache()
    assert cached.count() == ROWS
    assert spill_files(server)
    assert cached.selectExpr("sum(n)", "max(length(k))").first() == (SUM, 40)
    cached.unpersist()


@pytest.mark.parametrize(
    "query", [f"SELECT size(collect_list(k)) FROM {WIDE}", "SELECT repeat('x', 200000000 + id) FROM range(1)"]
)
def test_one_value_that_cannot_fit_fails_one_query(spark, query):
    with pytest.raises(PySparkException, match="UNABLE_TO_ACQUIRE_MEMORY.*--memory-limit"):
        spark.sql(query).collect()
    assert spark.sql(MIXED).first() == MIXED_ANSWER


def outcomes(spark, prepare, points):
    """The error conditions of the mixed query at each point, and None for its right answer."""
    found = set()
    for point in points:
        prepare(point)
        try:
            assert spark.sql(MIXED).first() == MIXED_ANSWER
            found.add(None)
        except PySparkException as error:
            found.add(error.getCondition())
    return found


def seeded_points(most):
    generator = random.Random(7)
    count = int(os.environ.get("SKIFF_FUZZ_ITERATIONS", "40"))
    return [int(most ** generator.random()) for _ in range(count)] + [most * 1000]


@pytest.mark.parametrize("spills", ["true", "false"])
def test_any_allocation_may_fail(spark, server, spills):
    spark.conf.set("skiff.forceSpill", spills)
    found = outcomes(
        spark, lambda point: spark.conf.set("skiff.failAllocation", point), seeded_points(20_000)
    )
    assert found == {None, "UNABLE_TO_ACQUIRE_MEMORY"}
    wait_until(lambda: server.metrics()["skiff_memory_used_bytes"] == 0)


def test_any_spill_write_may_fail(spark, server):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    spark.conf.set("skiff.forceSpill", "true")
    found = outcomes(spark, limit_files, seeded_points(2_000_000))
    limit_files(resource.RLIM_INFINITY)
    assert found == {None, "SPILL_OUT_OF_MEMORY"}
    wait_until(lambda: server.metrics()["skiff_memory_used_bytes"] == 0)


def test_many_large_queries_at_once_all_finish(server):
    def run(name):
        with server.session() as spark:
            return list(spark.sql(LARGE[name][0]).first()) == LARGE[name][1]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(run, ["aggregate", "join", "sort", "one window"]))


def test_workers_count_against_the_limit():
    def hoard(count):
        return len([b"x" * (1 << 20) + bytes(n) for n in range(count)])

    with Server("--memory-limit", "400MiB") as server, server.session() as spark:
        hoarding = F.udf(hoard, "int")
        cached = spark.sql(f"FROM {WIDE}").cache()
        cached.count()
        assert spark.range(1).select(hoarding(F.lit(150))).first()[0] == 150
        assert spill_files(server)
        with pytest.raises(PySparkException, match="--memory-limit"):
            spark.range(1).select(hoarding(F.lit(2000))).collect()
        assert cached.selectExpr("sum(n)").first()[0] == SUM
