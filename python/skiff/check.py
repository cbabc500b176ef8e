"""`skiff check`: reads Python files, without running them, for what Skiff cannot run."""

import argparse
import ast
import sys
from collections.abc import Iterator
from pathlib import Path

_ATTRIBUTES = {
    name: reason
    for reason, names in {
        "reaches into the JVM": "_jvm _jdf _jc _jrdd _jconf _jsparkSession _gateway",
        "needs a JVM class": "registerJavaFunction registerJavaUDAF",
        "needs Hadoop's formats": "hadoopFile hadoopRDD newAPIHadoopFile newAPIHadoopRDD "
        "sequenceFile "
        "saveAsHadoopFile saveAsHadoopDataset saveAsNewAPIHadoopFile saveAsNewAPIHadoopDataset "
        "saveAsSequenceFile",
        "needs streaming": "readStream writeStream dropDuplicatesWithinWatermark applyInPandasWithState "
        "transformWithState transformWithStateInPandas",
        "needs a table format with MERGE": "mergeInto",
        "is not in Skiff's RDDs": "statusTracker binaryRecords withResources",
    }.items()
    for name in names.split()
}
_MODULES = ("pyspark.ml", "pyspark.mllib", "pyspark.streaming", "py4j.java_gateway", "delta", "graphframes")
_FORMATS = ("kafka", "delta", "iceberg", "hudi", "libsvm")
_SCHEMES = ("hdfs://", "dbfs:/")


def _findings(node: ast.AST) -> Iterator[str]:
    modules = []
    match node:
        case ast.Attribute(attr=name) if name in _ATTRIBUTES:
            yield f"{name} {_ATTRIBUTES[name]}"
        case ast.Attribute(value=ast.Attribute(attr="_jsc"), attr=name) if name != "hadoopConfiguration":
            yield "_jsc reaches into the JVM"
        case ast.Call(func=ast.Attribute(attr="format" | "using"), args=[ast.Constant(value=str(name))]):
            if name.lower() in _FORMATS:
                yield f"the format {name} is not supported"
        case ast.Constant(value=str(text)) if text.startswith(_SCHEMES):
            yield f"{text.partition(':')[0]} storage is not supported"
        case ast.Import(names=names):
            modules = [alias.name for alias in names]
        case ast.ImportFrom(module=str(module), names=names, level=0):
            modules = [f"{module}.{alias.name}" for alias in names]
    for module in _MODULES:
        if any(f"{name}.".startswith(f"{module}.") for name in modules):
            yield f"{module} is not supported"


def _check_file(path: Path) -> list[tuple[int, str]]:
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError) as error:
        return [(getattr(error, "lineno", None) or 1, f"cannot be read: {error}")]
    # In a chain of calls over several lines, a method stands where its name ends.
    return sorted(
        {
            (getattr(getattr(node, "func", node), "end_lineno", 1), text)
            for node in ast.walk(tree)
            for text in _findings(node)
        }
    )


def _python_files(root: Path) -> list[Path]:
    if not root.is_dir():
        return [root]
    return sorted(
        path
        for path in root.rglob("*.py")
        if not any(part.startswith(".") or part == "site-packages" for part in path.relative_to(root).parts)
    )


def check(flags: argparse.Namespace) -> None:
    files = [path for root in flags.paths for path in _python_files(root)]
    lines = [f"{path}:{line}: {text}" for path in files for line, text in _check_file(path)]
    print(*lines, f"Files read: {len(files)}. Findings: {len(lines)}.", sep="\n")
    sys.exit(1 if lines else 0)
