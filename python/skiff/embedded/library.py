"""Tells the server, on the socket that is the standard input, where this Python's shared library is."""

import os
import sys
import sysconfig
from pathlib import Path


def _answer() -> str:
    if sys.version_info < (3, 12):
        return f"it is Python {sysconfig.get_python_version()}."
    name = f"libpython{sysconfig.get_config_var('LDVERSION')}.so.1.0"
    folder = Path(sysconfig.get_config_var("LIBDIR"))
    for library in (folder / name, folder / (sysconfig.get_config_var("MULTIARCH") or "") / name):
        if library.exists():
            return f"{sys.executable}\0{library}"
    return f"there is no {folder / name}."


os.write(0, os.fsencode(_answer()))
