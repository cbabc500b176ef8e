"""Makes TPC-H data, checks answers against DuckDB, and times Skiff beside its peers."""

import argparse
import json
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

from bench import files, functions, layouts, limits, memory, remote, report, workload
from bench.engines import ENGINES, SERVER_ENGINES
from bench.everyday import Everyday
from bench.everyday_tasks import TASKS
from bench.sales_job import sales_tasks
from bench.startup import measure_startup
from bench.tpcds import Tpcds
from bench.tpch import Tpch
from bench.udfs import Udfs, time_programs

_PARTS = ("sql", "dataframe", "scaling", "startup")
_EXTRA_PARTS = (
    "functions",
    "files",
    "file-memory",
    "udfs",
    "programs",
    "spilling",
    "tpcds",
    "sales",
    "plans",
    "neighbours",
    "postgres",
)


def _parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "skiff" / "bench"
    texts = workload.SPARK_TEXTS if workload.SPARK_TEXTS.is_dir() else None
    parser = argparse.ArgumentParser(
        "python -m bench", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--scale", type=float, default=1, help="TPC-H scale factor")
    add("--engines", nargs="+", choices=ENGINES, default=ENGINES[:4], help="ratios are to the first")
    add(
        "--parts",
        nargs="+",
        choices=(*_PARTS, "limited", "everyday", "s3", *_EXTRA_PARTS),
        default=_PARTS,
        help="what to measure",
    )
    add("--queries", nargs="+", type=int, metavar="N", help="only these queries")
    add("--rows", type=int, default=10_000_000, help="rows for the functions part")
    add("--udf-rows", type=int, default=3_000_000, help="rows for the udfs part")
    add("--families", nargs="+", metavar="NAME", help="only these families of functions")
    add("--file-rows", type=int, default=2_000_000, help="rows of the big file for the files parts")
    add(
        "--only", nargs="+", default=[], metavar="WORD", help="only these actions, formats or shapes of files"
    )
    add("--layout", choices=layouts.LAYOUTS, help="rewrites TPC-H's files as other programs would")
    add("--sales", nargs="+", type=int, default=[10**6, 10**7, 5 * 10**7], help="rows of the sales job")
    add("--table-rows", nargs="+", type=int, default=[3 * 10**6, 3 * 10**7], help="for the postgres part")
    add("--limit", type=int, default=512, help="MiB of memory for the limited and spilling parts")
    add("--state", type=float, default=1.5, help="GB of state for the spilling part")
    add("--tasks", nargs="+", metavar="NAME", help="only these of the spilling or everyday part")
    add("--repeats", type=int, default=3, help="runs of each query, of which the best counts")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="cores for every engine")
    add("--data", type=Path, default=cache, help="where the tpch-sfN folders are kept")
    add("--texts", type=Path, default=texts, help="a folder of q1.sql to q22.sql, in place of tpch.sql")
    add("--output", type=Path, default=Path("build/bench"), help="where the chart and the figures go")
    return parser.parse_args()


def _confine_to_cores(count: int) -> None:
    """Every engine sizes its pools by the cores that it inherits."""
    cores = sorted(os.sched_getaffinity(0))[:count]
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), cores)


def main() -> int:
    """Returns 1 if Skiff failed a query or answered one wrongly."""
    options = _parse_arguments()
    threads, name = options.threads, f"tpch-sf{options.scale:g}"
    servers = [engine for engine in options.engines if engine in SERVER_ENGINES]
    _confine_to_cores(threads)
    options.output.mkdir(parents=True, exist_ok=True)
    results: dict[str, report.Figures] = {}

    def publish(title: str, figures: report.Figures) -> None:
        results[title] = figures
        print(f"\n{report.table(title, figures)}\n", flush=True)
        (options.output / f"{name}.json").write_text(json.dumps(results, indent=2))

    def compare(title: str, time_on: Callable[[str], dict[str, float]]) -> None:
        seconds = {engine: time_on(engine) for engine in options.engines}
        publish(f"{title}, s", seconds)
        if len(seconds) > 1:
            print(report.beside_best(title, seconds))

    if set(options.parts) - {"startup", *_EXTRA_PARTS}:
        texts = workload.query_texts(options.texts)
        chosen = {query: texts[query] for query in options.queries or texts}
        tables = workload.make_tables(options.data, options.scale)
        tables = layouts.rewritten(tables, options.layout) if options.layout else tables
    if set(options.parts) - {"startup", "everyday", "s3", *_EXTRA_PARTS}:
        tpch = Tpch(tables, chosen, options.repeats, threads)
    if "sql" in options.parts:
        seconds = {engine: tpch.time_sql(engine, threads) for engine in options.engines}
        publish("SQL, s", report.with_totals(seconds))
        title = f"TPC-H SF{options.scale:g} from Parquet on {threads} cores"
        report.draw_chart(title, seconds, options.output / f"{name}.svg")
    if "dataframe" in options.parts and servers:
        seconds = {engine: tpch.time_dataframes(engine, threads) for engine in servers}
        if all(seconds.values()):
            publish("DataFrames, s", report.with_totals(seconds))
    if "scaling" in options.parts and "skiff" in servers and threads > 1:
        seconds = {f"skiff on {count}": tpch.time_sql("skiff", count) for count in (threads, 1)}
        publish("threads, s", report.with_totals(seconds))
    if "tpcds" in options.parts:
        compare(
            "TPC-DS", Tpcds(options.data, options.scale, options.queries, options.repeats, threads).time_sql
        )
    if "everyday" in options.parts:
        tasks = {name: TASKS[name] for name in options.tasks or TASKS}
        compare("everyday", Everyday(tables, tasks, options.repeats, threads).time_tasks)
    if "sales" in options.parts:
        compare("sales job", Everyday({}, sales_tasks(options.sales), options.repeats, threads).time_tasks)
    if "postgres" in options.parts:
        publish("PostgreSQL to S3, s", remote.time_copies(options.table_rows, options.repeats, threads))
    if "s3" in options.parts:
        seconds = remote.time_tpch_on_s3(tables, chosen, options.repeats, threads)
        publish("TPC-H on S3, s", report.with_totals(seconds))
    if "limited" in options.parts:
        publish("TPC-H, s", memory.time_tpch(tpch, tables, options.limit, threads))
    if "spilling" in options.parts:
        figures = memory.time_tasks(
            options.tasks or list(memory.TASKS), options.state, options.limit, threads
        )
        publish(f"{options.state:g} GB of state", figures)
    if "startup" in options.parts and servers:
        publish("start-up", {engine: measure_startup(engine, threads) for engine in servers})
    if "functions" in options.parts:
        calls = functions.read_calls(options.families)
        whole, sample = (
            functions.make_table(options.data, options.rows // n) for n in (1, functions.SAMPLE_SHARE)
        )
        engines = [engine for engine in options.engines if engine in functions.FUNCTION_ENGINES]
        seconds = {
            engine: functions.time_calls(engine, calls, (whole, sample), options.repeats, threads)
            for engine in engines
        }
        publish("functions, s", seconds)
        publish("families, s", functions.by_family(seconds))
    if "udfs" in options.parts:
        udfs = Udfs(functions.make_table(options.data, options.udf_rows), options.udf_rows, options.repeats)
        seconds = {engine: udfs.time_functions(engine, threads) for engine in servers}
        if "skiff" in servers and threads > 1:
            seconds["skiff on 1"] = udfs.time_functions("skiff", 1)
        if "skiff" in servers and sys.version_info >= (3, 12):
            seconds["in process"] = udfs.time_functions("skiff", threads, in_process=True)
        publish("Python functions, s", seconds)
    if "programs" in options.parts:
        publish(
            "programs, s", {engine: time_programs(engine, threads, options.repeats) for engine in servers}
        )
    if "plans" in options.parts:
        publish("large plans, ms", limits.time_shapes(threads, options.repeats))
    if "neighbours" in options.parts:
        publish("short queries, ms", limits.time_neighbours(threads))
        publish("cancelling", limits.time_cancels(threads))
    on_files = files.FileBenchmark(
        options.data, options.file_rows, options.repeats, threads, tuple(options.only)
    )
    if "files" in options.parts:
        publish("files, s", on_files.time_formats(options.engines))
    if "file-memory" in options.parts:
        publish("files, peak MB", on_files.measure_memory())

    columns = [column for part in results.values() for key, column in part.items() if key.startswith("skiff")]
    return int(any(math.isnan(figure) for column in columns for figure in column.values()))


if __name__ == "__main__":
    sys.exit(main())
