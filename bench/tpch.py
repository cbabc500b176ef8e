"""Times TPC-H queries and checks every answer."""

import functools
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from bench.answers import difference
from bench.dataframe_queries import DATAFRAME_QUERIES
from bench.engines import open_session, open_sql
from bench.timing import best_seconds


class Tpch:
    """Some of the queries on one set of tables. Times are in seconds, and NaN for a failure."""

    def __init__(self, tables: dict[str, Path], texts: dict[int, str], repeats: int, threads: int) -> None:
        self._tables = tables
        self._texts = texts
        self._repeats = repeats
        with open_sql("duckdb", tables, threads) as run:
            self._answers = {query: run(text) for query, text in texts.items()}

    def time_sql(self, engine: str, threads: int) -> dict[str, float]:
        """The best time of each query's text."""
        with open_sql(engine, self._tables, threads) as run:
            return self.time_texts(engine, run)

    def time_texts(self, engine: str, run: Callable[[str], pa.Table]) -> dict[str, float]:
        """The same on an engine that is open."""
        return self._time_each(engine, list(self._texts), lambda query: run(self._texts[query]))

    def time_dataframes(self, engine: str, threads: int) -> dict[str, float]:
        """The best time of each query that has a DataFrame form, building it included."""
        queries = [query for query in self._texts if query in DATAFRAME_QUERIES]
        with open_session(engine, self._tables, threads) as spark:
            return self._time_each(engine, queries, lambda query: DATAFRAME_QUERIES[query](spark).toArrow())

    def _time_each(self, engine: str, queries: list[int], run: Callable[[int], pa.Table]) -> dict[str, float]:
        return {
            f"q{query}": best_seconds(
                f"{engine} q{query}",
                functools.partial(run, query),
                functools.partial(difference, engine, query, expected=self._answers[query]),
                self._repeats,
            )
            for query in queries
        }
