"""TPC-H's tables and query texts."""

import subprocess
import sysconfig
from pathlib import Path

TABLES = ("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem")
SPARK_TEXTS = Path(__file__).resolve().parents[2] / "shared/conformance/spark-4.2.0/tpch"


def installed_program(name: str) -> str:
    """A program that pip installed beside this interpreter."""
    return str(Path(sysconfig.get_path("scripts")) / name)


def generate(suite: str, scale: float, folder: Path, *options: str) -> None:
    """Writes the Parquet files of "tpch" or "tpcds"."""
    command = [installed_program("tpcgen-cli"), suite, "parquet", f"--scale-factor={scale:g}"]
    subprocess.run([*command, f"--output-dir={folder}", *options], check=True)


def make_tables(root: Path, scale: float) -> dict[str, Path]:
    """Each table's Parquet file under `root`, generated unless it is already there."""
    folder = root.resolve() / f"tpch-sf{scale:g}"
    files = {table: folder / f"{table}.parquet" for table in TABLES}
    if missing := [table for table, file in files.items() if not file.exists()]:
        generate("tpch", scale, folder, f"--tables={','.join(missing)}")
    return files


def query_texts(folder: Path | None) -> dict[int, str]:
    """The queries by number: `folder`'s q1.sql to q22.sql, or those of tpch.sql."""
    if folder is not None:
        return {number: (folder / f"q{number}.sql").read_text() for number in range(1, 23)}
    texts = Path(__file__).with_name("tpch.sql").read_text().split(";")[:-1]
    return dict(enumerate(texts, start=1))
