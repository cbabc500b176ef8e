"""The files that were added to a session, as the driver and the workers see them."""

import importlib
import shutil
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path


class SparkFiles:
    _root = "."

    @classmethod
    def get(cls, filename: str) -> str:
        return str(Path(cls._root, filename).absolute())

    @classmethod
    def getRootDirectory(cls) -> str:
        return cls._root


def _unpack(archive: Path, target: Path) -> None:
    unfinished = Path(tempfile.mkdtemp(dir=target.parent.parent))
    if zipfile.is_zipfile(archive):
        shutil.unpack_archive(archive, unfinished, "zip")
    else:
        with tarfile.open(archive) as members:
            members.extractall(unfinished, filter="data")
    try:
        unfinished.rename(target)
    except OSError:
        shutil.rmtree(unfinished)
        if not target.is_dir():  # Else another worker was first.
            raise


def use_artifacts(folder: Path) -> None:
    """Makes the modules in `pyfiles` importable, and unpacks `archives` among the `files`."""
    files, modules = folder / "files", folder / "pyfiles"
    files.mkdir(exist_ok=True)
    SparkFiles._root = str(files)
    for archive in folder.glob("archives/*"):
        if not (target := files / archive.name.rpartition("#")[2]).exists():
            _unpack(archive, target)
    for entry in (modules, *(path for path in modules.glob("*") if path.suffix != ".py" and path.is_file())):
        if str(entry) not in sys.path:
            sys.path.insert(0, str(entry))
    importlib.invalidate_caches()
