"""SparkContext, for a session whose server is on this machine."""

import getpass
import itertools
import pickle
import shutil
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Self

from pyspark import Accumulator, AccumulatorParam, SparkConf, cloudpickle
from pyspark.accumulators import AddingAccumulatorParam
from pyspark.sql import SparkSession

from skiff.files import use_artifacts
from skiff.rdd import text_files
from skiff.rdd.rdd import RDD
from skiff.rdd.stage import Stage

_LOG_LEVELS = ("ALL", "DEBUG", "ERROR", "FATAL", "INFO", "OFF", "TRACE", "WARN")
_GROUP = "spark.jobGroup.id"
_accumulator_ids = itertools.count()


@lru_cache(maxsize=16)
def _load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


class Broadcast:
    """A value in a file, which a worker reads when it first needs it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __class_getitem__(cls, _: Any) -> type:
        return cls

    def __reduce__(self) -> Any:
        return Broadcast, (self._path,)

    @cached_property
    def value(self) -> Any:
        return _load(self._path)

    def unpersist(self, blocking: bool = False) -> None:
        _load.cache_clear()

    def destroy(self, blocking: bool = False) -> None:
        self._path.unlink()


def _group_tag(group: str) -> str:
    return f"group-{group.encode().hex()}"  # A tag cannot hold every character.


class SparkContext:
    _active_spark_context: ClassVar["SparkContext | None"] = None
    _session: Any
    _jsc: SimpleNamespace
    _settings: dict[str, str]
    _scratch: tempfile.TemporaryDirectory[str]
    _thread: threading.local
    _checkpoint_folder: str | None = None
    startTime: int
    uiWebUrl = None
    _jvm = None  # PySpark 3.5 looks here for one.
    pythonVer = f"{sys.version_info.major}.{sys.version_info.minor}"
    _other_sessions: list[Any]

    def __new__(
        cls,
        master: str | None = None,
        appName: str | None = None,
        sparkHome: str | None = None,
        pyFiles: Iterable[str] | None = None,
        environment: dict[str, str] | None = None,
        *,
        conf: SparkConf | None = None,
        **_: Any,
    ) -> "SparkContext":
        if cls._active_spark_context:
            raise ValueError("Cannot run multiple SparkContexts at once; use SparkContext.getOrCreate().")
        settings = {"spark.master": master, "spark.app.name": appName}
        settings |= {f"spark.executorEnv.{name}": value for name, value in (environment or {}).items()}
        given: dict[str, Any] = {key: value for key, value in settings.items() if value}
        context: Any = (
            SparkSession.builder.config(conf=conf or SparkConf()).config(map=given).getOrCreate().sparkContext
        )
        for path in pyFiles or ():
            context.addPyFile(path)
        return context

    @classmethod
    def _start(cls, session: Any, settings: dict[str, str]) -> "SparkContext":
        context = cls._active_spark_context = object.__new__(cls)
        context._session = session
        context._settings = {"spark.master": "local[*]", "spark.app.name": "pyspark-shell", **settings}
        context._jsc = SimpleNamespace(
            hadoopConfiguration=lambda: session.conf
        )  # For an object store's keys.
        context._scratch = tempfile.TemporaryDirectory(prefix="skiff-")
        context._thread = threading.local()
        context._other_sessions = []
        context.startTime = int(time.time() * 1000)
        context._settings["spark.app.id"] = context.applicationId
        return context

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> "SparkContext":
        return cls._active_spark_context or cls(conf=conf)

    def __reduce__(self) -> Any:
        raise TypeError("A SparkContext cannot be used inside a function that runs on workers.")

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._session.stop()

    @property
    def _folder(self) -> Path:
        return Path(self._scratch.name)

    @property
    def master(self) -> str:
        return self._settings["spark.master"]

    @property
    def appName(self) -> str:
        return self._settings["spark.app.name"]

    @property
    def applicationId(self) -> str:
        return f"local-{self.startTime}"

    @property
    def version(self) -> str:
        return self._session.version

    @cached_property
    def defaultParallelism(self) -> int:
        return self._session.range(1 << 16).selectExpr("spark_partition_id() + 1").tail(1)[0][0]

    @property
    def defaultMinPartitions(self) -> int:
        return min(self.defaultParallelism, 2)

    def sparkUser(self) -> str:
        return getpass.getuser()

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(list(self._settings.items()))

    _conf = property(getConf)

    def setLogLevel(self, logLevel: str) -> None:
        """The server logs nothing that a level could hide."""
        if logLevel.upper() not in _LOG_LEVELS:
            raise ValueError(f"The log level is one of {', '.join(_LOG_LEVELS)}, not {logLevel}.")

    def setCheckpointDir(self, dirName: str) -> None:
        """Checkpoints stay with the engine, so nothing is written there."""
        self._checkpoint_folder = str(dirName)

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_folder

    def _of_lists(self, partitions: list[list[Any]]) -> RDD:
        return RDD(self, cache(lambda: Stage.of_lists(self._session, partitions)), lambda: len(partitions))

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        count = self.defaultParallelism if numSlices is None else int(numSlices)
        if count < 1:
            raise ValueError("The number of slices must be positive.")
        items = c if isinstance(c, range) else list(c)
        # Spark deals out a list in batches, which shows in each partition's share.
        batch = 1 if isinstance(c, range) else max(1, min(len(items) // count, 1024))
        batches = -(-len(items) // batch)
        bounds = itertools.pairwise(batches * index // count * batch for index in range(count + 1))
        slices = [items[start:end] for start, end in bounds]
        if isinstance(c, range):
            return self._of_lists([[part] for part in slices]).flatMap(iter)
        return self._of_lists(list(map(list, slices)))

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD:
        return self.parallelize(range(0, start, step) if end is None else range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD:
        return self.parallelize([], 1)

    def union(self, rdds: list[RDD]) -> RDD:
        return rdds[0]._concatenate(list(rdds[1:]))

    def textFile(self, name: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        splits = text_files.splits(text_files.list_files(name), minPartitions or self.defaultMinPartitions)
        lines = self._of_lists([[split] for split in splits] or [[]]).flatMap(
            lambda split: text_files.read_lines(*split)
        )
        return lines.map(lambda line: line.decode(errors="replace")) if use_unicode else lines

    def binaryFiles(self, path: str, minPartitions: int | None = None) -> RDD:
        files = self.parallelize(text_files.list_files(path), minPartitions or self.defaultMinPartitions)
        return files.map(lambda file: (f"file:{file}", text_files.read_bytes(file)))

    def wholeTextFiles(self, path: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        files = self.binaryFiles(path, minPartitions)
        return files.mapValues(lambda content: content.decode(errors="replace")) if use_unicode else files

    def pickleFile(self, name: str, minPartitions: int | None = None) -> RDD:
        files = self.parallelize(text_files.list_files(name), minPartitions or self.defaultMinPartitions)
        return files.flatMap(text_files.read_pickles)

    def runJob(
        self, rdd: RDD, partitionFunc: Any, partitions: Iterable[int] | None = None, allowLocal: bool = False
    ) -> list[Any]:
        stage = rdd.mapPartitions(partitionFunc)._stage()
        if partitions is None:
            return stage.collect()
        return [item for index in partitions for item in stage.collect(range(index, index + 1))]

    def broadcast(self, value: Any) -> Broadcast:
        path = self._folder / str(uuid.uuid4())
        path.write_bytes(cloudpickle.dumps(value))
        return Broadcast(path)

    def accumulator(self, value: Any, accum_param: AccumulatorParam[Any] | None = None) -> Accumulator[Any]:
        if accum_param is None and not isinstance(value, int | float | complex):
            raise TypeError(f"An accumulator of {type(value).__name__} needs an AccumulatorParam.")
        return Accumulator(
            next(_accumulator_ids), value, accum_param or AddingAccumulatorParam(type(value)())
        )

    def _add(self, path: str, folder: str, **kind: bool) -> None:
        name, mark, fragment = str(path).partition("#")
        file = text_files.local_path(name)
        copy = (
            self._folder / folder / (fragment if mark and folder == "files" else file.name + mark + fragment)
        )
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)
        self._session.addArtifact(f"{file}{mark}{fragment}" if folder == "archives" else str(copy), **kind)
        use_artifacts(self._folder)

    def addFile(self, path: str, recursive: bool = False) -> None:
        self._add(path, "files", file=True)

    def addPyFile(self, path: str) -> None:
        self._add(path, "pyfiles", pyfile=True)

    def addArchive(self, path: str) -> None:
        self._add(path, "archives", archive=True)

    def setLocalProperty(self, key: str, value: str | None) -> None:
        if key == _GROUP and (earlier := self.getLocalProperty(key)) is not None:
            self._session.removeTag(_group_tag(earlier))
        if key == _GROUP and value is not None:
            self._session.addTag(_group_tag(value))
        vars(self._thread)[key] = value

    def getLocalProperty(self, key: str) -> str | None:
        return vars(self._thread).get(key)

    def setJobDescription(self, value: str | None) -> None:
        self.setLocalProperty("spark.job.description", value)

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        self.setLocalProperty(_GROUP, groupId)
        self.setJobDescription(description)

    def cancelJobGroup(self, groupId: str) -> None:
        self._session.interruptTag(_group_tag(groupId))

    def cancelAllJobs(self) -> None:
        self._session.interruptAll()

    def addJobTag(self, tag: str) -> None:
        self._session.addTag(tag)

    def removeJobTag(self, tag: str) -> None:
        self._session.removeTag(tag)

    def getJobTags(self) -> set[str]:
        return {tag for tag in self._session.getTags() if not tag.startswith(_group_tag(""))}

    def clearJobTags(self) -> None:
        for tag in self.getJobTags():
            self.removeJobTag(tag)

    def cancelJobsWithTag(self, tag: str) -> None:
        self._session.interruptTag(tag)
