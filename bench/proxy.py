"""An HTTP proxy on loopback that delays requests, and makes some of them fail."""

import contextlib
import multiprocessing
import os
import random
import re
import socket
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader

from bench.services import HOST

_REFUSALS = {"throttle": (503, "SlowDown"), "fail": (500, "InternalError"), "deny": (403, "AccessDenied")}


@dataclass(frozen=True)
class Weather:
    """A share of the requests whose first line matches `only` meets one of the `faults`."""

    seconds: float = 0
    share: float = 0
    faults: tuple[str, ...] = ("throttle", "fail", "cut")
    only: str = ""


def _answer(server: socket.socket, client: socket.socket, cuts: threading.Event) -> None:
    into, out_of = os.pipe()[::-1]
    with contextlib.suppress(OSError):
        while size := os.splice(server.fileno(), into, 1 << 20):
            size = size // 2 if (is_last := cuts.is_set()) else size
            while size:
                size -= os.splice(out_of, client.fileno(), size)
            if is_last:
                break
    os.close(into)
    os.close(out_of)
    with contextlib.suppress(OSError):
        client.shutdown(socket.SHUT_RDWR)


def _request(requests: BufferedReader) -> tuple[bytes, bytes]:
    head = b""
    while (line := requests.readline()) and line != b"\r\n":
        head += line
    length = re.search(rb"(?im)^content-length: *(\d+)", head)
    return head and head + line, requests.read(int(length[1])) if length else b""


def _serve(client: socket.socket, port: int, weather: Weather, chance: random.Random) -> None:
    cuts = threading.Event()
    with client, socket.create_connection((HOST, port)) as server, client.makefile("rb") as requests:
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answers = threading.Thread(target=_answer, args=(server, client, cuts))
        answers.start()
        with contextlib.suppress(OSError):
            while (request := _request(requests))[0]:
                time.sleep(weather.seconds)
                is_hit = re.match(weather.only.encode(), request[0]) and chance.random() < weather.share
                fault = chance.choice(weather.faults) if is_hit else ""
                if fault in _REFUSALS:
                    status, code = _REFUSALS[fault]
                    body = f"<Error><Code>{code}</Code></Error>"
                    head = f"HTTP/1.1 {status} {code}\r\nContent-Length: {len(body)}\r\n\r\n"
                    client.sendall((head + ("" if request[0].startswith(b"HEAD") else body)).encode())
                    continue
                if fault:
                    cuts.set()
                server.sendall(b"".join(request))
        with contextlib.suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)
        answers.join()


def _accept(listener: socket.socket, port: int, weather: Weather) -> None:
    chance = random.Random(1)
    while True:
        threading.Thread(target=_serve, args=(listener.accept()[0], port, weather, chance)).start()


@contextlib.contextmanager
def proxy(port: int, weather: Weather) -> Iterator[int]:
    """Gives the port that stands for `port`."""
    with socket.create_server((HOST, 0), backlog=512) as listener:
        process = multiprocessing.get_context("spawn").Process(target=_accept, args=(listener, port, weather))
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()
