"""A `spark` fixture. It does nothing until a test asks for it, and a project's own fixture outranks it."""

from collections.abc import Iterator
from typing import Any

import pytest

import skiff


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--skiff", action="store_true", help="run every SparkSession that tests build on Skiff")


# Before any conftest.py can import PySpark's classes.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if early_config.known_args_namespace.skiff:
        skiff.install()


@pytest.fixture(scope="session")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Any]:
    """A session on a private Skiff server, with a temporary warehouse."""
    warehouse = {"spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse"))}
    skiff.install(warehouse)
    from pyspark.sql import SparkSession

    session = SparkSession.builder.config(map=dict(warehouse)).getOrCreate()
    yield session
    session.stop()
