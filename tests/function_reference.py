"""Writes docs/functions.md from what the server says of its functions.

Run it as `scripts/env python tests/function_reference.py`.
"""

from collections import defaultdict

from servers import ROOT, Server

PAGE = ROOT / "docs/functions.md"
HEAD = """# Functions

These take the arguments of Spark 4.2's functions of the same names.
[Compatibility](compatibility.md) lists the differences.
`tests/function_reference.py` writes this page from `SHOW FUNCTIONS` and `DESCRIBE FUNCTION`.

| function | |
| --- | --- |
"""


def description(spark, name):
    lines = [row[0] for row in spark.sql(f"DESCRIBE FUNCTION `{name}`").collect()]
    return next(line for line in lines if line.startswith("Usage: ")).removeprefix("Usage: ")


def reference(spark):
    names = defaultdict(list)
    for name in sorted(row[0] for row in spark.sql("SHOW SYSTEM FUNCTIONS").collect()):
        names[description(spark, name)].append(f"`{name}`".replace("|", r"\|"))
    return HEAD + "".join(f"| {', '.join(aliases)} | {text} |\n" for text, aliases in names.items())


if __name__ == "__main__":
    with Server() as server, server.session() as session:
        PAGE.write_text(reference(session))
