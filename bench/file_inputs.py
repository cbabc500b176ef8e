"""The generated tables that the file benchmarks read and write."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

# For each type, DuckDB's expression for a value from a hash.
_VALUES = (
    ("BIGINT", "({h} % 10000000000)::BIGINT"),
    ("INT", "CASE WHEN {h} % 20 > 0 THEN ({h} % 1000)::INT END"),
    ("DOUBLE", "({h} % 1000000) / 100"),
    ("STRING", "['alfa', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot', 'golf'][1 + ({h} % 7)::INT]"),
    ("DATE", "DATE '2000-01-01' + ({h} % 9000)::INT"),
    ("DOUBLE", "({h} % 10000000 + 1) / 997"),
    ("STRING", "printf('order %x%s', {h}, CASE WHEN {h} % 10 = 0 THEN ', urgent' ELSE '' END)"),
    ("BOOLEAN", "{h} % 3 = 0"),
)


@dataclass(frozen=True)
class Shape:
    """A table's size, and the number of files that hold it."""

    rows: int
    columns: int
    files: int = 1

    @property
    def types(self) -> dict[str, str]:
        """Each column's SQL type."""
        return {f"c{column}": _VALUES[column % len(_VALUES)][0] for column in range(self.columns)}

    def folder(self, root: Path) -> Path:
        """Where its files are kept."""
        return root.resolve() / f"files-{self.rows}x{self.columns}-in-{self.files}"


def shapes(rows: int) -> dict[str, Shape]:
    """The shapes by name. The large ones have about as many values as `rows` narrow rows."""
    return {
        "big": Shape(rows, len(_VALUES)),
        "wide": Shape(rows // 100, 1000),
        "small": Shape(10_000 * max(rows // 40_000, 1), len(_VALUES), 10_000),
        "wide-small": Shape(1000 * max(rows // 400_000, 1), 1000, 1000),
    }


def make_source(root: Path, shape: Shape) -> Path:
    """One Parquet file of all rows, with each row's file in `p` if there are several."""
    file = shape.folder(root) / "source.parquet"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        columns = [
            _VALUES[place % len(_VALUES)][1].format(h=f"hash(n * {shape.columns} + {place})") + f" AS {name}"
            for place, name in enumerate(shape.types)
        ]
        if shape.files > 1:
            columns.append(f"(n // {shape.rows // shape.files})::INT AS p")
        rows = f"SELECT {', '.join(columns)} FROM range({shape.rows}) AS numbers(n)"
        layout = f"FORMAT parquet, ROW_GROUP_SIZE {max(10**6 // shape.columns, 4096)}"
        duckdb.sql(f"COPY ({rows}) TO '{file.with_suffix('.partial')}' ({layout})")
        file.with_suffix(".partial").rename(file)
    return file


def make_input(root: Path, shape: Shape, form: str) -> Path:
    """A folder of the shape's files in "csv", "json" or "parquet", generated unless it is already there."""
    folder = shape.folder(root) / form
    if folder.exists():
        return folder
    source, partial = make_source(root, shape), folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    files = [partial / f"{number:05}.{form}" for number in range(shape.files)]
    each = shape.rows // shape.files
    if form == "parquet" and shape.files == 1:
        files[0].hardlink_to(source)
    elif form == "parquet":
        table = pq.read_table(source, columns=list(shape.types))
        for number, file in enumerate(files):
            pq.write_table(table.slice(number * each, each), file, store_schema=False)
    else:
        duckdb.sql(f"COPY (SELECT {', '.join(shape.types)} FROM '{source}') TO '{files[0]}'")
        lines = files[0].read_bytes().splitlines(keepends=True)
        header = lines.pop(0) if form == "csv" else b""
        for number, file in enumerate(files):
            file.write_bytes(header + b"".join(lines[number * each : (number + 1) * each]))
    return partial.rename(folder)
