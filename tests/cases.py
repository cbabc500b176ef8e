"""Case files: statements, each ending in `;` and followed by Spark's answer on `-->` lines.

A `.sql` file holds SQL. A `.df` file holds Python, with `spark`, `F`, `T`, `Window` and a scratch
folder `tmp` in scope; its answer is what it prints, then its last expression. The statements of a
file share one session. Rows are sorted unless the statement ends in an ordering.
"""

import ast
import contextlib
import io
import os
import re
import time
from dataclasses import dataclass, field
from decimal import Decimal

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Row, Window, functions, types

# The client turns timestamps into the process's zone.
os.environ["TZ"] = "UTC"
time.tzset()

ANSWER_MARK = "-->"


@dataclass
class Case:
    line: int
    lines: list[str] = field(default_factory=list)  # With the comments before the statement.
    answer: list[str] = field(default_factory=list)

    @property
    def statement(self):
        code = [line for line in self.lines if not line.startswith("--")]
        return "\n".join(code).strip().removesuffix(";")


def read_cases(path):
    cases = []
    ended = True
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith(ANSWER_MARK):
            cases[-1].answer.append(line[len(ANSWER_MARK) + 1 :])
            continue
        if ended:
            cases.append(Case(number))
        cases[-1].lines.append(line)
        ended = line.endswith(";") and not line.startswith(("--", "#"))
    return cases


def write_cases(path, cases):
    lines = []
    for case in cases:
        lines += case.lines + [f"{ANSWER_MARK} {line}".rstrip() for line in case.answer]
    path.write_text("\n".join(lines) + "\n")


def format_value(value):
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).lower()
        case str():
            text = value.translate({ord("\n"): r"\n", ord("\t"): r"\t", ord("\r"): r"\r"})
            plain = text and text == text.strip() and text != "NULL" and text.isprintable()
            return text if plain else repr(value)
        case bytes() | bytearray():
            return f"X'{value.hex().upper()}'"
        case Decimal():
            return f"{value:f}"
        case Row():
            return "{" + ", ".join(map(format_value, value)) + "}"
        case list():
            return "[" + ", ".join(map(format_value, value)) + "]"
        case dict():
            return "{" + ", ".join(f"{format_value(k)} -> {format_value(v)}" for k, v in value.items()) + "}"
    return str(value)


def is_ordered(statement):
    """Whether an ordering stands outside all parentheses."""
    outer, changes = re.subn(r"'[^']*'", "", statement)[0], 1
    while changes:
        outer, changes = re.subn(r"\([^()]*\)", " ", outer)
    return re.search(r"(?i)\border\s+by\b|\.orderBy\b|\.sort\b", outer) is not None


def format_frame(frame, statement):
    rows = ["\t".join(map(format_value, row)) for row in frame.collect()]
    if not frame.columns and not rows:
        return []
    return [frame.schema.simpleString()] + (rows if is_ordered(statement) else sorted(rows))


class Runner:
    """Answers the statements of one file."""

    def __init__(self, spark, path, tmp):
        self.spark = spark
        self.run = self.run_sql if path.suffix == ".sql" else self.run_python
        self.scope = {"spark": spark, "F": functions, "T": types, "Window": Window, "tmp": str(tmp)}
        self.last_error = None
        spark.conf.set("spark.sql.session.timeZone", "UTC")

    def run_sql(self, statement):
        statement = statement.replace("${tmp}", self.scope["tmp"])
        return format_frame(self.spark.sql(statement), statement)

    def run_python(self, statement):
        module = ast.parse(statement)
        last = module.body.pop().value if module.body and isinstance(module.body[-1], ast.Expr) else None
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(module, "<case>", "exec"), self.scope)
            value = last and eval(compile(ast.Expression(last), "<case>", "eval"), self.scope)
        lines = printed.getvalue().splitlines()
        if isinstance(value, DataFrame):
            return lines + format_frame(value, statement)
        return lines if value is None else lines + repr(value).splitlines()

    def answer(self, case):
        self.last_error = None
        if not case.statement:
            return []
        try:
            return [line.rstrip() for line in self.run(case.statement)]
        except PySparkException as error:
            self.last_error = error
            return [f"error {error.getCondition()} {error.getSqlState()}"]
