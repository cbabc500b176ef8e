"""`skiff submit`, `skiff shell` and the prompt of `skiff sql`, which take spark-submit's flags."""

import argparse
import code
import gc
import importlib
import os
import re
import runpy
import sys
from pathlib import Path

import skiff

_SETTING_FLAGS = {
    "--name": "spark.app.name",
    "--master": "spark.master",
    "--py-files": "spark.submit.pyFiles",
    "--files": "spark.files",
    "--archives": "spark.archives",
    "--packages": "spark.jars.packages",
    "--jars": "spark.jars",
    "--driver-memory": "spark.driver.memory",
    "--executor-memory": "spark.executor.memory",
    "--num-executors": "spark.executor.instances",
}
_SERVER_FLAGS = ("--memory-limit", "--threads", "--spill-dir")
_LIBRARY_FLAG = "--native-udfs"
_NO_CACHE_FLAG = "--no-page-cache"
_CLUSTER_FLAGS = (
    "--deploy-mode --driver-cores --executor-cores --total-executor-cores --queue --repositories "
    "--exclude-packages --driver-java-options --driver-class-path --driver-library-path"
).split()
_BUILT_IN_JARS = re.compile("spark-(avro|connect)")
_UNIT_BITS = {"k": 10, "m": 20, "": 20, "g": 30, "t": 40}


def _pair(text: str) -> list[str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"write KEY=VALUE, not {text}")
    return text.split("=", 1)


def _properties(path: str) -> dict[str, str]:
    try:
        text = Path(path).read_text().replace("\\\n", "")
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error.strerror}") from error
    return dict(re.findall(r"^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=:]?[ \t]*(.*?)[ \t]*$", text, re.MULTILINE))


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--conf", "-c", type=_pair, action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--properties-file", type=_properties, default={}, metavar="FILE")
    for flag, key in _SETTING_FLAGS.items():
        parser.add_argument(flag, dest=key, metavar="VALUE", help=f"sets {key}")
    for flag in _SERVER_FLAGS:
        parser.add_argument(flag, dest=flag, metavar="VALUE", help="as for skiff serve")
    parser.add_argument(
        _LIBRARY_FLAG, action="append", default=[], metavar="LIBRARY", help="as for skiff serve"
    )
    parser.add_argument(_NO_CACHE_FLAG, action="store_true", help="as for skiff serve")
    for flag in _CLUSTER_FLAGS:
        parser.add_argument(flag, help=argparse.SUPPRESS)
    parser.add_argument("--verbose", "-v", "--supervise", action="store_true", help=argparse.SUPPRESS)


def _bytes(size: str) -> int:
    if not (match := re.fullmatch(r"(\d+)([kmgt]?)i?b?", size.lower())):
        sys.exit(f"skiff: {size} is not an amount of memory, such as 4g")
    return int(match[1]) << _UNIT_BITS[match[2]]


def _install(flags: argparse.Namespace, name: str) -> None:
    given = {key: value for key, value in vars(flags).items() if value is not None}
    settings = {"spark.app.name": name, **flags.properties_file, **dict(flags.conf)}
    settings |= {key: given[key] for key in _SETTING_FLAGS.values() if key in given}
    for jar in f"{settings.get('spark.jars', '')},{settings.get('spark.jars.packages', '')}".split(","):
        if jar and not _BUILT_IN_JARS.search(jar):
            print(f"skiff: warning: there is no JVM, so {jar} is not loaded", file=sys.stderr)
    # One process does the work of the driver and of all executors.
    memory = _bytes(settings.get("spark.driver.memory", "0"))
    memory += _bytes(settings.get("spark.executor.memory", "0")) * int(
        settings.get("spark.executor.instances", 1)
    )
    if memory:
        given.setdefault(
            "--memory-limit",
            str(min(memory, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") * 3 // 4)),
        )
    for path in filter(None, settings.get("spark.submit.pyFiles", "").split(",")):
        module = Path(path.removeprefix("file://")).absolute()
        sys.path.insert(1, str(module.parent if module.suffix == ".py" else module))
    options = [word for flag in _SERVER_FLAGS if flag in given for word in (flag, given[flag])]
    options += [word for library in flags.native_udfs for word in (_LIBRARY_FLAG, library)]
    options += [_NO_CACHE_FLAG] if flags.no_page_cache else []
    # PySpark's and pandas' modules stay to the end, so collecting them, now or at exit, only costs time.
    gc.disable()
    skiff.install(settings, options, fatal_crash=True)
    gc.freeze()
    gc.enable()


def submit(flags: argparse.Namespace) -> None:
    script = Path(flags.command[0]) if flags.command else sys.exit("skiff: name a script to submit")
    if not os.access(script, os.R_OK):
        sys.exit(f"skiff: cannot read {script}")
    if script.suffix == ".jar":
        sys.exit(f"skiff: {script} needs a JVM; only Python programs can be submitted")
    sys.argv = flags.command
    sys.path.insert(0, str(script.resolve().parent))
    _install(flags, script.name)
    runpy.run_path(str(script), run_name="__main__")


def shell(flags: argparse.Namespace) -> None:
    sys.path.insert(0, "")
    _install(flags, "PySparkShell")
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    names = {"__name__": "__main__", "spark": spark, "sc": spark.sparkContext, "sql": spark.sql}
    if sys.stdin.isatty():
        readline = importlib.import_module("readline")
        readline.set_completer(importlib.import_module("rlcompleter").Completer(names).complete)
        readline.parse_and_bind("tab: complete")
    code.interact(
        f"Skiff, as Spark {spark.version}. The session is `spark`, and its context `sc`.",
        local=names,
        exitmsg="",
    )


def sql(flags: argparse.Namespace) -> None:
    _install(flags, "SparkSQL")
    from pyspark.sql import SparkSession

    from skiff import prompt

    prompt.run(SparkSession.builder.getOrCreate())
