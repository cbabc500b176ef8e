"""The parent of all workers. It forks one for each set of descriptors that arrives on its standard input."""

import fcntl
import gc
import os
import select
import signal
import socket
import warnings

# Each worker has one core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.pop("SPARK_CONNECT_AUTHENTICATE_TOKEN", None)

gc.disable()

import numpy  # noqa: E402

from skiff.worker.channel import Channel  # noqa: E402
from skiff.worker.kinds import serve  # noqa: E402


def _die_with(lifeline: int) -> None:
    """SIGIO ends the process when the server closes its end, even inside a call that holds the GIL."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([lifeline], [], [], 0)[0]:
        os._exit(0)


def _fork() -> int:
    # Python warns of the thread that Arrow's allocator has, and Arrow is ready for a fork.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return os.fork()


def main() -> None:
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # As in Spark, what a function prints goes to the standard error.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Collecting what is loaded would copy its pages into each worker.
    gc.freeze()
    gc.enable()
    while descriptors := socket.recv_fds(requests, 1, 3, socket.MSG_CMSG_CLOEXEC)[1]:
        if _fork() == 0:
            try:
                requests.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for descriptor in descriptors:
                    os.set_inheritable(descriptor, False)
                _die_with(descriptors[1])
                numpy.random.seed()
                serve(Channel(descriptors[0], descriptors[2]))
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


main()
