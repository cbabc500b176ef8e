"""The Python half of `skiff submit`, which has started a server: `-m skiff.submit URL SCRIPT ARGS...`."""

import runpy
import sys
from pathlib import Path

from skiff.shim import connect_builders_to


def main(url: str, script: str, *arguments: str) -> None:
    connect_builders_to(url)
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:])
