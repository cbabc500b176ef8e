"""Classic Spark settles what a DataFrame means when it is made, and Connect at each action.

These changes settle it early where a program could tell the difference.
"""

import dis
import os
import re
import sys
import uuid
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from types import CodeType, FrameType
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql.connect import plan
from pyspark.sql.connect.catalog import Catalog
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.expressions import PythonUDF
from pyspark.sql.connect.readwriter import DataFrameWriter
from pyspark.sql.connect.session import SparkSession
from pyspark.sql.connect.udf import UserDefinedFunction

# Each check sends the whole plan, so checking every step of a long chain would take quadratic time.
_CHECKED_DEPTH = 64
_INFERRING_FORMATS = ("csv", "json", "xml")
_VIEW_CHANGE = re.compile(
    r"\s*(?:create\s+or\s+replace\s+temp\w*|alter|drop)\s+(?:view|table)\s+(?:if\s+exists\s+)?`?(\w+)",
    re.IGNORECASE,
)
_LIBRARIES = ("pyspark.", "skiff.")

# The leaves of live plans that name a view or a path, with their sessions.
_unpinned: "weakref.WeakKeyDictionary[Any, Any]" = weakref.WeakKeyDictionary()
_unused_pins: list[tuple[Any, str]] = []


def _before(owner: type, name: str) -> Callable[[Callable[..., None]], None]:
    """Has a function run, with the same arguments, before a method."""

    def install(first: Callable[..., None]) -> None:
        method = getattr(owner, name)

        @wraps(method)
        def both(*arguments: Any, **keywords: Any) -> Any:
            first(*arguments, **keywords)
            return method(*arguments, **keywords)

        setattr(owner, name, both)

    return install


@cache
def _guarded(code: CodeType) -> list[range]:
    return [range(entry.start, entry.end) for entry in dis.Bytecode(code).exception_entries]  # type: ignore[attr-defined]


def _program_could_catch(frame: FrameType | None) -> bool:
    """Whether the program called Spark from inside a `try` or a `with`. The pandas API checks for itself."""
    while frame and (module := frame.f_globals.get("__name__", "")).startswith(_LIBRARIES):
        if module.startswith(("pyspark.pandas", "skiff.rdd")):
            return False
        frame = frame.f_back
    while frame and not frame.f_globals.get("__name__", "").startswith(("runpy", *_LIBRARIES)):
        if any(frame.f_lasti in span for span in _guarded(frame.f_code)):
            return True
        frame = frame.f_back
    return False


def _is_worth_checking(node: Any) -> bool:
    for _ in range(_CHECKED_DEPTH):
        if (node := node._child) is None:
            return _program_could_catch(sys._getframe())
    return False


def _on_new_frame(frame: Any) -> None:
    node = frame._plan
    if node is None or isinstance(node, plan.Limit | plan.ShowString):  # These are mostly about to run.
        return
    if isinstance(node, plan.Read | plan.CachedRelation | plan.DataSource):
        _unpinned[node] = frame._session
    if isinstance(node, plan.DataSource) and not node._is_streaming:
        schema = frame.schema
        if str(node._format).lower() in _INFERRING_FORMATS and not node._schema:
            node._schema = schema.json()
    # Of the other leaves, some are commands to the catalog, which would run twice.
    elif (isinstance(node, plan.Read) or node._child) and _is_worth_checking(node):
        frame.schema  # noqa: B018


def _with_plan(frame: Any, node: Any) -> Any:
    frame._plan = node
    _on_new_frame(frame)
    return frame


def _pin(leaf: Any, alias: str | None = None) -> None:
    """Puts a view, which is resolved once, in its place. A global one stays out of the program's listings."""
    session = _unpinned.pop(leaf)
    while _unused_pins:
        owner, name = _unused_pins.pop()
        if not owner.client.is_closed:
            owner.catalog.dropGlobalTempView(name)
    name = f"pinned_{uuid.uuid4().hex}"
    with suppress(AnalysisException):  # Then it fails where it is used.
        session.client.execute_command(plan.CreateView(leaf, name, True, False).command(session.client))
        view = plan.Read(f"global_temp.{name}")
        relation = (plan.SubqueryAlias(view, alias) if alias else view).plan(session.client)
        relation.common.plan_id = leaf._plan_id
        leaf.plan = lambda _: relation
        weakref.finalize(leaf, _unused_pins.append, (session, name))


def _pin_readers_of_view(session: Any, name: str) -> None:
    name = name.strip("`")
    word = re.compile(rf"(?<![\w.]){re.escape(name)}\b", re.IGNORECASE)
    readers = [
        leaf for leaf, owner in list(_unpinned.items()) if owner is session and word.search(_text_of(leaf))
    ]
    if readers and any(
        row.isTemporary for row in session.sql("SHOW VIEWS").collect() if row[1].lower() == name.lower()
    ):
        for leaf in readers:
            _pin(leaf, name)


def _text_of(leaf: Any) -> str:
    if not isinstance(leaf, plan.CachedRelation):
        return getattr(leaf, "table_name", "")
    relation = leaf._plan
    return (
        relation.with_relations.root if "with_relations" == relation.WhichOneof("rel_type") else relation
    ).sql.query


def _pin_readers_of_path(session: Any, path: str) -> None:
    def full(given: str) -> str:
        return os.path.join(os.path.abspath(str(given).removeprefix("file://")), "")

    written = full(path)
    for leaf, owner in list(_unpinned.items()):
        read = map(full, getattr(leaf, "_paths", None) or ())
        if owner is session and any(written.startswith(each) or each.startswith(written) for each in read):
            _pin(leaf)


def _freeze_functions() -> None:
    """A UDF is pickled at its first use, with the values that its variables have then."""
    build = UserDefinedFunction._build_common_inline_user_defined_function
    to_plan = PythonUDF.to_plan

    def build_frozen(udf: Any, *arguments: Any, **keywords: Any) -> Any:
        call: Any = build(udf, *arguments, **keywords)
        if "_frozen" not in vars(udf) and (
            session := SparkSession.getActiveSession() or SparkSession._default_session
        ):
            udf._frozen = to_plan(call._function, session.client)
        if "_frozen" in vars(udf):
            call._function.to_plan = lambda _, frozen=udf._frozen: frozen
        return call

    UserDefinedFunction._build_common_inline_user_defined_function = build_frozen  # type: ignore[method-assign, assignment]


def apply() -> None:
    _freeze_functions()
    initialize = DataFrame.__init__

    def initialize_and_check(frame: Any, *arguments: Any, **keywords: Any) -> None:
        initialize(frame, *arguments, **keywords)
        _on_new_frame(frame)

    DataFrame.__init__ = initialize_and_check  # type: ignore[method-assign, assignment]

    if hasattr(DataFrame, "withPlan"):  # PySpark 3.5 sets the plan afterwards.
        DataFrame.withPlan = classmethod(lambda cls, plan, session: _with_plan(cls(session), plan))  # type: ignore[arg-type]

    @_before(DataFrame, "__getattr__")
    def _(frame: Any, name: str) -> None:
        if not name.startswith("_") and name not in frame.columns:
            raise AttributeError(f"'DataFrame' object has no attribute '{name}'")

    @_before(DataFrame, "__getitem__")
    def _(frame: Any, item: Any) -> None:
        if isinstance(item, str) and _is_worth_checking(frame._plan) and item not in frame.columns:
            frame.select(item)

    @_before(DataFrame, "createOrReplaceTempView")
    def _(frame: Any, name: str) -> None:
        _pin_readers_of_view(frame._session, name)

    @_before(Catalog, "dropTempView")
    def _(catalog: Any, viewName: str) -> None:
        _pin_readers_of_view(catalog._sparkSession, viewName)

    @_before(SparkSession, "sql")
    def _(session: Any, sqlQuery: str, *_: Any, **__: Any) -> None:
        if change := _VIEW_CHANGE.match(sqlQuery):
            _pin_readers_of_view(session, change[1])

    @_before(DataFrameWriter, "save")
    def _(
        writer: Any, path: str | None = None, format: Any = None, mode: Any = None, *_: Any, **__: Any
    ) -> None:
        if path and str(mode or writer._write.mode).lower() == "append":
            _pin_readers_of_path(writer._spark, path)
