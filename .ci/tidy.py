"""Runs clang-tidy on each file of a build, unless it passed with the same flags, headers and checks."""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAIN = Path(os.environ["CMAKE_PREFIX_PATH"])
PASSED = TOOLCHAIN.parent / "tidy-passed"


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def passes(build: Path, entry: dict[str, str]) -> bool:
    target = os.path.relpath(build / entry["output"], build)
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps", target], text=True)
    inputs = [build / line.strip() for line in listing.splitlines() if line.startswith(" ")]
    key = hashlib.sha256(entry["command"].replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", ROOT / "environment-lint.yml", Path(entry["file"]), *inputs]:
        key.update(digest_of(path))
    marker = PASSED / key.hexdigest()
    if marker.exists():
        return True
    sysroot = f"--extra-arg=--sysroot={TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot"
    # Clang cannot read GCC's precompiled header.
    compiler, *flags = shlex.split(re.sub(r" -include \S+cmake_pch.hxx", "", entry["command"]))
    flags = [flag for flag in flags[: flags.index("-o")] if flag != "-Winvalid-pch"]
    target = f"--extra-arg=--target={Path(compiler).name.removesuffix('-g++')}"
    gcc = f"--extra-arg=--gcc-toolchain={TOOLCHAIN}"
    command = ["clang-tidy", "--quiet", sysroot, target, gcc, entry["file"], "--", *flags, "-w"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode == 0:
        marker.touch()
    else:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def main(build: Path) -> int:
    PASSED.mkdir(exist_ok=True)
    entries = json.loads((build / "compile_commands.json").read_text())
    ours = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(functools.partial(passes, build), ours))
    print(f"clang-tidy: {sum(results)} files passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
