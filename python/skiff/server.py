"""A server for one program: it asks for a token that only the program has, and ends with it."""

import os
import secrets
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

_YEAR_SECONDS = str(365 * 24 * 3600)  # A session lasts as long as the program.


def _executable() -> str:
    beside = Path(sysconfig.get_path("scripts"), "skiff")
    return os.environ.get("SKIFF_EXECUTABLE") or (str(beside) if beside.exists() else "skiff")


def program_path() -> list[str]:
    """Where the program finds modules that a fresh interpreter would not."""
    own = (sys.prefix, sys.base_prefix)
    return [os.path.abspath(entry) for entry in sys.path if not any(map(Path(entry).is_relative_to, own))]


class PrivateServer:
    """Starts at once, and loads while the caller goes on."""

    def __init__(self, options: Sequence[str]) -> None:
        self._token = secrets.token_hex()
        self._stopping = False
        environment = {"PYSPARK_PYTHON": sys.executable, "PYTHONHASHSEED": "0", **os.environ}
        environment["SPARK_CONNECT_AUTHENTICATE_TOKEN"] = self._token
        for shared_only in ("SKIFF_TOKEN_FILE", "SKIFF_TLS_CERT", "SKIFF_TLS_KEY"):
            environment.pop(shared_only, None)
        self._has_page = bool(environment.get("SKIFF_UI_PORT")) and not environment.get("SKIFF_NO_UI")
        self.path = program_path()
        path = [*self.path, *filter(None, [os.environ.get("PYTHONPATH")])]
        environment["PYTHONPATH"] = os.pathsep.join(path)
        # In a session of its own, as Ctrl-C is for the program, which needs the server while it winds up.
        self.process = subprocess.Popen(
            [
                _executable(),
                "serve",
                "--host",
                "127.0.0.1",
                "--port",
                "0",
                "--until-input-ends",
                "--session-timeout",
                _YEAR_SECONDS,
                *options,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
            text=True,
        )

    @cached_property
    def url(self) -> str:
        assert self.process.stdout is not None
        with self.process.stdout as output:
            words = output.readline().split()
            # The link holds the token, so it goes to no file.
            if words and self._has_page and sys.stderr.isatty():
                print(f"skiff: {output.readline().strip()}/#token={self._token}", file=sys.stderr)
        if not words:
            raise RuntimeError(f"Skiff's server ended with status {self.process.wait()}.")
        # As a plain header: with the `token` parameter, the client would insist on TLS.
        return f"{words[-1]}/;authorization=Bearer%20{self._token}"

    def end_program_if_it_dies(self) -> None:
        """The client would otherwise try to reconnect for ten minutes."""

        def watch() -> None:
            status = self.process.wait()
            if not self._stopping:
                sys.stdout.flush()
                print(f"skiff: the server ended with status {status}", file=sys.stderr)
                os._exit(1)

        threading.Thread(target=watch, daemon=True).start()

    def stop(self) -> None:
        self._stopping = True
        self.process.terminate()
        self.process.wait()
