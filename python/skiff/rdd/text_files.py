"""Lines and pickles in local files, in Hadoop's splits and folders."""

import bz2
import contextlib
import glob
import gzip
import pickle
import shutil
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

from pyspark import cloudpickle

from skiff.rdd.stage import Step, chunks

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_SUFFIXES = {"": "", "GzipCodec": ".gz", "BZip2Codec": ".bz2"}
_BLOCK_BYTES = 32 << 20
_LAST_SPLIT_SLACK = 1.1


def local_path(path: str) -> Path:
    url = urlparse(str(path))
    if url.scheme not in ("", "file"):
        raise NotImplementedError(f"Skiff's RDDs read and write only local files, not {path}.")
    return Path(url.path if url.scheme else path).absolute()


def list_files(patterns: str) -> list[Path]:
    files = []
    for pattern in str(patterns).split(","):
        if not (matches := sorted(map(Path, glob.glob(str(local_path(pattern)))))):
            raise FileNotFoundError(f"Input path does not exist: {pattern}")
        files += [
            file for match in matches for file in (sorted(match.iterdir()) if match.is_dir() else [match])
        ]
    return [file for file in files if not file.name.startswith(("_", "."))]


def splits(files: list[Path], at_least: int) -> Iterator[tuple[Path, int, float]]:
    step = min(max(sum(file.stat().st_size for file in files) // max(at_least, 1), 1), _BLOCK_BYTES)
    for file in files:
        start, size = 0, file.stat().st_size
        while file.suffix not in _OPENERS and size - start > step * _LAST_SPLIT_SLACK:
            yield file, start, start + step
            start += step
        yield file, start, float("inf")


def read_bytes(file: Path) -> bytes:
    with _OPENERS.get(file.suffix, open)(file, "rb") as stream:
        return stream.read()


def read_lines(file: Path, start: int, end: float) -> Iterator[bytes]:
    """The lines that begin after `start`, up to and at `end`; and the file's first."""
    with _OPENERS.get(file.suffix, open)(file, "rb") as stream:
        stream.seek(start)
        position = start + len(stream.readline()) if start else 0
        while position <= end and (line := stream.readline()):
            yield from (line if position else line.removeprefix(b"\xef\xbb\xbf")).splitlines()
            position += len(line)


def read_pickles(file: Path) -> Iterator[Any]:
    with file.open("rb") as stream:
        if stream.peek(3).startswith(b"SEQ"):
            raise NotImplementedError(f"Skiff reads only its own pickle files, and {file} is Spark's.")
        while stream.peek(1):
            yield from pickle.load(stream)


def as_pickles(items: Iterator[Any]) -> Iterator[bytes]:
    return map(cloudpickle.dumps, chunks(items))


def as_lines(items: Iterator[Any]) -> Iterator[bytes]:
    return ((item if isinstance(item, bytes) else str(item).encode()) + b"\n" for item in items)


@contextlib.contextmanager
def new_folder(
    path: str, codec: str | None, encode: Callable[[Iterator[Any]], Iterator[bytes]]
) -> Iterator[Step]:
    """Gives a step that writes a partition. The folder appears only once all are written."""
    target, suffix = local_path(path), _SUFFIXES.get((codec or "").rpartition(".")[2])
    if suffix is None:
        raise NotImplementedError(f"Skiff does not support the codec {codec}.")
    if target.exists():
        raise FileExistsError(f"Output directory {target} already exists")
    unfinished = target.with_name(f".{target.name}-{uuid.uuid4()}")
    unfinished.mkdir(parents=True)

    def write(index: int, items: Iterator[Any]) -> list[Any]:
        with _OPENERS.get(suffix, open)(unfinished / f"part-{index:05}{suffix}", "wb") as stream:
            stream.writelines(encode(items))
        return []

    try:
        yield write
        (unfinished / "_SUCCESS").touch()
        unfinished.rename(target)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
