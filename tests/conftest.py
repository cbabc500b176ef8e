import contextlib

import pytest
from servers import Server


@pytest.fixture(scope="session")
def running_server():
    """Returns the run's one server. A crash fails one test, and the next gets a new server."""
    with contextlib.ExitStack() as stack:
        servers = []

        def get():
            if not servers or servers[-1].process.poll() is not None:
                servers.append(stack.enter_context(Server()))
            return servers[-1]

        yield get


@pytest.fixture
def server(running_server):
    server = running_server()
    yield server
    assert server.process.poll() is None, "the server died"


@pytest.fixture
def spark(server):
    with server.session() as session:
        yield session
