"""Seeded random queries that mean the same in Spark SQL and DuckDB."""

import random

import numpy as np
import pyarrow as pa

TABLES = ("r", "s", "t")
NUMBERS = ("k", "few", "sparse")


def make_table(seed, rows):
    """`id` is unique and sorted; the other columns repeat, and some have nulls."""
    generator = np.random.default_rng(seed)

    def numbers(high):
        return generator.integers(0, high, rows)

    def with_nulls(values):
        return pa.array(values, mask=generator.random(rows) < 0.1)

    words = np.array([f"{'word-of-some-length-' * (n % 2)}{n}" for n in range(rows // 3 + 2)])
    return pa.table(
        {
            "id": np.arange(rows),
            "k": with_nulls(numbers(rows // 2 + 2)),
            "few": numbers(5),
            "sparse": with_nulls(numbers(rows // 2 + 2) * 1_000_003),
            "word": with_nulls(words[numbers(len(words))]),
        }
    )


class Queries:
    def __init__(self, seed, large):
        """On `large` tables, every join and subquery has a selective equality."""
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.large = large
        self.aliases = 0

    def table(self):
        self.aliases += 1
        name, alias = self.pick(TABLES), f"a{self.aliases}"
        if self.random.random() < 0.3:
            return f"(SELECT * FROM {name} WHERE {self.test(name)}) {alias}", alias
        return f"{name} {alias}", alias

    def number(self, alias):
        return f"{alias}.{self.pick(('id', *NUMBERS))}"

    def test(self, alias):
        return self.pick(
            [
                f"{self.number(alias)} {self.pick(['<', '>=', '<>'])} {self.random.randrange(8)}",
                f"{alias}.few IN (1, 3)",
                f"{alias}.k IS {self.pick(['', 'NOT '])}NULL",
                f"{alias}.word LIKE '%{self.random.randrange(10)}%'",
                f"({alias}.few = 2 OR {alias}.k < {alias}.id)",
                f"coalesce({alias}.k, 1) % 3 = 1",
                f"CASE WHEN {alias}.few > 2 THEN {alias}.k ELSE {alias}.id END % 2 = 0",
            ]
        )

    def link(self, left, right):
        column = self.pick(["id", "k", "sparse", "word"])
        equality = self.pick([f"{left}.{column} = {right}.{column}", f"{left}.k = {right}.id"])
        inequality = f"{self.number(left)} {self.pick(['<', '>=', '<>'])} {self.number(right)}"
        links = [
            equality,
            equality,
            f"{equality} AND {left}.few = {right}.few",
            f"{equality} AND {inequality}",
            f"{equality} AND {self.test(self.pick([left, right]))}",
            f"{equality} AND ({self.test(left)} AND {self.test(right)} OR {left}.few = 0 AND {right}.k = 1)",
        ]
        if not self.large:
            links += [
                inequality,
                f"{left}.k IS NOT DISTINCT FROM {right}.k",
                f"{left}.id BETWEEN {right}.k AND {right}.id",
                f"({equality} OR {left}.few = {right}.k)",
            ]
        return self.pick(links)

    def subquery(self, outer):
        """A condition on a row of `outer`."""
        source, inner = self.table()
        rows = f"FROM {source} WHERE {self.link(outer, inner)}"
        if self.random.random() < 0.2:
            rows += f" AND {self.subquery(inner)}"
        uncorrelated = f"FROM {source} WHERE {self.test(inner)}"
        negation = self.pick(["", "NOT "])
        total = self.pick(["count(*)", f"max({inner}.few)", f"sum({inner}.few) + count({inner}.k)"])
        return self.pick(
            [
                f"{negation}EXISTS (SELECT 1 {rows})",
                f"{outer}.few {negation}IN (SELECT {inner}.k % 5 {rows})",
                f"{outer}.k {negation}IN (SELECT {self.number(inner)} {uncorrelated})",
                f"{outer}.few < (SELECT {total} {rows})",
                f"{outer}.few = (SELECT {inner}.few {rows} ORDER BY {inner}.id LIMIT 1)",
                f"{negation}EXISTS (SELECT {inner}.few {rows} GROUP BY {inner}.few HAVING count(*) > 1)",
            ]
        )

    def rows(self):
        """A query with the columns x, y and w."""
        source, first = self.table()
        aliases = [first]
        for _ in range(self.random.randrange(3)):
            table, alias = self.table()
            kind = self.pick(["INNER", "INNER", "LEFT", "RIGHT", "FULL"])
            source += f" {kind} JOIN {table} ON {self.link(self.pick(aliases), alias)}"
            aliases.append(alias)
        tests = [
            self.pick([self.test, self.subquery])(self.pick(aliases)) for _ in range(self.random.randrange(3))
        ]
        where = f" WHERE {self.pick([' AND ', ' AND ', ' OR ']).join(tests)}" if tests else ""
        x, y = (self.number(self.pick(aliases)) for _ in range(2))
        if self.random.random() < 0.2:
            # In Spark, IN of a subquery is false where in DuckDB it is null.
            y = f"CAST(coalesce({self.subquery(self.pick(aliases))}, false) AS BIGINT)"
        return f"SELECT {x} AS x, {y} AS y, {self.pick(aliases)}.word AS w FROM {source}{where}"

    def query(self):
        """The text, and whether its order counts."""
        rows = f"({self.rows()}) q"
        keys = self.pick(["x", "w", "y, w"])
        order = ", ".join(
            f"{column} {self.pick(['ASC', 'DESC'])} NULLS {self.pick(['FIRST', 'LAST'])}"
            for column in self.random.sample("xyw", 3)
        )
        frame = self.pick(["", "ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING", "ROWS UNBOUNDED PRECEDING"])
        window = f"OVER (PARTITION BY {self.pick('xw')} ORDER BY {order}"
        operation = self.pick(["UNION", "UNION ALL", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL"])
        totals = "count(*), count(y), CAST(sum(y) AS BIGINT), min(w), max(x)"
        others = self.pick(["", ", count(*)"])
        text = self.pick(
            [
                f"SELECT * FROM {rows}",
                f"SELECT {totals} FROM {rows}",
                f"SELECT {keys}, {totals} FROM {rows} GROUP BY {keys}",
                f"SELECT {keys}, count(DISTINCT y){others} FROM {rows} GROUP BY {keys}",
                f"SELECT y, w, {totals} FROM {rows} GROUP BY GROUPING SETS ((y, w), (y), (w))",
                f"SELECT * FROM {rows} ORDER BY {order}{self.pick(['', ' LIMIT 7', ' LIMIT 9000 OFFSET 2'])}",
                f"SELECT *, rank() {window}), lag(y) {window}) FROM {rows}",
                f"SELECT *, count(y) {window} {frame}) FROM {rows}",
                f"SELECT * FROM {rows} {operation} SELECT * FROM ({self.rows()}) p",
            ]
        )
        return text, text.startswith(f"SELECT * FROM {rows} ORDER BY")
