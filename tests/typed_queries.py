"""Seeded random Spark SQL over all common types, on rows full of nulls, NaN, empty values and extremes."""

import math
import random
import re

from cases import format_value
from pyspark.errors import PySparkException

VALUES = {
    "int": ["0", "1", "2", "3", "-1", "7", "-12", "100", "2147483647", "-2147483648"],
    "bigint": [
        "0L",
        "1L",
        "2L",
        "-3L",
        "40L",
        "5000000000L",
        "9223372036854775807L",
        "-9223372036854775808L",
    ],
    "double": [
        f"double('{text}')" for text in "0 -0.0 1 2 -2.5 0.125 1024.75 NaN Infinity -Infinity".split()
    ],
    "decimal(12,3)": ["0.0", "1.0", "2.5", "-0.005", "19.995", "-7.125", "999999999.999", "-999999999.999"],
    "string": [
        f"'{text}'"
        for text in [
            "",
            " ",
            "a",
            "A",
            "ab,c",
            "12",
            "-3.5",
            " 7 ",
            "żółć",
            "a%b_",
            "true",
            "2024-02-29",
            "a rather longer piece of text",
        ]
    ],
    "boolean": ["true", "false"],
    "date": [
        f"DATE'{day}'" for day in "1970-01-01 2024-02-29 2023-01-31 1999-12-31 1900-03-01 2100-06-15".split()
    ],
    "timestamp": [
        f"TIMESTAMP'{at}'"
        for at in ["1970-01-01", "2024-02-29 23:59:59.999999", "1969-12-31 23:59:59.5", "2021-03-14 02:30:00"]
    ],
    "array<int>": ["array()", "array(1)", "array(3, 1, 2)", "array(2, NULL, 2)", "array(NULL)"],
}
SHORT = dict(zip("ildmsbyta", VALUES, strict=True))
TABLE_ROWS = {"p": 24, "q": 9, "one": 1, "none": 0}

# {i} stands for a value of the type that SHORT names, {T} of the result's type, and {X} of any one type.
ANY_TYPE = """coalesce({T}, {T}); if({b}, {T}, {T}); nullif({T}, {T}); greatest({T}, {T}); least({T}, {T});
    CASE WHEN {b} THEN {T} WHEN {b} THEN {T} END; nvl2({X}, {T}, {T}); named_struct('f', {T}, 'g', {X}).f;
    try_element_at(array({T}, {T}), -1); try_element_at(map(1, {T}, 2, {T}), {i})"""
TEMPLATES = {
    "i": """({i} + {i}); try_multiply({i}, {i}); try_subtract({i}, {i}); try_mod({i}, {i}); pmod({i}, 5);
        abs({i}); ({i} & {i}); ({i} ^ {i}); shiftleft({i}, {i}); length({s}); ascii({s}); instr({s}, {s});
        size({a}); levenshtein({s}, {s}); year({y}); dayofweek({y}); weekofyear({y}); hour({t});
        datediff({y}, {y}); hash({X}, {i}); try_cast({s} AS INT); try_cast({d} AS INT); CAST({m} AS INT);
        CAST({b} AS INT); CAST({l} AS INT); array_max({a}); get({a}, {i}); bit_count({l}); round({i}, -1);
        aggregate({a}, 0, (u, v) -> u + coalesce(v, 0)); find_in_set({s}, {s})""",
    "l": """try_add({l}, {i}); ({l} - {l}); try_multiply({l}, {l}); ({l} DIV 3); ({l} % 7);
        CAST({i} AS BIGINT); xxhash64({X}); floor({d}); ceil({d}); unix_micros({t}); CAST({t} AS BIGINT);
        try_cast({s} AS BIGINT); array_position({a}, {i}); shiftrightunsigned({l}, {i}); crc32({s});
        timestampdiff(MONTH, {t}, {t})""",
    "d": """({d} + {d}); ({d} * {i}); ({d} - {m}); try_divide({i}, {i}); try_divide({d}, {d});
        try_mod({d}, {d}); sqrt({d}); abs({d}); signum({d}); round({d}, 1); bround({d}); nanvl({d}, {d});
        try_cast({s} AS DOUBLE); CAST({m} AS DOUBLE); months_between({t}, {y}); (- {d}); rint({d})""",
    "m": """({m} + {m}); ({m} - {i}); try_multiply({m}, {m}); try_divide({m}, {m}); try_mod({m}, {m});
        abs({m}); round({m}, 1); bround({m}, 2); floor({m}); ceil({m}, 1); try_cast({d} AS DECIMAL(8,2));
        try_cast({s} AS DECIMAL(20,4)); ({m} * {l}); try_cast({m} AS DECIMAL(4,1))""",
    "s": """concat({s}, {s}); concat_ws('-', {s}, {s}); upper({s}); initcap({s}); trim({s}); reverse({s});
        substr({s}, {i}, {i}); left({s}, {i}); lpad({s}, 5, {s}); replace({s}, {s}, {s});
        translate({s}, 'ab', {s}); CAST({X} AS STRING); date_format({t}, 'yyyy-MM-dd EEE hh:mm a');
        regexp_replace({s}, '[a-c]+', '<$0>'); regexp_extract({s}, '([0-9]+)', 1);
        substring_index({s}, ',', {i}); hex({l}); md5({s}); soundex({s}); array_join({a}, '|', 'n');
        to_json(struct({X} AS v)); format_number({m}, 2); base64({s})""",
    "b": """({X} = {X}); ({X} < {X}); ({X} >= {X}); ({X} <=> {X}); ({X} <> {X}); ({X} IS NULL); ({i} < {d});
        ({m} > {l}); ({y} < {t}); ({X} IN ({X}, {X})); ({i} NOT IN (1, 2, NULL)); ({X} BETWEEN {X} AND {X});
        ({b} AND {b}); ({b} OR {b}); (NOT {b}); ({s} LIKE '%a_%'); ({s} RLIKE '^[0-9 ]+$');
        contains({s}, {s}); isnan({d}); array_contains({a}, {i}); arrays_overlap({a}, {a});
        exists({a}, v -> v > {i}); try_cast({s} AS BOOLEAN); ({b} IS NOT TRUE)""",
    "y": """date_add({y}, {i} % 400); add_months({y}, {i} % 30); last_day({y}); trunc({y}, 'QUARTER');
        CAST({t} AS DATE); next_day({y}, 'TU'); ({y} + INTERVAL 1 YEAR)""",
    "t": """CAST({y} AS TIMESTAMP); date_trunc('WEEK', {t}); ({t} + INTERVAL 90 MINUTES);
        timestamp_seconds({i}); ({t} - INTERVAL 1 MONTH); from_utc_timestamp({t}, 'America/New_York')""",
    "a": """array({i}, {i}); concat({a}, {a}); sort_array({a}); array_distinct({a}); array_union({a}, {a});
        array_except({a}, {a}); array_intersect({a}, {a}); filter({a}, v -> v < {i});
        array_append({a}, {i}); transform({a}, (v, n) -> v % 5 + n); slice({a}, 2, 2); array_compact({a});
        reverse({a})""",
}
AGGREGATES = """count({X}); count(DISTINCT {X}); min({X}); max({X}); sum({i}); try_sum(greatest({l}, 0));
    sum({m}); avg({m}); avg({i}); sum(DISTINCT {i}); bool_and({b}); count_if({b}); bit_xor({l});
    sort_array(collect_list({i})); size(collect_set({s})); median({i}); max({X}) FILTER (WHERE {b});
    approx_count_distinct({s})"""
WINDOWED = """count({X}); min({X}); max({X}); sum({i}); sum({m}); avg({i}); first({X}); last({X}, true)"""
RANKING = """rank(); dense_rank(); percent_rank(); cume_dist()"""
PLACING = """row_number(); ntile(3); lag({X}); lead({X}, 2); nth_value({X}, 2)"""


def choices(text):
    return [" ".join(part.split()) for part in text.split(";")]


def create_tables(spark, seed):
    """Each has a unique `id`, and two columns of each type: i1, i2, l1 and so on."""
    pick = random.Random(seed)
    names = ", ".join(f"{short}{n}" for short in SHORT for n in (1, 2))
    for table, count in TABLE_ROWS.items():
        rows = []
        for row in range(max(count, 1)):
            cells = [
                f"CAST({'NULL' if pick.random() < 0.2 else pick.choice(VALUES[kind])} AS {kind})"
                for kind in VALUES
                for _ in range(2)
            ]
            rows.append(f"({row}, {', '.join(cells)})")
        values = f"VALUES {', '.join(rows)} AS v(id, {names})"
        spark.sql(f"SELECT * FROM {values} WHERE id < {count}").createTempView(table)


class TypedQuery:
    """The query with this seed. No answer depends on an order that SQL leaves open."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.aliases = 0
        self.ansi = self.random.random() < 0.5
        self.text = self.pick(
            [self.rows, self.rows, self.groups, self.groups, self.windows, self.sets, self.top]
        )()

    def fill(self, template, scope, depth, result=""):
        same = {"T": result, "X": self.pick(list(SHORT))}
        return re.sub(
            r"\{(\w)\}", lambda hole: self.value(same.get(hole[1], hole[1]), scope, depth), template
        )

    def value(self, short, scope, depth):
        if depth == 0 or self.random.random() < 0.3:
            if self.random.random() < 0.8:
                return f"{self.pick(scope)}.{short}{self.pick('12')}"
            return f"CAST({self.pick(VALUES[SHORT[short]])} AS {SHORT[short]})"
        templates = ANY_TYPE if self.random.random() < 0.2 else TEMPLATES[short]
        return self.fill(self.pick(choices(templates)), scope, depth - 1, short)

    def some(self, templates, scope, depth=1):
        return ", ".join(
            self.fill(self.pick(choices(templates)), scope, depth) for _ in range(self.pick([1, 2, 3]))
        )

    def table(self):
        self.aliases += 1
        return f"{self.pick(['p'] * 6 + ['q'] * 4 + ['one', 'none'])} r{self.aliases}", f"r{self.aliases}"

    def link(self, left, right, operators=("=", "=", "=", "<=>", "<")):
        short = self.pick(list(SHORT))
        return f"{left}.{short}{self.pick('12')} {self.pick(operators)} {right}.{short}{self.pick('12')}"

    def subquery(self, outer):
        source, inner = self.table()
        rows = f"FROM {source} WHERE {self.link(outer, inner)}"
        short, negation = self.pick("ildms"), self.pick(["", "NOT "])
        return self.pick(
            [
                f"{negation}EXISTS (SELECT 1 {rows})",
                f"{outer}.{short}1 {negation}IN (SELECT {inner}.{short}2 {rows})",
                f"{outer}.{short}1 {negation}IN (SELECT {inner}.{short}2 FROM {source})",
                f"{outer}.{short}1 < (SELECT max({inner}.{short}2) {rows})",
                f"(SELECT count(*) {rows}) % 2 = 0",
            ]
        )

    def source(self):
        """FROM and WHERE, and the aliases in scope."""
        text, first = self.table()
        scope = [first]
        for _ in range(self.pick([0, 0, 1, 1, 2])):
            table, alias = self.table()
            kind = self.pick(["INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"])
            text += f" {kind} JOIN {table} ON {self.link(self.pick(scope), alias)}"
            if self.random.random() < 0.3:
                text += f" AND {self.value('b', [*scope, alias], 1)}"
            scope += [] if kind in ("SEMI", "ANTI") else [alias]
        tests = [self.value("b", scope, 2), self.subquery(self.pick(scope)), "true", "true"]
        return f"FROM {text} WHERE {self.pick(tests)}", scope

    def keys(self, expressions):
        return ", ".join(
            f"{key} {self.pick(['ASC', 'DESC'])} NULLS {self.pick(['FIRST', 'LAST'])}" for key in expressions
        )

    def rows(self):
        source, scope = self.source()
        items = self.some("{X}", scope, 3)
        if self.random.random() < 0.15:
            items += f", {self.pick(['explode', 'posexplode_outer'])}({self.value('a', scope, 1)})"
        return f"SELECT {self.pick(['', '', 'DISTINCT '])}{items} {source}"

    def groups(self):
        source, scope = self.source()
        totals = self.some(AGGREGATES, scope)
        keys = f"{self.fill('{X}', scope, 1)} AS k1, {self.fill('{X}', scope, 0)} AS k2"
        grouping = self.pick(["k1, k2", "k1, k2 HAVING count(*) > 1", "ROLLUP (k1, k2)", "CUBE (k1, k2)", ""])
        return (
            f"SELECT {keys}, {totals} {source} GROUP BY {grouping}"
            if grouping
            else f"SELECT {totals} {source}"
        )

    def windows(self):
        source, scope = self.source()
        partition = self.pick(["", f"PARTITION BY {self.fill('{X}', scope, 0)} "])
        tied = f"{partition}ORDER BY {self.keys([f'{scope[0]}.{self.pick(list(SHORT))}1'])}"
        total = f"{tied}, {self.keys(f'{alias}.id' for alias in scope)}"
        bounds = ["UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"]
        low, high = sorted(self.random.sample(range(len(bounds)), 2))
        frame = f"BETWEEN {bounds[low]} AND {bounds[high]}"
        by_range = (
            f"{partition}ORDER BY {self.keys([scope[0] + self.pick(['.d1', '.y1', '.id'])])} RANGE {frame}"
        )
        kinds = [
            (RANKING, tied),
            (PLACING, total),
            (WINDOWED, f"{total} ROWS {frame}"),
            ("count({X}); sum({i})", by_range),
        ]
        items = [
            f"{self.fill(self.pick(choices(calls)), scope, 1)} OVER ({spec})"
            for calls, spec in self.random.sample(kinds, 2)
        ]
        return f"SELECT {scope[0]}.id, {', '.join(items)} {source}"

    def sets(self):
        shorts = self.random.sample(list(SHORT), 2)
        sides = []
        for _ in range(2):
            source, scope = self.source()
            sides.append(f"SELECT {', '.join(self.value(short, scope, 1) for short in shorts)} {source}")
        operator = f" {self.pick(['UNION', 'INTERSECT', 'EXCEPT'])} {self.pick(['ALL', 'DISTINCT'])} "
        return operator.join(sides)

    def top(self):
        source, scope = self.source()
        ids = [f"{alias}.id" for alias in scope]
        order = self.keys(["k", *ids])
        items = f"{self.fill('{X}', scope, 2)} AS k, {', '.join(ids)}"
        return f"SELECT {items} {source} ORDER BY {order} LIMIT 5 OFFSET {self.pick('013')}"


def format_cell(value):
    """Which zero a group or a minimum shows, and a double's last digits, depend on the order of the rows."""
    if isinstance(value, float) and math.isfinite(value):
        return f"{value + 0.0:.13g}"
    return format_value(value)


def answer(spark, query):
    """The types and then the rows, or a list of the one word `error`."""
    spark.conf.set("spark.sql.ansi.enabled", query.ansi)
    try:
        frame = spark.sql(query.text)
        rows = ["\t".join(map(format_cell, row)) for row in frame.collect()]
    except PySparkException:
        return ["error"]
    types = " ".join(field.dataType.simpleString() for field in frame.schema)
    return [types, *(rows if " LIMIT " in query.text else sorted(rows))]
