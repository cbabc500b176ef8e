"""New databases in servers that last as long as the tests do."""

import atexit
import contextlib
import functools
import uuid
from dataclasses import dataclass

import pytest

from bench import services


@functools.cache
def running(service):
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    try:
        return stack.enter_context(service())
    except services.NotInstalled as missing:
        pytest.skip(str(missing))


@dataclass
class Database:
    url: str
    run: functools.partial
    login: dict

    def read(self, spark, table, **options):
        return spark.read.jdbc(self.url, table, properties=self.login | options)

    def write(self, frame, table, mode=None, **options):
        frame.write.jdbc(self.url, table, mode, self.login | options)


def new_database(kind):
    server = running(services.postgres if kind == "postgresql" else services.mariadb)
    name = f"d{uuid.uuid4().hex}"
    server.run(f"CREATE DATABASE {name}")
    url = f"jdbc:{kind}://{services.HOST}:{server.port}/{name}"
    return Database(
        url, functools.partial(server.run, database=name), {"user": "skiff", "password": services.PASSWORD}
    )
