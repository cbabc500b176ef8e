"""TPC-H's tables, rewritten as other programs write them."""

from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq


@dataclass(frozen=True)
class Layout:
    """Every column is nullable in all of them."""

    compression: str = "snappy"
    row_group_rows: int = 1 << 20
    file_rows: int = 1 << 62
    shuffled: bool = False
    doubles: bool = False
    decimals_as_integers: bool = False


LAYOUTS = {
    # Files of one row group of some 128 MB.
    "spark": Layout(row_group_rows=4_000_000, file_rows=4_000_000, decimals_as_integers=True),
    "pyarrow": Layout(),
    "shuffled": Layout(shuffled=True, decimals_as_integers=True),
    "doubles": Layout(doubles=True),
    "zstd": Layout(compression="zstd", decimals_as_integers=True),
    "small-files": Layout(row_group_rows=50_000, file_rows=50_000, decimals_as_integers=True),
}


def _rewrite(source: Path, folder: Path, layout: Layout) -> None:
    columns = [
        f"CAST({field.name} AS DOUBLE) AS {field.name}"
        if layout.doubles and pa.types.is_decimal(field.type)
        else field.name
        for field in pq.read_schema(source)
    ]
    order = "ORDER BY hash(t)" if layout.shuffled else ""
    rows = duckdb.connect().sql(f"SELECT {', '.join(columns)} FROM '{source}' t {order}")
    unfinished = folder.with_suffix(".unfinished")
    unfinished.mkdir(parents=True, exist_ok=True)
    writer, written = None, 0
    for batch in rows.to_arrow_reader(layout.row_group_rows):
        if writer is None or written % layout.file_rows == 0:
            if writer is not None:
                writer.close()
            writer = pq.ParquetWriter(
                unfinished / f"part-{written // layout.file_rows:05}.parquet",
                batch.schema,
                compression=layout.compression,
                store_decimal_as_integer=layout.decimals_as_integers,
            )
        writer.write_batch(batch, layout.row_group_rows)
        written += batch.num_rows
    assert writer is not None
    writer.close()
    unfinished.rename(folder)


def rewritten(tables: dict[str, Path], name: str) -> dict[str, Path]:
    """A folder of files for each table, beside the originals. It is written unless it is already there."""
    folders = {table: file.parent / name / table for table, file in tables.items()}
    for table, folder in folders.items():
        if not folder.exists():
            _rewrite(tables[table], folder, LAYOUTS[name])
    return folders
