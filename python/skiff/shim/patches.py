"""The changes to PySpark's client. They work with `pyspark-client` and with `pyspark`."""

import os
import pickle
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyspark.sql
import pyspark.sql.context
from google._upb import _message
from pyspark.accumulators import _accumulatorRegistry
from pyspark.sql.connect.client import SparkConnectClient
from pyspark.sql.connect.client.core import PlanObservedMetrics
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.readwriter import DataFrameReader
from pyspark.sql.connect.session import SparkSession

from skiff.exports import export
from skiff.files import SparkFiles
from skiff.rdd import frames
from skiff.rdd.base import Partitioner
from skiff.rdd.context import Broadcast, SparkContext
from skiff.rdd.pairs import portable_hash
from skiff.rdd.rdd import RDD
from skiff.shim import classic_names, eagerness
from skiff.shim.placement import IGNORED, WAREHOUSE, Placement
from skiff.shim.sql_context import HiveContext, SQLContext

# The client takes a few frames for each step of a plan.
_RECURSION_LIMIT = 20_000
_FILE_SETTINGS = {
    "spark.submit.pyFiles": "addPyFile",
    "spark.files": "addFile",
    "spark.archives": "addArchive",
}


def _patch(owner: type, **members: Any) -> None:
    for name, member in members.items():
        setattr(owner, name, member)
        if isinstance(member, cached_property):
            member.__set_name__(owner, name)


def _configure(session: SparkSession, settings: dict[str, str]) -> None:
    chosen = {key: value for key, value in settings.items() if key not in (*IGNORED, WAREHOUSE)}
    if not hasattr(session.conf, "_set_all"):
        for pair in chosen.items():
            session.conf.set(*pair)
    elif chosen:
        session.conf._set_all(chosen, silent=True)  # type: ignore[arg-type]


def _connect(placement: Placement) -> SparkSession:
    session = SparkSession(placement.server.url)
    # A private server does not come back, and the client would wait ten minutes for it.
    if hasattr(session.client, "set_retry_policies"):
        session.client.set_retry_policies([])
    return session


def _open_default_session() -> SparkSession | None:
    session = SparkSession._default_session
    return session if session and not session.is_stopped else None


def _patch_builders(placement: Placement) -> None:
    def get_or_create(builder: Any) -> SparkSession:
        given = {key: str(value) for key, value in builder._options.items() if value is not None}
        with SparkSession._lock:
            if session := SparkSession.getActiveSession() or _open_default_session():
                _configure(session, given)
                return session
            settings = placement.prepare(given)
            os.environ["SPARK_REMOTE"] = placement.server.url
            session = _connect(placement)
            SparkSession._set_default_and_active_session(session)
            context = SparkContext._start(session, settings)
            _configure(session, context._settings)
            for key, method in _FILE_SETTINGS.items():
                for path in filter(None, settings.get(key, "").split(",")):
                    getattr(context, method)(path)
            return session

    def new_session(session: SparkSession) -> SparkSession:
        other = _connect(placement)
        context = SparkContext.getOrCreate()
        _configure(other, context._settings)
        context._other_sessions.append(
            other
        )  # A session that is collected closes under its `conf` or `catalog`.
        return other

    def of_context(cls: type, sparkContext: SparkContext, *_: Any, **__: Any) -> SparkSession:
        return sparkContext._session

    stop = SparkSession.stop

    def stop_with_context(session: SparkSession) -> None:
        stop(session)
        if (context := SparkContext._active_spark_context) and context._session is session:
            SparkContext._active_spark_context = None
            for other in context._other_sessions:
                stop(other)

    close = SparkSession.__del__

    # Once Python is exiting, closing a channel waits for ever on threads that no longer run.
    def close_unless_exiting(session: SparkSession, is_exiting: Any = sys.is_finalizing) -> None:
        if not is_exiting():
            close(session)

    _patch(pyspark.sql.SparkSession, __new__=of_context)
    _patch(pyspark.sql.SparkSession.Builder, getOrCreate=get_or_create, _validate_startup_urls=lambda _: None)
    _patch(SparkSession, newSession=new_session, stop=stop_with_context, __del__=close_unless_exiting)


def _patch_accumulators() -> None:
    fetch = SparkConnectClient._execute_and_fetch_as_iterator

    def fetch_and_accumulate(*arguments: Any, **keywords: Any) -> Iterator[Any]:
        for response in fetch(*arguments, **keywords):
            if isinstance(response, PlanObservedMetrics) and response.name == "__python_accumulator__":
                for metric in response.metrics:
                    number, update = pickle.loads(metric.binary)
                    if number in _accumulatorRegistry:
                        _accumulatorRegistry[number].add(update)
            else:
                yield response

    _patch(SparkConnectClient, _execute_and_fetch_as_iterator=fetch_and_accumulate)


def _patch_rdds() -> None:
    create = SparkSession.createDataFrame

    def create_from_any(session: SparkSession, data: Any, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(data, RDD):
            return frames.from_rdd(session, data, *arguments, **keywords)
        try:
            return create(session, data, *arguments, **keywords)
        except (TypeError, ValueError):
            frames.verify_rows(session, data, *arguments, **keywords)
            raise

    def reading_rdds(read: Any) -> Any:
        return lambda reader, path, *arguments, **keywords: read(
            reader, frames.as_text_folder(path) if isinstance(path, RDD) else path, *arguments, **keywords
        )

    _patch(
        SparkSession,
        createDataFrame=create_from_any,
        sparkContext=property(lambda _: SparkContext.getOrCreate()),
        _sc=property(lambda _: SparkContext.getOrCreate()),
    )
    _patch(
        DataFrame,
        rdd=cached_property(frames.to_rdd),
        toJSON=frames.to_json_rdd,
        sql_ctx=property(lambda frame: SQLContext(None, frame._session)),
    )
    _patch(DataFrameReader, json=reading_rdds(DataFrameReader.json), csv=reading_rdds(DataFrameReader.csv))
    export("context", SparkContext)
    export("rdd", RDD, PipelinedRDD=RDD, Partitioner=Partitioner, portable_hash=portable_hash)
    export("broadcast", Broadcast)
    export("files", SparkFiles)
    for module in (pyspark, pyspark.sql, pyspark.sql.context):
        vars(module).update(SQLContext=SQLContext, HiveContext=HiveContext)


def apply(placement: Placement) -> None:
    os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
    os.environ.pop("MASTER", None)
    # Protobuf otherwise refuses to copy a plan of more than about 50 steps.
    _message.SetAllowOversizeProtos(True)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    _patch_builders(placement)
    _patch_accumulators()
    _patch_rdds()
    classic_names.apply()
    eagerness.apply()
