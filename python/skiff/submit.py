"""The Python half of `skiff submit`: `-m skiff.submit SERVER_PID SCRIPT ARGS...`, with SPARK_REMOTE set."""

import os
import runpy
import sys
import threading
from pathlib import Path

from skiff.shim import connect_builders_to


def _exit_if_server_dies(pid: int) -> None:
    """The client would otherwise try to reconnect for ten minutes."""
    _, status = os.waitpid(pid, 0)
    sys.stdout.flush()
    print(f"skiff: the server ended with status {os.waitstatus_to_exitcode(status)}", file=sys.stderr)
    os._exit(1)


def main(server_pid: str, script: str, *arguments: str) -> None:
    threading.Thread(target=_exit_if_server_dies, args=(int(server_pid),), daemon=True).start()
    connect_builders_to(os.environ["SPARK_REMOTE"])
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:])
