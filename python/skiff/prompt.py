"""The prompt of `skiff sql`."""

import contextlib
import os
import re
import readline
import sys
import time
from pathlib import Path
from typing import Any

from pyspark.errors import ParseException, PySparkException

_SHOWN_ROWS = 1000
_HISTORY_LINES = 1000
# Quoted text and comments, which may still be open, hide semicolons.
_TOKEN = re.compile(
    r"""(?P<blank>\s+|--[^\n]*|/\*.*?(?:\*/|\Z))|\b[rR](['"]).*?(?:\2|\Z)|(['"])(?:\\.|.)*?(?:\3|\Z)"""
    r"|`[^`]*`?|\w+|.",
    re.DOTALL,
)


def _show(spark: Any, statement: str) -> None:
    started = time.perf_counter()
    frame = spark.sql(statement)
    if frame.columns:
        frame.show(_SHOWN_ROWS, truncate=False)
    print(f"{time.perf_counter() - started:.3f} s")


def _run_complete(spark: Any, text: str) -> str:
    """Runs the statements that have their semicolon, and gives the rest."""
    words: list[re.Match[str]] = []
    rest = 0
    for token in _TOKEN.finditer(text):
        if token[0] != ";":
            words += [] if token["blank"] else [token]
            continue
        if words:
            first, last = words[0][0].lower(), words[-1][0].lower()
            if len(words) == 1 and first in ("quit", "exit"):
                raise EOFError
            if first == "begin" and last != "end":
                continue
            try:
                _show(spark, text[words[0].start() : token.start()])
            except ParseException as error:
                if first == "begin" and "end of input" in str(error):  # That END was an inner block's.
                    continue
                raise
        words, rest = [], token.end()
    return text[rest:] if words or text.rfind("/*") > text.rfind("*/") else ""


def _converse(spark: Any, history: Path) -> None:
    pending = ""
    while True:
        try:
            line = input("     > " if pending else "skiff> ")
            with contextlib.suppress(OSError):  # A home that cannot be written costs only the history.
                readline.write_history_file(history)
            pending = _run_complete(spark, f"{pending}{line}\n")
        except KeyboardInterrupt:
            spark.interruptAll()
            print()
            pending = ""
        except PySparkException as error:
            print(error, file=sys.stderr)
            pending = ""


def run(spark: Any) -> None:
    history = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "skiff/sql_history")
    readline.set_history_length(_HISTORY_LINES)
    with contextlib.suppress(OSError):
        history.parent.mkdir(0o700, parents=True, exist_ok=True)
        readline.read_history_file(history)
    print(f"Skiff, as Spark {spark.version}. A statement ends with `;`. Ctrl-C cancels, and Ctrl-D leaves.")
    with contextlib.suppress(EOFError):
        _converse(spark, history)
    print()
