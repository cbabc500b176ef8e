"""The entry points that came before SparkSession."""

from typing import Any

from skiff.rdd.context import SparkContext

_RENAMED = {"dropTempTable": "dropTempView"}


class SQLContext:
    def __init__(self, sparkContext: Any, sparkSession: Any = None) -> None:
        self.sparkSession = sparkSession or sparkContext._session

    @classmethod
    def getOrCreate(cls, sc: SparkContext) -> "SQLContext":
        return cls(sc)

    def __getattr__(self, name: str) -> Any:
        if name in ("cacheTable", "uncacheTable", "clearCache", "dropTempTable"):
            return getattr(self.sparkSession.catalog, _RENAMED.get(name, name))
        return getattr(self.sparkSession, name)

    def setConf(self, key: str, value: Any) -> None:
        self.sparkSession.conf.set(key, value)

    def getConf(self, key: str, *default: str) -> str:
        return self.sparkSession.conf.get(key, *default)

    def registerFunction(self, name: str, f: Any, returnType: Any = None) -> Any:
        return self.sparkSession.udf.register(name, f, returnType)

    def registerDataFrameAsTable(self, df: Any, tableName: str) -> None:
        df.createOrReplaceTempView(tableName)

    def tables(self, dbName: str | None = None) -> Any:
        return self.sparkSession.sql(
            f"SHOW TABLES IN `{dbName.replace('`', '``')}`" if dbName else "SHOW TABLES"
        )

    def tableNames(self, dbName: str | None = None) -> list[str]:
        return [table.name for table in self.sparkSession.catalog.listTables(dbName)]


class HiveContext(SQLContext):
    pass
