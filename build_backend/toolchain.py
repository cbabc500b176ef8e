"""Installs the pinned compiler and libraries in the user's cache folder.

`pip install .` and a developer's build both come through here, so they use the same ones.
As a program, it runs a command with them: `toolchain.py [--lint|--servers] COMMAND...`.
"""

import asyncio
import fcntl
import hashlib
import os
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Under its short name, CMake would pair this compiler with the system's ar and strip.
COMPILER_PREFIX = "x86_64-conda-linux-gnu-"

# The solver is told of the oldest system that we support, not of the builder's own.
VIRTUAL_PACKAGES = {"__glibc": "2.28", "__linux": "4.18", "__unix": "0"}


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skiff"


async def _install(environment_file: Path, prefix: Path) -> None:
    # Imported here because most calls find the prefix ready.
    import rattler
    import yaml
    from rattler.package.build_string import BuildString

    wanted = yaml.safe_load(environment_file.read_text())
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), BuildString("0"))
        for name, version in VIRTUAL_PACKAGES.items()
    ]
    records = await rattler.solve(wanted["channels"], wanted["dependencies"], virtual_packages=virtual)
    await rattler.install(records, prefix, execute_link_scripts=False, show_progress=False)


def ensure_prefix(environment_file: Path) -> Path:
    """Returns the folder that holds the file's packages, installing them on first use."""
    digest = hashlib.sha256(environment_file.read_bytes()).hexdigest()[:12]
    prefix = cache_folder() / f"{environment_file.stem}-{digest}"
    marker = prefix / ".complete"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{prefix}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not marker.exists():
            print(f"Installing {environment_file.name} in {prefix}", file=sys.stderr)
            if prefix.exists():
                shutil.rmtree(prefix)
            asyncio.run(_install(environment_file, prefix))
            marker.touch()
    return prefix


def _put_on_path(prefix: Path) -> None:
    os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"


def activate() -> None:
    """Points this process's environment at the pinned toolchain."""
    prefix = ensure_prefix(ROOT / "environment.yml")
    _put_on_path(prefix)
    os.environ["CMAKE_PREFIX_PATH"] = str(prefix)
    os.environ["CMAKE_EXECUTABLE"] = str(prefix / "bin" / "cmake")
    os.environ["CMAKE_GENERATOR"] = "Ninja"
    os.environ["CC"] = str(prefix / "bin" / f"{COMPILER_PREFIX}gcc")
    os.environ["CXX"] = str(prefix / "bin" / f"{COMPILER_PREFIX}g++")
    # An active conda environment sets these to its own libraries and to flags that change results.
    for name in ("CFLAGS", "CPPFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_ARGS"):
        os.environ.pop(name, None)


def main(arguments: list[str]) -> None:
    if arguments[0] in ("--lint", "--servers"):
        _put_on_path(ensure_prefix(ROOT / f"environment{arguments[0][1:]}.yml"))
        arguments = arguments[1:]
    activate()
    os.execvp(arguments[0], arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
